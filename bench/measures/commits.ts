import { join } from "node:path";
import type { CallStep } from "../../src/core/transcript.ts";
import { constraintOf } from "../../src/features/drafting/proposal.ts";
import { Replay } from "../../src/features/drafting/testing/replay.ts";
import { environmentOf } from "../../src/project/environment.ts";
import { Project } from "../../src/project/project.ts";
import { Runtime } from "../../src/project/runtime.ts";
import { findTranscripts, readSteps } from "../../src/project/transcripts.ts";
import { count, type Row, share } from "../row.ts";
import { createCheckout } from "../setup/checkout.ts";
import type { Data } from "../setup/data.ts";
import { inSandbox, type Sandbox } from "../setup/sandbox.ts";

const PERCENT = 25;
/** What `add "Always run tests before committing"` drafts from this team's tasks. */
const RULE = {
  statement: "Always run tests before commit",
  advice: "Run the tests, then retry.",
  examples: { stop: [], pass: [] },
  when: [{ run: ["git commit"] }],
  require: {
    ran: [
      {
        any: ["mise run test", "mise run test:ci", "go test ./...", "go test -tags=integration -race ./..."],
        watch: ["**", "!*.{md,mdx,rst,txt,adoc}", "!docs/"],
      },
    ],
  },
};

// A rough reading of the same sessions that shares no code with the gate, to check it against.
const RUNS_TESTS = /\b(mise run|go) test\b/;
const FAILED = /^(--- )?FAIL|ERROR task failed/m;

type TestState = "unchanged" | "untested" | "failing" | "tested";

function stateAfter({ action, outcome, output = "" }: CallStep, state: TestState): TestState {
  if (outcome === "rejected" || outcome === "blocked") return state;
  if (action.kind === "edit" || action.kind === "write")
    return outcome === "ok" && action.path.endsWith(".go") ? "untested" : state;
  if (action.kind !== "shell" || !RUNS_TESTS.test(action.command.split("git commit")[0] ?? "")) return state;
  return FAILED.test(output) ? "failing" : "tested";
}

interface Commit {
  verdict: "stop" | "pass" | "unknown";
  state: TestState;
  text: string;
}

async function commitsIn(project: Project, file: string): Promise<Commit[]> {
  const replay = new Replay(project, [constraintOf(RULE, "tests")]);
  const commits: Commit[] = [];
  let state: TestState = "unchanged";
  let before = { fired: 0, relevant: 0, unknown: 0 };
  for await (const steps of readSteps(file))
    for (const step of steps) {
      await replay.take([step]);
      const [result] = await replay.end();
      if (step.kind !== "call" || !result) continue;
      state = stateAfter(step, state);
      const now = { ...result, unknown: result.unknown.reduce((sum, each) => sum + each.count, 0) };
      const verdict = now.fired > before.fired ? "stop" : now.unknown > before.unknown ? "unknown" : "pass";
      const why = verdict === "stop" ? result.hits[0]?.lack : "";
      if (verdict !== "pass" || now.relevant > before.relevant)
        commits.push({ verdict, state, text: `${step.session.slice(0, 8)} ${step.id} ${state}, ${verdict} ${why}` });
      before = now;
    }
  return commits;
}

async function replayed(sandbox: Sandbox, { folder }: Data): Promise<Row[]> {
  createCheckout(sandbox);
  const runtime = new Runtime(join(sandbox.root, "state"));
  const project = await Project.open({
    runtime,
    environment: environmentOf(sandbox.env, sandbox.project),
    listeners: [],
  });
  const commits: Commit[] = [];
  for (const file of await findTranscripts(project, [join(folder, "data/transcripts/one-project")]))
    commits.push(...(await commitsIn(project, file)));
  runtime.close();
  const having = (wanted: Commit["verdict"]) => commits.filter(({ verdict }) => verdict === wanted);
  const risky = commits.filter(({ state }) => state === "untested" || state === "failing");
  const missed = risky.filter(({ verdict }) => verdict !== "stop");
  return [
    {
      measure: `"Tests before commit" on ${count(commits.length)} real commits: stopped`,
      ours: share(having("stop").length, commits.length),
      target: `≤ ${PERCENT}%`,
      met: 100 * having("stop").length <= PERCENT * commits.length,
      note: `A piped run's result is read from its output. The transcripts leave ${having("unknown").length} more undecided.`,
      misses: having("stop").flatMap((commit) => (risky.includes(commit) ? [] : commit.text)),
    },
    {
      measure: `Of the ${risky.length} that followed no test of their code, or a failing one: stopped`,
      ours: share(risky.length - missed.length, risky.length),
      target: "all",
      met: missed.length === 0,
      misses: missed.map(({ text }) => text),
    },
  ];
}

export function commits(data: Data): Promise<Row[]> {
  return inSandbox((sandbox) => replayed(sandbox, data));
}
