import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { capturedBy, matchesGlobs } from "../../src/core/match/glob.ts";
import { fillCondition, fillShell } from "../../src/core/parts/fill.ts";
import { runExamples } from "../../src/enforce/examples.ts";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { bare, pastSession, ran, wrote } from "../drafting/support.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const COMMIT = "git commit -am x";
const BASES = { root: "/p", home: "/h" };
const WHEN = { run: "git commit", changed: "crates/<crate>/" };
const EACH = {
  when: WHEN,
  require: { ran: { any: ["cargo test", "cargo test -p <crate>"], watch: "crates/<crate>/" } },
};

function monorepo(rule, changed = ["core"]) {
  const files = Object.fromEntries(["core", "cli", ...changed].map((name) => [`crates/${name}/a.rs`, "a\n"]));
  const project = scratch({ rules: { each: rule }, files });
  for (const name of changed) project.write({ [`crates/${name}/a.rs`]: "b\n" });
  return { project, agent: agentIn(project) };
}

const parse = (text) => parseConstraint(text, { file: "rule.md", state: "active", origin: "project" });

test.each([
  ["crates/<crate>/", "crates/core/src/a.rs", { crate: "core" }],
  ["crates/<crate>/", "crates/README.md", undefined],
  ["/crates/<crate>", "crates/core/src/a.rs", { crate: "core" }],
  ["<top>/", "a/b/c.ts", { top: "a" }],
  ["src/<path...>.ts", "src/a/b/c.ts", { path: "a/b/c" }],
  ["src/<path...>.ts", "src/c.ts", { path: "c" }],
  ["<dir...>/*.go", "a/b/c.go", { dir: "a/b" }],
  ["<dir...>/*.go", "c.go", undefined],
  ["<name>.proto", "api/v1/shop.proto", { name: "shop" }],
  ["{apps,libs}/<name>/**/*.{ts,tsx}", "libs/ui/src/a.tsx", { name: "ui" }],
  ["<group>/<name>/src/", "apps/[id] (new)/src/a.ts", { group: "apps", name: "[id] (new)" }],
])("%s captures from %s", (glob, path, parts) => {
  expect(capturedBy([glob], `/p/${path}`, BASES)).toEqual(parts);
});

test("a value keeps its letter case where the file system ignores it", () => {
  expect(capturedBy(["crates/<c>/"], "/p/Crates/Core/a", { ...BASES, ignoresCase: true })).toEqual({ c: "Core" });
});

test("any value stays text, in a glob and in a shell", () => {
  const alphabet = [..."ab é'\"$`;&|*?[]{},()<>!~#\n"];
  let seed = 20;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return alphabet[seed % alphabet.length];
  };
  const values = Array.from({ length: 200 }, () => Array.from({ length: 4 }, pick).join(""));
  for (const v of values) {
    const { changed } = fillCondition({ changed: ["<v>/"] }, { v });
    expect([v, matchesGlobs(changed, `/p/${v}/a`, BASES)]).toEqual([v, true]);
    expect([v, matchesGlobs(changed, "/p/other/a", BASES)]).toEqual([v, false]);
  }
  const script = values.map((v) => fillShell(`printf '%s\\0' <v> "x/<v>" --v='<v>'`, { v })).join("\n");
  const { stdout } = spawnSync("bash", ["-c", script], { cwd: scratch().root, encoding: "utf8" });
  expect(stdout).toBe(values.map((v) => `${v}\0x/${v}\0--v=${v}\0`).join(""));
});

test.each([
  ["sh -c 'ls <v>'", "a;b"],
  ['eval ls "<v>"', "a b"],
  ["ls <v>", "--all"],
])("%s isn't given the value %s", (command, v) => {
  expect(fillShell(command, { v })).toBeUndefined();
});

