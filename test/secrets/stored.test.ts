import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { occurrenceLine } from "../../src/features/learning/observation-format.ts";
import { cleanUp, openCleaned } from "../../src/store/clean-up.ts";
import { MIGRATIONS, migrate } from "../../src/store/migrations/index.ts";
import { Store } from "../../src/store/store.ts";
import { failed, learn, observationsOf, ok } from "../learning/support.ts";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { PLAIN_WORDS } from "./plain-words.ts";
import { PLANTED } from "./planted.ts";

const [{ command: SEED, secret: KEY }] = PLANTED;
const ALL = [...PLANTED, ...PLAIN_WORDS];
const historyOf = (project) => `${project.home}/.local/state/constraint-engine/history.db`;

/** A short number also turns up by chance, inside a time or a random id. */
const holds = (text, secret) =>
  /^\d{1,8}$/.test(secret) ? new RegExp(`(?<![\\da-f])${secret}(?![\\da-f])`).test(text) : text.includes(secret);

/** The planted secrets that any file under these folders holds. */
function leaked(...folders) {
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }));
  const bytes = files.flatMap((file) =>
    file.isFile() ? readFileSync(join(file.parentPath, file.name), "latin1") : [],
  );
  return ALL.map(({ secret }) => secret).filter((secret) => bytes.some((each) => holds(each, secret)));
}

test("no secret is stored of commands that ran, failed, were stopped or came after a stop", async () => {
  const project = scratch({ config: "", rules: { stopped: { when: { pattern: "halt" } } } });
  const agent = agentIn(project);
  for (const { command, secret } of ALL) {
    const call = (text) => ({ tool_name: "Bash", tool_input: { command: text }, tool_use_id: randomUUID() });
    expect((await agent.send("PreToolUse", call(`halt; ${command}`))).verdict).toBe("deny");
    await agent.send("PreToolUse", call(command));
    await agent.send("PostToolUse", { ...call(command), tool_response: { stdout: "" } });
    // A here-document is dropped unread, so a plain word of it isn't recognised in an error.
    const error = `Exit code 1\nerror: ${command.includes("<<EOF") ? "it" : secret} was refused`;
    await agent.send("PostToolUseFailure", { ...call(command), error });
  }
  await agent.prompt(`ce override stopped the new one is ${KEY}`);
  expect(project.read("output/hooks/blocked.log")).toContain("the new one is [redacted]");
  expect(leaked(project.home, project.root)).toEqual([]);
}, 120_000);

test("a mistake that recurs is written down and drafted without its secret", async () => {
  const project = scratch({ config: "" });
  const moves = [failed(SEED, `python: command not found`, 127), ok(SEED.replace("python", "python3"))];
  await learn(project, moves, moves, moves);
  const { file, draft } = await project.engine.learning.confirm("python", { all: true });
  expect(project.read(file)).toContain("python3 seed.py --key [redacted]");
  expect(draft.statement).toBe("Always use `python3` in place of `python`");
  expect(leaked(project.home, project.root)).toEqual([]);
});

test("a script's argument never becomes an observation, though its error calls it a command", async () => {
  const project = scratch({ config: "" });
  const moves = [failed("./rotate.sh swordfish", "unknown command: swordfish"), ok("./rotate.sh set swordfish")];
  await learn(project, moves, moves, moves);
  expect(await observationsOf(project)).toEqual([]);
  expect(leaked(project.home, project.root)).toEqual([]);
});

test("a wrong address with a long id still becomes a rule", async () => {
  const project = scratch({ config: "" });
  const moves = [failed("gh api repos/a/b/pulls/4/notes/2918374651", "gh: Not Found (HTTP 404)")];
  await learn(project, moves, moves, moves);
  const { draft } = await project.engine.learning.confirm("notes", { all: true });
  expect(draft.statement).toBe("Always ask `gh api` for a path that exists");
});

