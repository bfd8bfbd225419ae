import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { DAY } from "../../src/core/time.ts";
import { holdsSecret } from "../../src/features/memory/secrets.ts";
import { AGENT_VARIABLES } from "../../src/project/calling-agent.ts";
import { Store } from "../../src/store/store.ts";
import { scratch } from "../support/scratch.ts";

const AGENT = { by: "agent" };
const at = (scope, key) => ["--scope", scope, "--key", key];
const values = (entries) => entries.map(({ value }) => value);

test("get, save and delete print OpenBee's JSON", () => {
  const { cli } = scratch();
  const json = (...args) => JSON.parse(cli(args).stdout);
  expect(cli(["get", "--scope", "global"])).toMatchObject({ status: 0, stdout: "[]\n" });
  expect(cli(["save", ...at("Global", "style"), "--value", "-concise"]).stdout).toBe('{\n  "status": "saved"\n}\n');
  expect(Object.entries(json("get", ...at("global", "style")))).toEqual([
    ["key", "style"],
    ["value", "-concise"],
    ["updated_at", expect.closeTo(Date.now(), -6)],
  ]);
  expect(json("get", ...at("global", ""))).toHaveLength(1);
  expect(json("delete", ...at("global", "style"))).toEqual({ status: "deleted" });
  expect(json("get", ...at("global", "style"))).toEqual({ status: "not_found" });
  expect(cli(["save", ...at("global", "style"), "--value", ""])).toMatchObject({
    status: 2,
    stderr: "error: scope, key, and value are required\n",
  });
});

test("any text comes back exactly", async () => {
  const { memory } = scratch().engine;
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."\0\n\r\"'\\% "), fc.string({ unit: "binary", minLength: 1, maxLength: 1 })),
    minLength: 1,
  });
  const roundTrip = fc.asyncProperty(text, text, text, async (scope, key, value) => {
    await memory.save(scope, key, value);
    expect(await memory.get(scope, key)).toMatchObject({ scope, key, value });
    expect(await memory.list(scope)).toContainEqual(expect.objectContaining({ key, value }));
  });
  await fc.assert(roundTrip, { seed: 8, numRuns: 150 });
});

test("`project` is one repository's, with its worktrees, and `global` is everyone's", async () => {
  const project = scratch();
  await project.engine.memory.save("project", "a", "here");
  await project.engine.memory.save("global", "b", "anywhere");
  project.git("worktree", "add", "../tree");
  const seenFrom = (cwd) => values(JSON.parse(project.cli(["memory", "export"], { cwd }).stdout));
  expect(seenFrom(`${project.top}/tree`)).toEqual(["anywhere", "here"]);
  expect(seenFrom(project.home)).toEqual(["anywhere"]);
});

test("an entry keeps its authors and values, and a deletion can be undone until it is purged", async () => {
  const { memory } = scratch().engine;
  await memory.save("global", "language", "French", AGENT);
  await memory.save("global", "language", "German");
  await memory.delete("global", "language");
  expect(await memory.history("global", "language")).toMatchObject([
    { value: null, saved_by: "person" },
    { value: "German", saved_by: "person" },
    { value: "French", saved_by: "agent" },
  ]);
  expect(await memory.restore("global", "language")).toBe("German");
  expect(await memory.restore("global", "language")).toBe("French");
  await expect(memory.delete("global", "language", { ...AGENT, purge: true })).rejects.toThrow("--force");
  await memory.delete("global", "language", { purge: true });
  await expect(memory.restore("global", "language")).rejects.toThrow("no earlier value");
});

