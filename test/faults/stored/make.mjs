// Freezes what one build stores, so that later builds can be tested on it. Never change an old fixture.
//   node test/faults/stored/make.mjs DIST schema-N        the history, after each new migration
//   node test/faults/stored/make.mjs DIST undo-VERSION    the undo store, for each release that changes its format
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "libsql";
import { checkOut, hashedPaths } from "./checkout.mjs";

const [dist, name] = process.argv.slice(2);
const top = realpathSync(mkdtempSync(join(tmpdir(), "constraints-")));
const cwd = join(top, "project");
const env = { PATH: process.env.PATH, HOME: join(top, "home"), USER: "tester", CONSTRAINT_ENGINE_DAEMON: "off" };
const program = resolve(dist, "constraints.cjs");

function cli(args, input = "") {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd,
    env,
    input,
    encoding: "utf8",
  });
  if (status > 1) throw new Error(`${args.join(" ")}: ${stderr}`);
  return stdout;
}
const hook = (hook_event_name, fields) =>
  cli(["hook", "claude"], JSON.stringify({ hook_event_name, session_id: "stored", cwd, ...fields }));

function write(file, text) {
  mkdirSync(dirname(resolve(cwd, file)), { recursive: true });
  writeFileSync(resolve(cwd, file), text);
}
const rule = (id, front, folder = "output/constraints/active") =>
  write(`${folder}/${id}.md`, `---\n${front}\n---\n# Keep ${id}\n\nDo it the other way.\n`);

function dump(file) {
  const database = new Database(file);
  const column = (sql) => database.prepare(sql).pluck().all();
  const schema = column(
    "SELECT sql || ';' FROM sqlite_master WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%' AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')",
  );
  const tables = column(
    "SELECT name FROM pragma_table_list WHERE type IN ('table', 'shadow') AND name NOT LIKE 'sqlite_%'",
  );
  const rows = tables.sort().flatMap((table) => {
    const values = column(`SELECT 'quote("' || name || '")' FROM pragma_table_info('${table}')`).join(" || ', ' || ");
    return column(`SELECT 'REPLACE INTO ${table} VALUES (' || ${values} || ');' FROM ${table}`);
  });
  return [`PRAGMA user_version = ${column("PRAGMA user_version")[0]};`, ...schema, ...rows, ""].join("\n");
}

const portable = (text) => text.replaceAll(top, "@TOP@");
const target = fileURLToPath(new URL(name, import.meta.url));

/** Saves the project's and the home's files, by their paths from the project, except `.git/` and those that match. */
function saveFiles(except) {
  const files = readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(cwd, join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith(".git/") && !except.test(file))
    .sort()
    .map((file) => [
      hashedPaths(cwd).reduce((path, [placeholder, hash]) => path.replaceAll(hash, placeholder), file),
      portable(readFileSync(join(cwd, file), "utf8")),
    ]);
  writeFileSync(
    `${target}.json`,
    `${JSON.stringify({ made: Date.now(), files: Object.fromEntries(files) }, null, 2)}\n`,
  );
}

function freezeHistory() {
  rule("pip", "severity: critical\nwhen: { run: pip }");
  rule("curl", "when: { run: curl }");
  rule("wget", "when: { run: wget }");
  rule("old", "when: { run: svn }");
  rule("lint", "when: { run: make }\nrequire: { passes: 'false' }");
  rule("tested", "when: { run: git commit }\nrequire: { ran: 'true', approval: review }");
  rule("guide", "when: { run: gh pr create }\nrequire: { did: { read: README } }");
  rule("idea", "when: { run: yarn }", "output/constraints/draft");
  rule("mine", "when: { run: telnet }", "../home/.config/constraint-engine/constraints/active");
  cli(["threshold", "--R", "4"]);
  for (const n of [1, 2, 3]) cli(["check", `pip install café${n}`]);
  cli(["override", "curl", "the mirror's down", "--duration", "2h"]);
  cli(["check", "curl example.com"]);
  cli(["lifecycle", "old", "retiring"]);
  cli(["lifecycle", "old", "retired"]);
  cli(["version", "wget"]);
  cli(["trust", "--yes"]);
  const read = { tool_name: "Read", tool_input: { file_path: "README" }, tool_use_id: "1" };
  hook("PreToolUse", read);
  hook("PostToolUse", { ...read, tool_response: {} });
  hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "wget x" }, tool_use_id: "2" });
  hook("UserPromptSubmit", { prompt: "ce override wget for this session" });
  if (cli(["--help"]).includes("Remember:")) {
    cli(["save", "--scope", "global", "--key", "style", "--value", "Be long"]);
    cli(["save", "--scope", "global", "--key", "style", "--value", "Réponds brièvement"]);
    cli(["save", "--scope", "project", "--key", "releases", "--value", "Releases go out on Tuesdays"]);
    cli(["save", "--scope", "global", "--key", "gone", "--value", "Use tabs"]);
    cli(["delete", "--scope", "global", "--key", "gone"]);
    cli(["worker", "create", "--name", "reviewer", "--description", "Reviews", "--constraints", "Never run git push."]);
    for (const source of ["review", "retro"])
      cli(["observations", "record", "Pushed without lint", "--source", source]);
    cli(["observations", "confirm", /OBS-[\w-]+/.exec(cli(["observations", "list"]))[0]]);
  }
  cli(["run", "--", "true"]);
  cli(["approve", "review"]);
  cli(["status"]);

  saveFiles(/\.local\/state/);
  writeFileSync(`${target}.sql`, portable(dump(join(env.HOME, ".local/state/constraint-engine/history.db"))));
}

function freezeUndo() {
  const call = (tool_use_id, tool_name, tool_input, change) => {
    hook("PreToolUse", { tool_use_id, tool_name, tool_input });
    change();
    hook("PostToolUse", { tool_use_id, tool_name, tool_input, tool_response: {} });
  };
  write(".git/info/exclude", ".env\n");
  write(".env", "PORT=3000\n");
  write("notes/café.md", "Ship on Friday.\r\nAsk about VAT.\r\n");
  write("run.sh", "echo hello\n");
  chmodSync(join(cwd, "run.sh"), 0o750);
  write("todo.txt", "one\ntwo\n");
  symlinkSync("todo.txt", join(cwd, "link"));
  call("1", "Bash", { command: "cargo xtask tidy" }, () => {
    for (const file of [".env", "notes", "run.sh", "link"]) rmSync(join(cwd, file), { recursive: true });
    write("README", "Tidied\n");
    write("todo.txt", "one\nthree\n");
    write("report.txt", "Done\n");
  });
  call("2", "Write", { file_path: join(cwd, "draft.md"), content: "A draft\n" }, () => write("draft.md", "A draft\n"));
  cli(["undo"]);
  saveFiles(/\.local\/state\/constraint-engine\/(?!undo\/)/);
}

mkdirSync(cwd);
checkOut(cwd, env);
if (name.startsWith("undo-")) freezeUndo();
else freezeHistory();
rmSync(top, { recursive: true });
