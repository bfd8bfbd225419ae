import { execSync, spawnSync } from "node:child_process";
import { closeSync, openSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { DIST, ruleText, scratch } from "../support/scratch.ts";

const MB = 1_000_000;
const PROSE = "some plain words\n";
const padded = (head, size, filler = PROSE, tail = "") =>
  head +
  filler
    .repeat(size / filler.length)
    .slice(0, size - head.length - tail.length)
    .padEnd(size - head.length - tail.length) +
  tail;
const payload = (tool_name, tool_input) => JSON.stringify({ hook_event_name: "PreToolUse", tool_name, tool_input });
const shell = (command) => ({ args: ["hook", "claude"], input: payload("Bash", { command }) });
const bigWrite = (size) =>
  padded(payload("Write", { file_path: "a.txt", content: "" }).slice(0, -3), size, "some words\\n".padEnd(50), '"}}');
const rule = (front) => ({ "output/constraints/active/rule.md": ruleText(front) });
const save = (scope, key, value) => ({ args: ["save", "--scope", scope, "--key", key, "--value", value] });
const worker = (option, text) => ({ args: ["worker", "create", "--name", "w", option, text] });
const INVARIANTS = "WorkSpec.constraint('fine', ({ state }) => void JSON.stringify(state()));\n";
const verify = (history, code = INVARIANTS) => ({
  files: { "h.json": history, "i.js": code },
  args: ["verify", "h.json", "--constraints", "i.js", "--trust"],
});
function entries(size) {
  const entry = (_, n) => ({ scope: "global", key: `key${n}`, value: `Preference ${n}: ${PROSE.repeat(50)}`.trim() });
  return JSON.stringify(Array.from({ length: size / 1000 }, entry)).padEnd(size);
}
const CONFIG = ".claude/constraint-engine.yaml";
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("");
const learnings = (text) => ({ files: { ".learnings/ERRORS.md": text }, args: ["observations", "list"] });
const monitorRules = (count) => times(count, (at) => `- { id: r${at}, pattern: call${at}, message: Don't }\n`);
const nested = (depth) => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;

/** What is limited, a size just under the limit and one just past, the case for a size, and the refusal. */
const QUICK = [
  ["a command's length", MB, MB + 1, (n) => shell(padded("echo ", n, "x")), /longer than 1,000,000/],
  ["a command's nesting", 60, 65, (n) => shell(`${"echo $(".repeat(n)}ls${")".repeat(n)}`), /more than 64 deep/],
  [
    "a rule file",
    MB,
    MB + 1,
    (n) => ({ files: { "output/constraints/active/r.md": padded("# Rule\n\n", n, "x") }, args: ["list"] }),
    /1 MB/,
  ],
  [
    "a note",
    400,
    401,
    (n) => ({ args: ["observations", "record", padded("Forgot", n, " the docs", "!")] }),
    /at most 400/,
  ],
  ["an entry's key", 200, 201, (n) => save("global", "k".repeat(n), "yes"), /200/],
  ["an entry's value", 4000, 4001, (n) => save("global", "k", "v".repeat(n)), /4,?000/],
  ["a worker's name", 64, 65, (n) => ({ args: ["worker", "create", "--name", "w".repeat(n)] }), /up to 64/],
  [
    "a payload's values",
    1_999_000,
    2_000_000,
    (n) => ({ args: ["hook", "claude"], input: payload("mcp__a__b", { list: Array(n).fill(0) }) }),
    /2,000,000 values/,
  ],
  [
    "the uses of an anchor",
    990,
    1_001,
    (n) => ({ files: { [CONFIG]: `packs: [&a git${", *a".repeat(n)}]` }, args: ["list"] }),
    /more than 1,000 times/,
  ],
  [
    "the occurrences in a file of learnings",
    50,
    51,
    (n) => learnings(times(n, (at) => `## [ERR-20260101-${at}] It failed\n\nR/C/D: R=1000\n`)),
    /50,000 occurrences/,
  ],
  [
    "the rules of an update",
    MB,
    MB + 1,
    (n) => ({ args: ["update", "-"], input: monitorRules(2_000).padEnd(n) }),
    /larger than 1 MB/,
  ],
  ["a worker's description", 500, 501, (n) => worker("--description", "d".repeat(n)), /limit is 500/],
];

/** These take a minute and a gigabyte: LIMITS=all npx vitest run test/faults/limits */
const SLOW = [
  ["a command's steps", 9_900, 10_100, (n) => shell("ls;".repeat(n)), /20,000 steps|too long to understand/],
  ["a hook's payload", 64 * MB, 64 * MB + 1, (n) => ({ args: ["hook", "claude"], input: bigWrite(n) }), /64 MB/],
  ["a line of a batch", 64 * MB, 64 * MB + 1, (n) => ({ args: ["check", "--batch"], input: bigWrite(n) }), /64 MB/],
  [
    "a text to check",
    64 * MB,
    64 * MB + 1,
    (n) => ({ args: ["check", "--file", "a.txt"], input: padded("", n) }),
    /64 MB/,
  ],
  [
    "a file searched by code",
    2 * MB,
    2 * MB + 1,
    (n) => ({
      files: rule({ when: { code: "eval($X)" } }),
      args: ["check", "--file", "a.js"],
      input: padded("eval(1);\n", n, "f(1);   \n", "//"),
    }),
    /2 MB/,
  ],
  ["a rule to add", MB, MB + 1, (n) => ({ args: ["add", "--from", "-"], input: padded("# Be kind\n\n", n) }), /1 MB/],
  [
    "an instruction file",
    MB,
    MB + 1,
    (n) => ({
      files: { "CLAUDE.md": padded("", n, "- Keep functions short and name them well.\n") },
      args: ["import"],
    }),
    /1 MB/,
  ],
  [
    "a HARNESS.md",
    MB,
    MB + 1,
    (n) => ({ files: { "HARNESS.md": padded("## Constraints\n\n", n, `${PROSE}\n`) }, args: ["list"] }),
    /1 MB/,
  ],
  [
    "a config",
    MB,
    MB + 1,
    (n) => ({ files: { ".claude/constraint-engine.yaml": padded("", n, "# a comment\n") }, args: ["list"] }),
    /1 MB/,
  ],
  [
    "a file of learnings",
    20 * MB,
    20 * MB + 1,
    (n) => ({
      files: {
        ".learnings/ERRORS.md": padded(
          "",
          n,
          `## [ERR-20260101-001] build\n\n### Summary\nIt failed\n\n${PROSE.repeat(50)}`,
        ),
      },
      args: ["observations", "list"],
    }),
    /20 MB/,
  ],
  ["an entry's scope", 200, 201, (n) => save("s".repeat(n), "k", "yes"), /200/],
  ["a worker's constraints", 6000, 6001, (n) => worker("--constraints", "c".repeat(n)), /limit is 6000/],
  [
    "an export of entries",
    50 * MB,
    50 * MB + 1,
    (n) => ({ args: ["memory", "import", "-"], input: entries(n) }),
    /50 MB/,
  ],
  ["a history's nesting", 100, 102, (n) => verify(`[{"time":0,"state":${nested(n)}}]`), /100 levels/],
  [
    "a history's size",
    2 ** 28,
    2 ** 28 + 1,
    (n) => verify(padded('[{"time":0,"state":{"a":1}}', n, " ", "]")),
    /256 MB/,
  ],
  [
    "a file of invariants",
    2 ** 20,
    2 ** 20 + 1,
    (n) => verify('[{"time":0,"state":{}}]', padded(INVARIANTS, n, "// words\n")),
    /1 MB/,
  ],
];

/** Runs the command line with its heap and its time capped, and gives all that it said. */
function capped({ files, args, megabytes = 1024, ...options }) {
  const { root: cwd, env } = scratch({ files, git: false });
  const command = [`--max-old-space-size=${megabytes}`, `${DIST}/constraints.cjs`, ...args];
  const { signal, status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd,
    env,
    timeout: 60_000,
    maxBuffer: Infinity,
    ...options,
  });
  expect(signal).toBe(null);
  return { status, said: `${stdout}${stderr}` };
}

