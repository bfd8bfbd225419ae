import { join } from "node:path";
import { count, duration, type Row } from "../row.ts";
import { seeded } from "../setup/random.ts";
import { type Argv, attempt, constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const OBJECTS = 1_000;
const POINTS = 100_000;
const TARGET = { parsing: 5, tenfold: 12 };
const EXAMPLE = join(import.meta.dirname, "../../examples/ester-plant");

const sweep = (loops: string) => `WorkSpec.constraint("stock", ({ times, getAt, state }) => {
  const [found, ids] = [[], Object.keys(state().objects)];
  ${loops} if (getAt(time, id, "quantity") < 0) found.push({ time });
  return found;
});`;

const CHECKS = {
  "one.js": sweep("for (const id of ids.slice(7, 8)) for (const time of times())"),
  "changes.js": sweep("for (const id of ids) for (const time of times(id))"),
  "all.js": sweep("for (const time of times()) for (const id of ids)"),
};

const PARSE = `const started = performance.now();
  for (const line of require("node:fs").readFileSync("large.jsonl", "utf8").split("\\n")) JSON.parse(line);
  console.log(performance.now() - started);`;

function historyOf(points: number): string {
  const random = seeded(points);
  const some = (most: number) => Math.floor(random() * most);
  const item = (_: unknown, at: number) => [
    `item-${at}`,
    { type: "resource", properties: { quantity: 500, capacity: 1000 } },
  ];
  const change = (_: unknown, at: number) => ({
    time: at + 1,
    changes: { objects: { [`item-${some(OBJECTS)}`]: { properties: { quantity: some(1000) } } } },
  });
  return [
    { time: 0, state: { objects: Object.fromEntries(Array.from({ length: OBJECTS }, item)) } },
    ...Array.from({ length: points - 1 }, change),
  ]
    .map((point) => JSON.stringify(point))
    .join("\n");
}

const command = (name: string, history: string, file: string, ...more: string[]): Argv =>
  constraints(name, history, "--constraints", file, "--trust", ...more);

function once(sandbox: Sandbox, argv: Argv): number {
  const started = performance.now();
  run(sandbox, argv);
  return performance.now() - started;
}

function verifying(sandbox: Sandbox): Row[] {
  const subjects = {
    small: command("verify", "small.jsonl", "one.js"),
    large: command("verify", "large.jsonl", "one.js"),
    changes: command("verify", "large.jsonl", "changes.js"),
    example: command("verify", join(EXAMPLE, "history.jsonl"), join(EXAMPLE, "invariants.ts")),
    mutants: command("mutate", join(EXAMPLE, "history.jsonl"), join(EXAMPLE, "invariants.ts")),
  };
  const times = timeInterleaved(sandbox, subjects, Array<string>(6).fill(""), 1);
  const parses = Array.from({ length: 5 }, () => Number(run(sandbox, [process.execPath, "-e", PARSE])));
  const parsing = parses.sort((a, b) => a - b)[2] ?? Number.NaN;
  const againstParsing = (what: string, took: number): Row => ({
    measure: `\`verify\`, ${count(POINTS)} points over ${count(OBJECTS)} objects: ${what}`,
    ours: duration(took),
    ratio: `${(took / parsing).toFixed(1)}× parsing (${duration(parsing)})`,
    target: `≤ ${TARGET.parsing}×`,
    met: took / parsing <= TARGET.parsing,
  });
  const tenfold = times.large.median / times.small.median;
  const mutating = once(sandbox, command("mutate", "large.jsonl", "changes.js", "--kinds", "stock"));
  return [
    {
      ...againstParsing("one object at every time", times.large.median),
      note: "The whole command, against reading and JSON.parse alone.",
    },
    againstParsing("every object at its changes", times.changes.median),
    {
      ...againstParsing("every object at every time", once(sandbox, command("verify", "large.jsonl", "all.js"))),
      target: undefined,
      met: undefined,
      note: `${count(POINTS * OBJECTS)} calls of getAt.`,
    },
    {
      measure: "`verify`, ten times the points",
      ours: duration(times.large.median),
      ratio: `${tenfold.toFixed(1)}× ${count(POINTS / 10)} points (${duration(times.small.median)})`,
      target: `≤ ${TARGET.tenfold}×`,
      met: tenfold <= TARGET.tenfold,
    },
    {
      measure: `\`mutate\`, 10 mutants of ${count(POINTS)} points`,
      ours: duration(mutating),
      ratio: `${(mutating / times.changes.median).toFixed(1)}× one \`verify\``,
    },
    { measure: "`verify`, the worked example", ours: duration(times.example.median) },
    { measure: "`mutate`, the worked example", ours: duration(times.mutants.median) },
  ];
}

const STEPS = 300;

function inSession(sandbox: Sandbox): Row {
  const write = (path: string, text: string) => put(join(sandbox.project, path), text);
  write(
    "output/constraints/active/deploys.md",
    "---\nwhen: { run: npm run deploy }\nrequire: { invariant: deploys.js }\n---\n# Deploys\n",
  );
  write(
    "deploys.js",
    'module.exports = (c) => c.times().map((t) => c.getAt(t, "action", "outcome") === "failed" && {});',
  );
  run(sandbox, constraints("trust"));
  run(sandbox, constraints("daemon", "start"));
  const hook: Argv = ["constraints-hook", "claude"];
  const payloads = (event: string, length: number, line: (at: number) => string) =>
    Array.from({ length }, (_, at) =>
      JSON.stringify({
        session_id: "bench",
        cwd: sandbox.project,
        hook_event_name: event,
        tool_name: "Bash",
        tool_use_id: `${event} ${at}`,
        tool_input: { command: line(at) },
        tool_response: {},
      }),
    );
  timeInterleaved(
    sandbox,
    { hook },
    payloads("PostToolUse", STEPS, (at) => `cat src/file-${at}.ts`),
    0,
  );
  const deploys = payloads("PreToolUse", 30, () => "npm run deploy");
  const times = timeInterleaved(sandbox, { hook, other: hook }, deploys, 5, {
    other: payloads("PreToolUse", 30, () => "npm run build"),
  });
  attempt(sandbox, hook, payloads("PostToolUseFailure", 1, () => "npm run deploy")[0]);
  if (!attempt(sandbox, hook, deploys[0]).stdout.includes('"deny"'))
    throw new Error("The hook passed a broken invariant.");
  return {
    measure: `The hook, with \`require.invariant\` over ${STEPS} steps`,
    ours: duration(times.hook.median),
    ratio: `${(times.hook.median / times.other.median).toFixed(1)}× an action that the rule isn't about (${duration(times.other.median)})`,
  };
}

export function invariants(): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const files = { ...CHECKS, "small.jsonl": historyOf(POINTS / 10), "large.jsonl": historyOf(POINTS) };
    for (const [name, text] of Object.entries(files)) put(join(sandbox.project, name), text);
    return [...verifying(sandbox), inSession(sandbox)];
  });
}