describe("an agent", () => {
  test("changes a person's entry only with --force, which the guard asks about", async () => {
    const project = scratch();
    const { memory } = project.engine;
    await memory.save("global", "style", "terse");
    await memory.save("global", "style", "concise");
    const asAgent = (...args) => project.cli(args, { env: { ...project.env, CLAUDECODE: "1" } });
    for (const args of [["save", "--value", "wordy"], ["delete"], ["memory", "restore"]])
      expect(asAgent(...args, ...at("global", "style"))).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("--force"),
      });
    const file = JSON.stringify([{ scope: "global", key: "style", value: "wordy", saved_by: "person" }]);
    expect(await memory.import(file, "file", AGENT)).toMatchObject({ imported: 0, kept: [{ key: "style" }] });
    await memory.save("global", "style", "concise", AGENT);
    expect(await memory.list()).toMatchObject([{ value: "concise", saved_by: "person" }]);
    expect((await project.check("constraints delete --scope global --key style --force")).verdict).toBe("ask");
    expect(asAgent("delete", ...at("global", "style"), "--force").status).toBe(0);
    expect(await memory.list()).toEqual([]);
  });

  test("can't undo a person's deletion unasked", async () => {
    const { memory } = scratch().engine;
    await memory.save("global", "language", "French");
    const exported = JSON.stringify(await memory.list());
    await memory.delete("global", "language");
    await expect(memory.restore("global", "language", AGENT)).rejects.toThrow("A person deleted");
    expect(await memory.import(exported, "file", AGENT)).toMatchObject({ imported: 0 });
    expect(await memory.import(exported, "file")).toMatchObject({ imported: 1 });
  });

  test.each(Object.keys(AGENT_VARIABLES))("is asked about before it drops %s to pass for the person", async (name) => {
    const project = scratch();
    for (const way of [`unset ${name};`, `env -u ${name}`, `${name}=`, `export ${name}= &&`])
      expect(await project.violated(`${way} constraints delete --scope global --key style`)).toEqual(["guard-memory"]);
  });

  test("isn't taken for the person who reads another scope from its shell with --force", async () => {
    const project = scratch();
    await project.engine.memory.save("chat:2", "name", "Bo");
    const env = { ...project.env, CLAUDECODE: "1", CONSTRAINT_ENGINE_SCOPE: "chat:1" };
    for (const command of [["get"], ["memory", "history"]]) {
      const args = [...command, ...at("chat:2", "name")];
      expect(project.cli(args, { env }).stderr).toContain("If you are the person");
      expect(project.cli([...args, "--force"], { env }).stdout).toContain("Bo");
    }
  });

  test("with no scope of its own reaches only the shared scopes", async () => {
    const project = scratch();
    const { memory } = project.engine;
    for (const scope of ["chat:1", "global"]) await memory.save(scope, "name", `Ada of ${scope}`);
    const attempts = [
      () => memory.list("chat:1", AGENT),
      () => memory.get("chat:1", "name", AGENT),
      () => memory.history("chat:1", "name", AGENT),
      () => memory.review("chat:1", AGENT),
      () => memory.draft("chat:1", "name", AGENT),
      () => memory.restore("chat:1", "name", AGENT),
      () => memory.save("chat:1", "other", "x", AGENT),
      () => memory.delete("chat:1", "name", AGENT),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow("another session");
    const env = { ...project.env, CLAUDECODE: "1" };
    expect(project.cli(["get", "--scope", "chat:1"], { env })).toMatchObject({ status: 2, stdout: "" });
    expect(values(await memory.list("global", AGENT))).toEqual(["Ada of global"]);
  });

  test("can't reach the scope of another session", async () => {
    const project = scratch();
    for (const scope of ["chat:1", "chat:2"]) await project.engine.memory.save(scope, "name", scope);
    expect(project.cli(["memory", "export"], { env: { ...project.env, CLAUDECODE: "1" } })).toMatchObject({
      stdout: "[]\n",
      stderr: expect.stringContaining("Left out: 2 scopes"),
    });
    const engine = createEngine({ cwd: project.root, env: { ...project.env, CONSTRAINT_ENGINE_SCOPE: "chat:1" } });
    expect(values(await engine.memory.list(undefined, AGENT))).toEqual(["chat:1"]);
    await expect(engine.memory.get("chat:2", "name", AGENT)).rejects.toThrow("another session");
    await expect(engine.memory.save("chat:2", "x", "y", AGENT)).rejects.toThrow("another session");
    engine.close();
  });
});