test.each(process.env.LIMITS === "all" ? [...QUICK, ...SLOW] : QUICK)(
  "%s is taken at %i and refused at %i",
  (_, under, past, make, refusal) => {
    const taken = capped(make(under));
    expect(taken.said.slice(0, 2000)).not.toMatch(refusal);
    expect(taken.status, taken.said.slice(0, 300)).toBeLessThan(2);
    expect(capped(make(past)).said).toMatch(refusal);
  },
  150_000,
);

test.each([["check --file a.ts"], ["update -"], ["memory import /dev/zero"]])("%s refuses endless input", (line) => {
  const endless = openSync("/dev/zero", "r");
  const answer = capped({ args: line.split(" "), stdio: [endless] });
  closeSync(endless);

  expect(answer).toEqual({ status: 2, said: expect.stringContaining("larger than 64 MB") });
});

const listing = (name, text) => ({ files: { [name]: text }, args: ["list"] });
const harness = (text) => listing("HARNESS.md", `## Constraints\n\n### A\n- **Enforcement**: deterministic\n${text}`);
const importing = (input) => ({ args: ["memory", "import", "-"], input });

test.each([
  ["an export of spaces", () => importing(padded("", 20 * MB, " ", "[]")), "0 values"],
  ["an export of tiny items", () => importing(padded("[", 20 * MB, "{},", "]")), '-:1: "key" is missing'],
  ["an export of escapes", () => importing(`["${"\\n".repeat(10 * MB)}"]`), "longer than 1 MB"],
  ["a config of brackets", () => listing(CONFIG, padded("packs: ", MB, "[")), "nested too deeply"],
  ["a config of faults", () => listing(CONFIG, padded("", MB, "]\n")), ":1: invalid YAML"],
  ["a config of keys", () => listing(CONFIG, `${times(50_000, (at) => `k${at}: 1\n`)}k7: 1`), ":50001: invalid YAML"],
  ["a HARNESS.md of fences", () => harness(padded("- **Rule**: x\n", MB / 2, "```\n")), "- a: A"],
  ["a HARNESS.md with a Tool of spaces", () => harness(padded("- **Tool**: a", MB / 2, " ", "b")), "- a: A"],
  ["a HARNESS.md of one title", () => harness("### A\n- **Rule**: x\n".repeat(20_000)), "- a-20001: A"],
  ["learnings of blank lines", () => learnings(padded("## [ERR-20260101-1] Broke", 20 * MB, "\n")), "Broke"],
  [
    "an observation of blank lines",
    () => ({ files: { ".learnings/observations/OBS-1.md": padded("---", MB, "\n") }, args: ["observations", "list"] }),
    "0 observations",
  ],
  [
    "a config that disables many unknown rules",
    () => listing(CONFIG, `disable: [${times(60_000, (at) => `rule-${at}, `)}]`),
    'there is no rule "rule-0"',
  ],
  [
    "a host's settings of many megabytes",
    () => ({ files: { ".claude/settings.json": padded("{", 6 * MB, " ", "}") }, args: ["init", "--host", "claude"] }),
    "settings.json must be a plain file of at most 5 MB",
  ],
  [
    "a large record of Claude Code's",
    () => ({
      files: { "../home/.claude.json": `{"history": [${times(MB, (at) => `{"n": ${at}}, `)}0]}` },
      args: ["doctor", "--host", "claude"],
    }),
    "Installed: no",
  ],
  [
    "a transcript's line of millions of values",
    () => ({ files: { "t.jsonl": `{"a": [${"{},".repeat(10 * MB)}0]}\n` }, args: ["learn", "t.jsonl", "--json"] }),
    '"skipped": 1',
  ],
  ["a transcript that never ends", () => ({ args: ["learn", "/dev/zero"] }), "it is a device"],
])("%s is answered within a small heap", (_, make, answer) => {
  expect(capped({ ...make(), megabytes: 256, timeout: 25_000 }).said).toContain(answer);
});

test("a folder too large to list holds only what could lie in it", async () => {
  const rules = { keys: { when: { delete: "*.key" } }, docs: { when: { delete: "docs/*.md" } } };
  const project = scratch({ rules });
  execSync("mkdir data && cd data && seq 200001 | xargs touch", { cwd: project.root });
  const broken = async (command) => (await project.check(command)).violations.map((each) => each.constraint_id);
  const ids = await broken("rm -r data");
  expect(ids).toContain("keys");
  expect(ids.filter((id) => /docs|format-disk|delete-root/.test(id))).toEqual([]);
  execSync("mv data target", { cwd: project.root });
  expect(await broken("rm -rf target")).toEqual([]);
}, 150_000);

test.each(["output/constraints/metadata.json", ".claude/settings.json", ".codex/config.toml", ".env.ports"])(
  "%s as a link to an endless device holds up no command",
  (name) => {
    const project = scratch({ rules: { pip: { when: { run: "pip" } } }, files: { ".claude/x": "", ".codex/x": "" } });
    symlinkSync("/dev/zero", project.path(name));
    for (const args of [["status"], ["doctor"], ["init", "--host", "claude", "--host", "codex"]])
      expect(project.cli(args, { timeout: 10_000 }).signal).toBeNull();
  },
);
