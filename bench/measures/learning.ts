import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { keyOf, type Occurrence } from "../../src/core/events/observation.ts";
import { cached } from "../../src/core/memo.ts";
import { DEFAULTS } from "../../src/core/rule/config.ts";
import type { Constraint } from "../../src/core/rule/constraint.ts";
import { stopsExample } from "../../src/enforce/examples.ts";
import { constraintOf } from "../../src/features/drafting/proposal.ts";
import { Watcher } from "../../src/features/learning/detect/watcher.ts";
import { analyse } from "../../src/features/learning/findings.ts";
import { fromEvidence } from "../../src/features/learning/generate.ts";
import type { Generated, Learned } from "../../src/features/learning/index.ts";
import { count, duration, type Row, share } from "../row.ts";
import { createCheckout } from "../setup/checkout.ts";
import { withDaemon } from "../setup/daemon.ts";
import { type Data, parseLines, type RealCommand } from "../setup/data.ts";
import { install } from "../setup/install.ts";
import { bash, payload } from "../setup/payload.ts";
import { type Argv, constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

type Recorded = RealCommand & { source: string; outcome: string; exit?: number };

/** Model-labelled, from the evidence of each. One that isn't listed counts as no mistake. */
const REAL_MISTAKES = [
  /pulls\/N\/comments\/N` answers 404/,
  /`gh pr diff` has no option/,
  /objects to `git reset --hard`/,
];
const CHECKS = [
  "go build ./...",
  "go test ./...",
  "mise run lint",
  "mise run test",
  "mise run fmt",
  "golangci-lint run",
];
const GIGABYTE = 1e9;

const sessionsOf = ({ folder }: Data) => join(folder, "data/transcripts/one-project");
const cli = <Value>(sandbox: Sandbox, ...args: string[]): Value =>
  JSON.parse(run(sandbox, constraints(...args, "--json")));

export async function learning(data: Data): Promise<Row[]> {
  return [
    ...(await inSandbox((sandbox) => precision(sandbox, data))),
    await replayed(data),
    ...(await inSandbox((sandbox) => streaming(sandbox, data))),
    await inSandbox((sandbox) => live(sandbox, data)),
  ];
}

function precision(sandbox: Sandbox, data: Data): Row[] {
  createCheckout(sandbox);
  const { observations } = cli<Learned>(sandbox, "learn", sessionsOf(data));
  const real = observations.filter(({ pattern }) => REAL_MISTAKES.some((label) => label.test(pattern)));
  const has404 = real.some(({ pattern }) => pattern.includes("404"));
  const drafts = observations.map(({ id }) => cli<Generated>(sandbox, "generate", id, "--force"));
  for (const { id } of drafts) cli(sandbox, "lifecycle", id, "active");
  const good = (data.real as Recorded[]).filter(({ source, outcome }) => source === "entireio/cli" && outcome === "ok");
  const stops = (commands: string[]) => {
    const lines = commands.map((command) => JSON.stringify({ ...bash(command), cwd: sandbox.project }));
    const verdicts = parseLines<{ violations: { constraint_id: string; response: string }[] }>(
      run(sandbox, constraints("check", "--batch"), lines.join("\n")),
    );
    const violations = verdicts.flatMap((each) => each.violations).filter(({ response }) => response !== "warn");
    return Math.max(...drafts.map(({ id }) => violations.filter(({ constraint_id }) => constraint_id === id).length));
  };
  const [most, checks] = [stops(good.map(({ command }) => command)), stops(CHECKS)];
  const subjects = {
    list: constraints("observations", "list"),
    again: constraints("learn", sessionsOf(data)),
    node: [process.execPath, "-e", "0"] satisfies Argv,
  };
  const times = timeInterleaved(sandbox, subjects, Array<string>(9).fill(""), 1);
  return [
    {
      measure: "`learn` on one team's sessions: recurring observations, and real mistakes among them",
      ours: `${observations.length}, ${share(real.length, observations.length)}`,
      target: "≤ 15, ≥ 70%, with the 404",
      met: observations.length <= 15 && real.length >= 0.7 * observations.length && has404,
      note: "Model-labelled, on the sessions that the detectors were written against.",
    },
    {
      measure: "Successful commands stopped by the worst generated draft",
      ours: share(most, good.length),
      target: "≤ 0.5%, and no build, lint or test",
      met: most <= good.length * 0.005 && checks === 0,
    },
    {
      measure: "`observations list`, and `learn` with nothing new",
      ours: `${duration(times.list.median)}, ${duration(times.again.median)}`,
      ratio: `${(times.list.median / times.node.median).toFixed(1)}×, ${(times.again.median / times.node.median).toFixed(1)}× Node's start`,
    },
  ];
}