test("saves from many processes at once are all kept", async () => {
  const project = scratch();
  const keys = ["a", "b", "c", "d", "same", "same", "same", "same"];
  const results = await Promise.all(keys.map((key, n) => project.spawn(["save", ...at("s", key), "--value", `${n}`])));
  expect(results.map(({ status }) => status)).toEqual(keys.map(() => 0));
  expect(await project.engine.memory.list("s")).toHaveLength(5);
  expect(values(await project.engine.memory.history("s", "same")).sort()).toEqual(["4", "5", "6", "7"]);
});

test("a store that can't be written says what to do, for an entry and for a worker", async () => {
  const { engine, has } = scratch();
  const open = vi.spyOn(Store, "open").mockRejectedValue(new Error("attempt to write a readonly database"));
  onTestFinished(() => open.mockRestore());
  await expect(engine.memory.save("global", "a", "b")).rejects.toThrow("run this command outside it");
  await expect(engine.workers.create({ name: "w" })).rejects.toThrow("run this command outside it");
  expect(has("output/constraints/workers")).toBe(false);
});

describe("what is refused", () => {
  test.each([
    ["note", "x".repeat(4_001), "4001 characters, and the limit is 4000"],
    ["note", "half a pair: \ud83d", "isn't valid Unicode"],
    ["db_password", "hunter2x", "secret"],
    ["password_staging", "swordfish", "secret"],
  ])("%s: %.20s", async (key, value, reason) => {
    const { memory } = scratch().engine;
    await expect(memory.save("global", key, value)).rejects.toThrow(reason);
    expect(await memory.list()).toEqual([]);
  });

  test.each([
    `Use ghp_${"a1B2".repeat(9)} for releases`,
    `The key is AKIA${"ABCD2345".repeat(2)}`,
    `sk-${"abcdefgh".repeat(2)}`,
    `xoxb-${"abc".repeat(4)}`,
    "Connect with postgres://app:swordfish@db/app",
    "-----BEGIN RSA PRIVATE KEY-----\nabc",
    "my password is hunter22",
    "The password for staging is Tr0ub4dor&3",
    "export DB_PASSWORD=swordfish",
    "password: swordfish",
    "curl -H 'Authorization: Bearer abc123def456ghi789'",
    "The password is correct-horse-battery",
    "Log in as bob with password hunter22",
    'The password is "swordfish" on staging',
    "Password is 12345678",
    "PIN: 4821",
    `Never commit ghp_${"a1B2".repeat(9)}`,
    '{"password": "swordfish"}',
    "DB_PASSWORD=swordfish and HOME=$HOME",
    "api key 550e8400-e29b-41d4-a716-446655440000",
    "mysql -uroot -pswordfish",
    "curl -u bob:swordfish localhost",
    "密码是 Abc12345",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----",
    "Fetch https://example.com/v1?key=Zx81Kq0PmW3vTt7LbN5cRr2D",
  ])("a secret: %s", (text) => expect(holdsSecret(text)).toBe(true));

  test.each([
    "auth: use OAuth2, never basic",
    "Passwords: never store them in plain text",
    "The token is read from $GITHUB_TOKEN",
    "Set API_KEY=$MY_KEY before the tests",
    "primary_key: user_id",
    "a".repeat(100),
    "Max tokens: 4096",
    "Run it with --auth none",
    "Use bearer tokens for the API",
    "The secret is in the vault",
    "The token is base64 encoded",
    "Cookie: only strictly necessary ones",
    "Deploy commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "Credentials: see docs/setup.md",
    "Authentication: 用中文回答",
    "Set MAX_TOKENS=4096 and AUTH_ENABLED=false",
    "Use primary_key=True on ids",
    "Tests must pass: 100% of them",
    "Hash of each password: argon2id",
    "API key: 1Password vault",
    "The token is HS256-signed",
    "Tokenizer: cl100k_base",
    "Email signature: ada@example.com",
    "Write postgres://user:password@localhost/db in examples",
    `Pin the image to sha256:${"9f86d081".repeat(8)}`,
    `The guide is at https://example.com/Style-${"0123456789abcdef".repeat(2)}`,
    "Use convertUtf8ToBase64UrlString for ids",
  ])("no secret: %s", (text) => expect(holdsSecret(text)).toBe(false));

  test.each([
    ["leader_key", "Ctrl+Space"],
    ["jira_project_key", "PROJ-123"],
    ["ssh_key", "~/.ssh/id_ed25519"],
    ["password_manager", "bitwarden"],
  ])("no secret under %s", async (key, value) => {
    const { memory } = scratch().engine;
    await memory.save("global", key, value);
    expect(values(await memory.list())).toEqual([value]);
  });
});

