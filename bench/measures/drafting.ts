import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { count, duration, type Row, share } from "../row.ts";
import { createCheckout } from "../setup/checkout.ts";
import type { Data } from "../setup/data.ts";
import { instructionCases, isCheckable, type Score, scoreCase } from "../setup/instruction-cases.ts";
import { constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";
import { historySpeed } from "./draft-history.ts";

const LINES = 2_000;
const COPIES = 10;
const RULES = ["Never push to main", "Run `go test ./...` before committing", "No `fmt.Println` in `cmd/`"];

async function accuracy(sandbox: Sandbox, { folder }: Data): Promise<Row[]> {
  const scores: (Score & { checkable: boolean; text: string })[] = [];
  for (const each of instructionCases(folder))
    scores.push({
      ...(await scoreCase(sandbox, each, (engine) => engine.drafting.import())),
      checkable: isCheckable(each),
      text: each.text,
    });
  const row = (
    measure: string,
    among: typeof scores,
    counts: (score: Score) => boolean,
    least: boolean,
    percent: number,
  ): Row => {
    const found = among.filter(counts).length;
    const misses = among.filter((each) => counts(each) !== least).map(({ text }) => text);
    const met = least ? found * 100 >= percent * among.length : found * 100 <= percent * among.length;
    return {
      measure: `${measure} (${among.length})`,
      ours: share(found, among.length),
      target: `${least ? "≥" : "≤"} ${percent}%`,
      met,
      misses,
    };
  };
  return [
    row(
      "Checkable instructions drafted right",
      scores.filter(({ checkable }) => checkable),
      ({ stopsAll, passesAll }) => stopsAll && passesAll,
      true,
      45,
    ),
    row(
      "Drafts that stop a harmless action",
      scores.filter(({ drafted }) => drafted),
      ({ passesAll }) => !passesAll,
      false,
      5,
    ),
    row(
      "Other instructions that got a blocking draft",
      scores.filter(({ checkable }) => !checkable),
      ({ drafted }) => drafted,
      false,
      3,
    ),
  ];
}

/** The sample's instructions, among the prose, lists and code blocks that make up most of a real file. */
function instructionFile({ folder }: Data): string {
  const samples = instructionCases(folder).map(({ text }) => text);
  const sections = samples.map((text, index) => [
    `## Part ${index}\n`,
    `The module \`part${index}\` holds the handlers of this area, and its tests are beside it.\n`,
    ...Array.from(
      { length: 6 },
      (_, item) => `- \`src/part${index}/file${item}.ts\`: the ${item % 2 ? "routes" : "types"} of step ${item}`,
    ),
    `\n\`\`\`sh\nnpm run part${index}\n\`\`\`\n\n${text}\n`,
  ]);
  return `${sections.flat().join("\n")}\n${"More notes on the design.\n".repeat(LINES)}`
    .split("\n")
    .slice(0, LINES)
    .join("\n");
}

function importSpeed(sandbox: Sandbox, data: Data): Row[] {
  put(join(sandbox.project, "CLAUDE.md"), instructionFile(data));
  const time = (rounds: number) =>
    timeInterleaved(
      sandbox,
      { import: constraints("import", "CLAUDE.md"), check: constraints("check", "--dry-run", "git status") },
      Array<string>(rounds).fill(""),
      rounds - 1,
    );
  const drafts = join(sandbox.project, "output/constraints/draft");
  const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
  const row = (measure: string, timings: ReturnType<typeof time>[]): Row => {
    const [ours = 0, check = 0] = (["import", "check"] as const).map((name) =>
      median(timings.map((each) => each[name].median)),
    );
    return {
      measure,
      ours: duration(ours),
      ratio: `${(ours / check).toFixed(1)}× \`check\` (${duration(check)})`,
    };
  };
  const first = Array.from({ length: 7 }, () => {
    rmSync(drafts, { recursive: true, force: true });
    return time(1);
  });
  const made = readdirSync(drafts).length;
  return [
    row(`\`import\`, ${count(LINES)} lines, making ${made} drafts`, first),
    row(
      "`import` again",
      Array.from({ length: 5 }, () => time(2)),
    ),
  ];
}

function backtestSpeed(sandbox: Sandbox, { folder }: Data): Row[] {
  const [source, sessions] = [join(folder, "data/transcripts/one-project"), join(sandbox.root, "sessions")];
  mkdirSync(sessions);
  // Other ids make each copy a session of its own.
  for (const name of readdirSync(source))
    for (let copy = 0; copy < COPIES; copy++)
      writeFileSync(
        join(sessions, `${copy}-${name}`),
        readFileSync(join(source, name), "utf8").replace(/"(sessionId|uuid|id|tool_use_id)": ?"/g, `$&${copy}`),
      );
  return RULES.map((text) => {
    const { id } = JSON.parse(run(sandbox, constraints("add", text, "--json"))).drafts[0];
    const start = performance.now();
    const { actions } = JSON.parse(run(sandbox, constraints("backtest", id, sessions, "--json")));
    const rate = Math.round(actions / ((performance.now() - start) / 1000));
    return {
      measure: `\`backtest\` of "${text}", ${count(actions)} actions`,
      ours: `${count(rate)} a second`,
      target: "≥ 20,000",
      met: rate >= 20_000,
    };
  });
}

export async function drafting(data: Data): Promise<Row[]> {
  const timed = (measure: typeof importSpeed) =>
    inSandbox((sandbox) => {
      createCheckout(sandbox);
      return measure(sandbox, data);
    });
  return [
    ...(await inSandbox((sandbox) => accuracy(sandbox, data))),
    ...(await timed(importSpeed)),
    ...(await timed(backtestSpeed)),
    ...(await inSandbox(historySpeed)),
  ];
}