describe("ran", () => {
  const only = (any, more) => ({ when: WHEN, require: { ran: { any, ...more } } });
  test.each([
    [EACH, ["core"], ["cargo test -p core"], "pass"],
    [EACH, ["core"], ["cargo test --package=core"], "pass"],
    [EACH, ["core"], ["cargo test -p cli"], "deny"],
    [EACH, ["core"], ["cargo test -p core one_test"], "deny"],
    [EACH, ["core", "cli"], ["cargo test"], "pass"],
    [EACH, ["core", "cli"], ["cargo test -p core"], "deny"],
    [EACH, ["core", "cli"], ["cargo test -p core", "cargo test -p cli"], "pass"],
    [EACH, ["core", "cli"], ["cargo test -p core -p cli"], "pass"],
    [EACH, ["my crate"], ["cargo test -p 'my crate'"], "pass"],
    [only("./check -p <crate>"), ["core"], ["./check -p core"], "pass"],
    [only("./check -p <crate>"), ["core"], ["./check -p cli core"], "deny"],
    [only("./check <crate>"), ["core"], ["./check core one_test"], "deny"],
    [only("pytest crates/<crate>"), ["core", "cli"], ["pytest -q ./crates/core/ crates/cli"], "pass"],
    [only("pytest crates/<crate>"), ["core"], ["pytest crates/core/test_a.py"], "deny"],
    [only("go test ./crates/<crate>/..."), ["core"], ["go test ./crates/core/..."], "pass"],
    [only("pnpm --filter @shop/<crate> test"), ["core"], ["pnpm --filter @shop/core test"], "pass"],
    [only("npm run test:<crate>"), ["core"], ["npm run test:core"], "pass"],
    [only("make test PKG=<crate>"), ["core"], ["make test PKG=core"], "pass"],
    [only("npm test", { in: "crates/<crate>" }), ["core"], ["cd crates/core && npm test"], "pass"],
    [only("npm test", { in: "crates/<crate>" }), ["core"], ["cd crates/cli && npm test"], "deny"],
    [only("./check -p <crate> -j <jobs>"), ["core"], ["./check -p core -j 4"], "pass"],
    [only("./check <any>"), ["core"], ["./check all"], "pass"],
    [only("./check <any>"), ["core"], ["./check"], "deny"],
    [only("./check -p *"), ["core"], ["./check -p a -p b"], "pass"],
    [only("./check -p *"), ["core"], ["./check -p a one_test"], "deny"],
    [only("pytest crates/*"), ["core"], ["pytest crates/core crates/cli"], "pass"],
    [only("pytest crates/*"), ["core"], ["pytest crates/core -k one"], "deny"],
    [only("npm test -- *"), ["core"], ["npm test -- a.test.ts"], "pass"],
    [only("npm run test:*"), ["core"], ["npm run test:unit"], "pass"],
  ])("counts a run for the packages that it covers, case %#", async (rule, changed, commands, verdict) => {
    const { agent } = monorepo(rule, changed);
    for (const command of commands) await agent.pretend(command);
    expect([commands, (await agent.attempt(COMMIT)).verdict]).toEqual([commands, verdict]);
  });

  test("an edit voids only its own package's run, and the refusal names that package", async () => {
    const { project, agent } = monorepo(EACH, ["core", "cli"]);
    project.write({
      "output/constraints/active/each.md": ruleText(EACH).replace(
        /^# .*/ms,
        "# Test <crate>\n\nFix what fails in <crate>.\n",
      ),
    });
    await agent.pretend("cargo test -p core && cargo test -p cli");
    project.write({ "crates/cli/a.rs": "c\n" });
    const { reason } = await agent.attempt(COMMIT);
    expect(reason).toContain("cargo test -p cli");
    expect(reason).toMatch(/Test cli.*Fix what fails in cli/s);
    expect(reason).not.toMatch(/<crate>|-p core/);
    expect((await agent.attempt(`cargo test -p cli && ${COMMIT}`)).verdict).toBe("pass");
  });

  test("each of many packages is checked", async () => {
    const { project, agent } = monorepo(
      EACH,
      Array.from({ length: 300 }, (_, index) => `p${index}`),
    );
    await agent.pretend("cargo test");
    expect(await agent.attempt(COMMIT)).toEqual({ verdict: "pass" });
    project.write({ "crates/p99/a.rs": "c\n" });
    expect((await agent.attempt(COMMIT)).reason).toContain("cargo test -p p99");
  });

  test("a package that was removed needs no run of its own", async () => {
    const { project, agent } = monorepo(only("cargo test -p <crate>"), []);
    project.git("rm", "-rq", "crates/cli");
    expect((await agent.attempt(COMMIT)).verdict).toBe("pass");
  });
});

test("did is filled in from a file trigger", async () => {
  const { agent } = monorepo({ when: { edit: "crates/<c>/" }, require: { did: { read: "crates/<c>/README.md" } } });
  await agent.pretend("cat crates/core/README.md");
  expect((await agent.attempt("echo x >> crates/core/a.rs")).verdict).toBe("pass");
  expect((await agent.attempt("echo x >> crates/cli/a.rs")).reason).toContain("crates/cli/README.md");
});

test("the audit checks each value, and runs a command that is trusted once", () => {
  const audited = (rule) => monorepo(rule, ["core", "a b;c"]).project.cli(["audit", "--trust"]);
  const logged = audited({ when: WHEN, require: { changed: "crates/<crate>/NEWS" } });
  expect(logged.status).toBe(1);
  expect(logged.stdout).toContain("crates/core/NEWS");
  const when = { audit: "manual", changed: "crates/<crate>/" };
  expect(audited({ when, require: { passes: "test -d crates/<crate>" } }).stdout).toContain("Keep the rule — PASS");
  expect(audited({ when, require: { passes: "test <crate> != core" } }).stdout).toContain("Reason: exit 1");
});

test("examples give values, and an unless excuses each by itself", async () => {
  const given = (changed, ran) => ({ run: COMMIT, given: { changed, ran } });
  const examples = {
    stop: [given("crates/a/x", "cargo test -p b"), given(["crates/a/SKIP", "crates/b/x"])],
    pass: [
      given("crates/a/x", "cargo test -p a"),
      given("crates/a/x", "cargo test -p <crate>"),
      given("crates/a/SKIP"),
    ],
  };
  const { value } = parse(ruleText({ ...EACH, unless: { changed: "crates/<crate>/SKIP" }, examples }));
  expect((await runExamples(value)).map(({ passed }) => passed)).toEqual([true, true, true, true, true]);
});

test("a backtest follows each package's runs", async () => {
  const project = bare();
  const edit = wrote(project, "crates/core/a.rs");
  const steps = ["core", "cli"].flatMap((name) => [edit, ran(`cargo test -p ${name}`), ran(`git commit -am ${name}`)]);
  pastSession(project, "a", steps);
  project.write({ "output/constraints/draft/rule.md": ruleText(EACH) });
  const [{ hits }] = await project.engine.drafting.backtest(["rule"]);
  expect(hits.map(({ action }) => action)).toEqual(["git commit -am cli"]);
});

test.each([{ passes: "make -C <crate>" }, { ran: { any: "make", in: "crates/<crate>" } }])(
  "%j is refused if the part may have no value",
  (require) => {
    const { problems } = parse(ruleText({ when: { ...WHEN, changed: ["crates/<crate>/", "Cargo.lock"] }, require }));
    expect(problems).toMatchObject([{ line: expect.any(Number), message: expect.stringContaining("needs a value") }]);
  },
);
