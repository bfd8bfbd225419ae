// Freezes what one build stores, for stored.test.ts. Run it after each new migration, and never change an old fixture:
//   node test/faults/stored/make.mjs DIST NAME
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "libsql";
import { checkOut } from "./checkout.mjs";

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

mkdirSync(cwd);
checkOut(cwd, env);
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
  for (const source of ["review", "retro"]) cli(["observations", "record", "Pushed without lint", "--source", source]);
  cli(["observations", "confirm", /OBS-[\w-]+/.exec(cli(["observations", "list"]))[0]]);
}
cli(["run", "--", "true"]);
cli(["approve", "review"]);
cli(["status"]);

const portable = (text) => text.replaceAll(top, "@TOP@");
const files = readdirSync(top, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => relative(cwd, join(entry.parentPath, entry.name)))
  .filter((file) => !/^\.git\/|\.local\/state/.test(file))
  .sort()
  .map((file) => [file, portable(readFileSync(join(cwd, file), "utf8"))]);
const target = fileURLToPath(new URL(name, import.meta.url));
writeFileSync(`${target}.json`, `${JSON.stringify({ made: Date.now(), files: Object.fromEntries(files) }, null, 2)}\n`);
writeFileSync(`${target}.sql`, portable(dump(join(env.HOME, ".local/state/constraint-engine/history.db"))));
rmSync(top, { recursive: true });