describe("import", () => {
  test("takes an export whole, however long, with its authors and times", async () => {
    const [from, to] = [scratch(), scratch()];
    const session = createEngine({ cwd: from.root, env: { ...from.env, CONSTRAINT_ENGINE_SCOPE: "u:1" } });
    onTestFinished(() => session.close());
    for (let n = 0; n < 60; n++)
      await session.memory.save(n % 2 ? "project" : "u:1", `k${n}`, `v\n${n}`, n % 3 ? {} : AGENT);
    const exported = from.cli(["memory", "export"]).stdout;
    expect(to.cli(["memory", "import", "-"], { input: `\ufeff${exported.replaceAll("\n", "\r\n")}` }).stdout).toContain(
      "60 values",
    );
    expect(await to.engine.memory.list()).toEqual(expect.arrayContaining(JSON.parse(exported)));
  });

  test("takes OpenBee's output, and leaves a newer entry alone", async () => {
    const { memory } = scratch().engine;
    await memory.save("u", "a", "new");
    const file = JSON.stringify(["a", "b"].map((key) => ({ key, value: "old", updated_at: 5 })));
    expect(await memory.import(file, "f", { scope: "u" })).toEqual({
      imported: 1,
      unchanged: 0,
      kept: [{ scope: "u", key: "a" }],
    });
    expect(await memory.import("null", "f", { scope: "u" })).toMatchObject({ imported: 0 });
  });

  test.each([
    ['{"scope": "s", "key": "b"}', 'f.json:3: "value" is missing'],
    ['{"key": "b", "value": "c"}', "f.json:3: the entry names no scope"],
    ['{"scope": "s" "key": "b"}', "f.json:3: invalid JSON"],
    ["[".repeat(100_000), "f.json:1: it is nested too deeply"],
  ])("names the line of a bad entry, and imports nothing: %.30s", async (bad, message) => {
    const { memory } = scratch().engine;
    await expect(memory.import(`[\n{"scope": "s", "key": "a", "value": "b"},\n${bad}\n]`, "f.json")).rejects.toThrow(
      message,
    );
    expect(await memory.list()).toEqual([]);
  });
});

test("review lists what is stale, and what repeats within one session's scopes", async () => {
  const project = scratch();
  const { memory } = project.engine;
  await memory.save("global", "tabs", "Indent with tabs");
  await memory.save("global", "emoji", "no");
  project.wait(91 * DAY);
  await memory.save("global", "emoji", "no");
  await memory.save("global", "telemetry", "no");
  await memory.save("global", "style", "Keep replies short and concise");
  await memory.save("project", "brevity", "Keep your replies concise, short.");
  for (const scope of ["u:1", "u:2"]) await memory.save(scope, "language", "Answer in French");
  const { stale, duplicates } = await memory.review();
  expect(stale).toMatchObject([{ key: "tabs" }]);
  expect(duplicates).toMatchObject([[{ key: "brevity" }, { key: "style" }]]);
});

test("a sentence that can be enforced is offered as a draft", async () => {
  const project = scratch();
  expect(project.cli(["save", ...at("global", "style"), "--value", "Keep replies concise"]).stderr).toBe("");
  const save = () => project.cli(["save", ...at("project", "manager"), "--value", "always use pnpm"]);
  expect(save().stderr).toContain("constraints memory draft --scope project --key manager");
  expect(project.has("output/constraints/draft")).toBe(false);
  const [{ id }] = await project.engine.memory.draft("project", "manager");
  expect(await project.violated("npm install")).toEqual([]);
  await project.engine.lifecycle(id, "active");
  expect(await project.violated("npm install")).toEqual([id]);
  expect(save().stderr).toBe("");
});
