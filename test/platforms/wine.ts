import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
const RUNTIME = join(PACKAGE, "test/clients/windows/runtime");

export const hasWine =
  existsSync(join(RUNTIME, "bcryptprimitives.dll")) && spawnSync("wine", ["--version"]).status === 0;

/** Windows' Node can't use Linux's pipes, so this script runs each command inside Wine and saves what it printed. */
const DRIVER = `
const { readFileSync, writeFileSync } = require("node:fs");
const { command, input } = JSON.parse(readFileSync("C:/request.json", "utf8"));
const options = { shell: true, cwd: "C:/work", input, encoding: "utf8" };
const { status, stdout, stderr } = require("node:child_process").spawnSync(command, options);
writeFileSync("C:/result.json", JSON.stringify({ status, stdout, stderr }));`;

/** A fresh Windows with Node and npm on its PATH, and the built package installed in the project at `C:\work`. */
export function windowsMachine() {
  const top = mkdtempSync(join(tmpdir(), "constraints-wine-"));
  const drive = join(top, "prefix/drive_c");
  const env = {
    PATH: process.env.PATH,
    HOME: top,
    WINEPREFIX: join(top, "prefix"),
    WINEDEBUG: "-all",
    // Otherwise it offers to download Mono and Gecko.
    WINEDLLOVERRIDES: "mscoree,mshtml=",
    WINEPATH: String.raw`C:\node;C:\work\node_modules\.bin;C:\tools`,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const start = (program, ...args) => execFileSync(program, args, { env, stdio: "ignore", timeout: 100_000 });
  const path = (name) => join(drive, name);
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    }
  };

  mkdirSync(env.WINEPREFIX);
  // The server stays up between commands, and ends by itself if the test is cut short.
  start("wineserver", "-p60");
  start("wine", "winecfg", "-v", "win10");
  cpSync(join(RUNTIME, "bcryptprimitives.dll"), path("windows/system32/bcryptprimitives.dll"));
  symlinkSync(join(RUNTIME, "node"), path("node"));
  write({ "driver.cjs": DRIVER });
  const installed = "work/node_modules/constraint-engine";
  for (const name of ["package.json", "dist", "packs", "skills"])
    cpSync(join(PACKAGE, name), path(`${installed}/${name}`), { recursive: true });
  symlinkSync(join(RUNTIME, "modules/node_modules"), path(`${installed}/node_modules`));
  // Wine's cmd can't run the script that npm writes for a command, so this is a plainer one.
  write({
    "work/node_modules/.bin/constraints.cmd": `@node "%~dp0\\..\\constraint-engine\\dist\\constraints.cjs" %*\r\n`,
  });

  return {
    path,
    write,
    client: path(`${installed}/dist/constraints-hook`),
    read: (name) => readFileSync(path(name), "utf8"),
    /** Runs a command line in cmd, in the project. */
    cmd(command, input = "") {
      write({ "request.json": JSON.stringify({ command, input }), "result.json": "" });
      start("wine", String.raw`C:\node\node.exe`, String.raw`C:\driver.cjs`);
      return JSON.parse(readFileSync(path("result.json"), "utf8"));
    },
    remove() {
      // These end only the programs of this prefix.
      for (const option of ["-k", "-w"]) spawnSync("wineserver", [option], { env });
      rmSync(top, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