/** Each repository is a project. A rule is in force from the session after its third occurrence, as if a person had agreed. */
async function replayed({ real }: Data): Promise<Row> {
  const sessions = new Map<string, Recorded[]>();
  for (const each of real as Recorded[])
    if (each.source.endsWith("mini-swe-agent")) cached(sessions, each.session, () => []).push(each);
  const [seen, rules] = [new Map<string, Occurrence[]>(), new Map<string, Map<string, Constraint>>()];
  const stopped = { failed: 0, ok: 0 };
  for (const [session, commands] of sessions) {
    const project = session.replace(/-\d+$/, "");
    const inForce = cached(rules, project, () => new Map());
    const watcher = new Watcher(analyse);
    for (const [time, { command, cwd, outcome, exit }] of commands.entries()) {
      const end = outcome === "ok" ? "ok" : "failed";
      const verdicts = await Promise.all([...inForce.values()].map((rule) => stopsExample(rule, { run: command })));
      if (verdicts.some(Boolean)) stopped[end]++;
      else watcher.see({ call: `${time}`, kind: "shell", text: command, cwd, time, outcome: end, exitCode: exit });
    }
    watcher.endTurn();
    for (const { trace, ...finding } of watcher.findings) {
      const occurrences = cached(seen, `${project} ${keyOf(finding)}`, () => []);
      occurrences.push({ ...finding, id: trace.call, time: trace.time, source: session });
      const isDue = occurrences.length >= DEFAULTS.thresholds.R && occurrences[0]?.source !== session;
      const proposal = isDue && (await fromEvidence({ occurrences, votes: [] }));
      if (proposal && proposal.response !== "warn") inForce.set(keyOf(finding), constraintOf(proposal, "learned"));
    }
  }
  const learned = [...rules.values()].reduce((sum, { size }) => sum + size, 0);
  return {
    measure: `Replay of ${count(sessions.size)} mini-swe-agent sessions: failing repeats stopped, and good commands stopped`,
    ours: `${stopped.failed} repeats, ${stopped.ok} good`,
    note: `Rules learned: ${learned}. These records have exit statuses, but no output.`,
  };
}

/** Copies with ids of their own, so that each is new work. */
function streaming(sandbox: Sandbox, data: Data): Row[] {
  const names = readdirSync(sessionsOf(data));
  const all = names.map((name) => readFileSync(join(sessionsOf(data), name), "latin1")).join("");
  const folder = join(sandbox.root, "sessions");
  const report = put(
    join(folder, "peak.cjs"),
    'process.on("exit", () => console.log(process.resourceUsage().maxRSS));',
  );
  const copies = Math.ceil(GIGABYTE / all.length);
  for (let copy = 0; copy < copies; copy++)
    writeFileSync(join(folder, `${copy}.jsonl`), all.replace(/toolu_|"sessionId":"/g, `$&${copy}x`), "latin1");
  const [node, ...args] = constraints("learn", folder);
  const started = performance.now();
  // On Linux a process starts with the peak of the one that forked it, so a small shell stands between.
  const output = run(sandbox, ["sh", "-c", '"$@"; exit $?', "sh", node, "--require", report, ...args]);
  const speed = (copies * all.length) / 1000 / (performance.now() - started);
  const peak = Number(output.trim().split("\n").at(-1)) / 1024;
  return [
    {
      measure: "`learn` on 1 GB of transcripts",
      ours: `${speed.toFixed(0)} MB/s`,
      target: "≥ 50 MB/s",
      met: speed >= 50,
    },
    { measure: "`learn` on 1 GB: peak memory", ours: `${peak.toFixed(0)} MB`, target: "< 200 MB", met: peak < 200 },
  ];
}

/** Nothing is added before a tool call, so this is the hook after one, against the same hook with detection off. */
function live(sandbox: Sandbox, { real }: Data): Promise<Row> {
  const hook: Argv = ["bash", "-c", install(sandbox, [])];
  const plain = join(sandbox.root, "plain");
  put(join(plain, ".claude/failure-memory.yaml"), "detection: { auto_detect: false }");
  put(join(plain, ".claude/constraint-engine.yaml"), "");
  const inputs = (real as Recorded[]).slice(0, 220).map(({ command, session, outcome }) => {
    const end =
      outcome === "ok"
        ? { hook_event_name: "PostToolUse" }
        : { hook_event_name: "PostToolUseFailure", error: "Exit code 1" };
    return JSON.stringify({ ...JSON.parse(payload(sandbox, bash(command), session)), ...end, duration_ms: 5 });
  });
  return withDaemon(sandbox, () => {
    const subjects = {
      on: ["env", `CLAUDE_PROJECT_DIR=${sandbox.project}`, ...hook] satisfies Argv,
      off: ["env", `CLAUDE_PROJECT_DIR=${plain}`, ...hook] satisfies Argv,
    };
    const { on, off } = timeInterleaved(sandbox, subjects, inputs, 20);
    return {
      measure: "Whole hook after a tool call, with live detection",
      ours: duration(on.median),
      ratio: `${(on.median / off.median).toFixed(2)}× without it`,
    };
  });
}
