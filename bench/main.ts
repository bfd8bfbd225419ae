import { setImmediate } from "node:timers/promises";
import { parseArgs } from "node:util";
import { audit } from "./measures/audit.ts";
import { batch } from "./measures/batch.ts";
import { changes } from "./measures/changes.ts";
import { commits } from "./measures/commits.ts";
import { crowd } from "./measures/crowd.ts";
import { dashboard } from "./measures/dashboard.ts";
import { drafting } from "./measures/drafting.ts";
import { gate } from "./measures/gate.ts";
import { harmless } from "./measures/harmless.ts";
import { hook, hookWithManyRules, hookWithoutDaemon } from "./measures/hook.ts";
import { beforeAndAfter, ruleGrowth } from "./measures/hook-pairs.ts";
import { hosts } from "./measures/hosts.ts";
import { integrity } from "./measures/integrity.ts";
import { invariants } from "./measures/invariants.ts";
import { judge } from "./measures/judge.ts";
import { learning } from "./measures/learning.ts";
import { memory } from "./measures/memory.ts";
import { monitor } from "./measures/monitor.ts";
import { mustBlock } from "./measures/must-block.ts";
import { plugins } from "./measures/plugins.ts";
import { powershell } from "./measures/powershell.ts";
import { real } from "./measures/real.ts";
import { remembering } from "./measures/remembering.ts";
import { scale } from "./measures/scale.ts";
import { serving } from "./measures/serving.ts";
import { sweep } from "./measures/sweep.ts";
import { syntax } from "./measures/syntax.ts";
import { tasks } from "./measures/tasks.ts";
import { team } from "./measures/team.ts";
import { write } from "./measures/write.ts";
import { formatMisses, formatTable } from "./report.ts";
import type { Measure, Row } from "./row.ts";
import { type Data, loadData } from "./setup/data.ts";
import { requireBuild } from "./setup/sandbox.ts";

const MEASURES: Record<string, Measure> = {
  hook,
  "hook-1000": hookWithManyRules,
  "before-and-after": beforeAndAfter,
  "rule-growth": ruleGrowth,
  hosts,
  plugins,
  write,
  syntax,
  tasks,
  powershell,
  changes,
  "no-daemon": hookWithoutDaemon,
  gate,
  commits,
  scale,
  monitor,
  judge,
  batch,
  memory,
  "must-block": mustBlock,
  harmless,
  integrity,
  real,
  crowd,
  sweep,
  audit,
  drafting,
  learning,
  remembering,
  invariants,
  dashboard,
  serving,
  team,
};

const USAGE = `Usage: npm run bench -- [FOLDER] [--only NAME,NAME] [--misses]

  FOLDER    holds data/commands/real.jsonl and data/commands/labelled.jsonl;
            without it, only the measures that need no outside data run
  --only    any of: ${Object.keys(MEASURES).join(", ")}
  --misses  also list the commands that the accuracy rows got wrong`;

interface Plan {
  data: Data;
  measures: [string, Measure][];
  listMisses: boolean;
}

function readPlan(): Plan {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: "string" }, misses: { type: "boolean", default: false } },
  });
  const [folder, ...extra] = positionals;
  if (extra.length > 0) throw new Error(`Expected one folder, but also got: ${extra.join(" ")}`);
  // A measure that needs the data takes it as its parameter.
  const canRun = (name: string) => folder !== undefined || MEASURES[name]?.length === 0;
  const names = values.only?.split(",") ?? Object.keys(MEASURES).filter(canRun);
  const unknown = names.find((name) => !Object.hasOwn(MEASURES, name));
  if (unknown !== undefined) throw new Error(`There is no measure called "${unknown}".`);
  const lacking = names.find((name) => !canRun(name));
  if (lacking !== undefined)
    throw new Error(`"${lacking}" needs the folder of benchmark data, which isn't part of this repository.`);
  const data = folder === undefined ? { folder: "", real: [], labelled: [] } : loadData(folder);
  requireBuild();
  const measures = Object.entries(MEASURES).filter(([name]) => names.includes(name));
  return { data, measures, listMisses: values.misses };
}

async function carryOut({ data, measures, listMisses }: Plan): Promise<void> {
  const rows: Row[] = [];
  for (const [name, measure] of measures) {
    const start = performance.now();
    process.stderr.write(`${name}... `);
    try {
      rows.push(...(await measure(data)));
      console.error(`${((performance.now() - start) / 1000).toFixed(0)} s`);
    } catch (error) {
      console.error(`failed: ${messageOf(error)}`);
      rows.push({ measure: name, ours: "not measured", met: false });
      process.exitCode = 1;
    }
    // Most measures block, so a pending Ctrl-C needs this turn of the event loop.
    await setImmediate();
  }
  console.log(formatTable(rows));
  if (listMisses) console.log(formatMisses(rows));
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// Death by signal would skip the exit listeners that stop the daemon and remove the scratch folder.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

try {
  await carryOut(readPlan());
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exitCode = 2;
}
