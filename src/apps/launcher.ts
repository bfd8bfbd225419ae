import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BUILD } from "../core/build.ts";
import { cached } from "../core/memo.ts";
import { stateFolderOf } from "../project/own-folders.ts";
import { evaluate } from "./code-cache.ts";

type Body = (load: typeof loadModule, file: string, folder: string, module?: object, exports?: object) => void;

// Compiling takes longer than a decision does, so V8's compiled code is kept between runs: the main bundle's
// for each command, and each library's once.
const command = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0] ?? "help";
const folder = join(stateFolderOf(process.env), "code", `${BUILD.id}-${process.version}-${process.arch}`);
const cacheFile = (name: string) => (command === "serve" ? undefined : join(folder, name));
/** Each kind of event and command runs other code, so the hook's cache is added to during its first runs. */
const HOOK_RUNS = 12;
const loaded = new Map<string, unknown>();

function loadModule(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  return cached(loaded, id, () => {
    const [file, module] = [join(__dirname, id), { exports: {} }];
    const source = `(function(require,__filename,__dirname,module,exports){${readFileSync(file, "utf8")}\n})`;
    evaluate<Body>(source, file, cacheFile(basename(id)))(loadModule, file, __dirname, module, module.exports);
    return module.exports;
  });
}

loadModule.resolve = require.resolve;

const isHook = (command === "hook" || command === "serve") && Boolean(process.argv[3]);
const main = join(__dirname, isHook ? "hook.cjs" : "main.cjs");
const [name, runs] = isHook ? ["hook-call", HOOK_RUNS] : [command, 1];
evaluate<Body>(readFileSync(main, "latin1"), main, cacheFile(name), runs)(loadModule, __filename, __dirname);
