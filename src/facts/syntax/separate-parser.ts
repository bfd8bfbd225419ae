import { execFile } from "node:child_process";
import { type GrammarPackage, ownRequire } from "./grammars.ts";
import { configOf, type SearchText } from "./parser.ts";

const SCRIPT = `
const { library, grammar, text, configs } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const astGrep = require(library);
astGrep.registerDynamicLanguage({ [grammar.language]: grammar });
const root = astGrep.parse(grammar.language, text).root();
const search = (config) => {
  try {
    return root.findAll(config).map((node) => ({ index: node.range().start.index, text: node.text() }));
  } catch (error) {
    return error.message;
  }
};
console.log(JSON.stringify(configs.map(search)));`;

/** A project's grammar runs in a process of its own: a daemon serves other projects, and can't add a grammar later. */
export function parseSeparately(grammar: GrammarPackage, text: string): SearchText {
  return (patterns) =>
    new Promise<string>((resolve, reject) => {
      const options = { timeout: 10_000, maxBuffer: 2 ** 27 };
      const child = execFile(process.execPath, ["--input-type=commonjs", "-e", SCRIPT], options, (error, output) =>
        error ? reject(new Error(`${grammar.libraryPath} couldn't parse the file`)) : resolve(output),
      );
      const configs = patterns.map((code) => configOf(code, grammar.language));
      const library = ownRequire().resolve("@ast-grep/napi");
      child.stdin?.on("error", reject).end(JSON.stringify({ library, grammar, text, configs }));
    }).then(JSON.parse);
}