/** A history as 0.2.0 left it, with a search index and deleted rows. Another process still has it open. */
function oldHistory(file, copies) {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Database(file);
  onTestFinished(() => database.close());
  database.exec("PRAGMA journal_mode = WAL");
  migrate(database, MIGRATIONS.slice(0, 3));
  const events = ALL.flatMap(({ command, secret }) => [
    ["violation", "r", { action: command, evidence: { observed: `runs \`${command}\``, expected: "" } }],
    ["trace", "", { kind: "shell", text: command, output: `error: ${secret}` }],
    ["sequel", null, { action: command }],
    ["run", "r", { command }],
    ["occurrence", `note ${KEY}`, { signal: "note", subject: KEY, action: command, error: secret }],
    ["override", "r", { reason: `use ${KEY}` }],
    ["expired", null, { command }],
  ]);
  const insert = database.prepare("INSERT INTO events VALUES (NULL, ?, 1, 'shop', ?, NULL, ?, ?)");
  database.exec("BEGIN");
  for (let copy = 0; copy < copies; copy++)
    for (const [kind, rule, data] of events) insert.run([randomUUID(), kind, rule, JSON.stringify(data)]);
  database.exec(`COMMIT; DELETE FROM events WHERE kind = 'expired';
    CREATE VIRTUAL TABLE stop_text USING fts5(text, content = '', contentless_delete = 1, detail = none, tokenize = trigram);
    INSERT INTO stop_text (rowid, text) SELECT seq, data FROM events WHERE kind = 'violation';
    CREATE TABLE stop_text_end AS SELECT max(seq) AS seq FROM events`);
  return database.prepare(IDS).get([]).value;
}
const IDS = "SELECT group_concat(seq || id || kind) AS value FROM (SELECT * FROM events ORDER BY seq)";

test("an earlier version's history keeps every event, and no trace of a secret", async () => {
  const file = historyOf(scratch());
  const ids = oldHistory(file, 1);
  expect(leaked(dirname(file))).toHaveLength(ALL.length);
  const store = await openCleaned(file);
  onTestFinished(() => store.close());
  expect(leaked(dirname(file))).toEqual([]);
  expect(store.value(IDS, [])).toBe(ids);
  expect(store.value(`SELECT count(*) AS value FROM stop_text WHERE stop_text MATCH '"3f2"'`, [])).toBe(0);
  expect(store.value("SELECT seq AS value FROM stop_text_end", [])).toBe(0);
});

test("a long history is cleaned over several openings", async () => {
  const file = historyOf(scratch());
  const ids = oldHistory(file, 1);
  const store = await Store.open(file);
  onTestFinished(() => store.close());
  cleanUp(store, 0);
  expect(leaked(dirname(file))).not.toEqual([]);
  cleanUp(store, 0);
  expect([leaked(dirname(file)), store.value(IDS, [])]).toEqual([[], ids]);
});

test("an old blocked.log is cleaned, and the person hears once which committed files to check", async () => {
  const line = (id, action) => occurrenceLine({ id, time: 1, source: "a", signal: "program", subject: id, action });
  const files = {
    ".learnings/observations/OBS-20260101-AAAA.md": line("python", SEED),
    ".learnings/observations/OBS-20260101-BBBB.md": line("tree", "tree src"),
    "output/hooks/blocked.log": `\ufeff${JSON.stringify({ event: "blocked", action: SEED })}\r\n\r\n{"action":"${SEED}`,
  };
  const project = scratch({ config: "", files });
  const { notice } = await agentIn(project).start();
  expect(notice.match(/OBS-\S+md/g)).toEqual(["OBS-20260101-AAAA.md"]);
  expect((await agentIn(project).start()).notice).toBeUndefined();
  expect(JSON.stringify((await project.engine.doctor()).findings).match(/OBS-\S+md/g)).toEqual([
    "OBS-20260101-AAAA.md",
  ]);
  expect(project.read("output/hooks/blocked.log").split(/[\r\n]+/)).toEqual([
    '{"event":"blocked","action":"python seed.py --key [redacted]"}',
    '{"action":"python seed.py --key [redacted]',
  ]);
  expect(JSON.stringify(await observationsOf(project))).not.toContain(KEY);
});
