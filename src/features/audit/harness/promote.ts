import { InputError } from "../../../core/errors.ts";
import { type Constraint, tierOf } from "../../../core/rule/constraint.ts";
import { slugOf, TIERS, type Tier } from "../../../core/rule/harness.ts";
import { runTool, type ToolRun } from "../../../facts/tool.ts";
import { shortPath } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import { isTrusted } from "../../../project/trust.ts";
import { toolOf } from "../../../rules/harness/tool.ts";
import { setFields } from "../../../rules/harness/write.ts";
import { DEFAULTS } from "../audit.ts";
import { endingOf, hidesFailure, tailOf } from "../tool-output.ts";
import { STAND_INS, toolField, trustTyped } from "./add.ts";
import { editHarness } from "./file.ts";
import { type Sample, samplePath, withFile } from "./sample.ts";

export interface PromoteOptions {
  /** Defaults to deterministic with a tool, and otherwise to the next tier. */
  to?: Tier;
  tool?: string;
  /** The tool must fail while this file exists. */
  sample?: Sample;
  /** Accepts a tool that fails on the project as it is. */
  allowFailing?: boolean;
  /** Runs the Tool that the file already names, without `constraints trust`. */
  trust?: boolean;
}

export interface Promotion {
  id: string;
  from: Tier;
  to: Tier;
  file: string;
  promoted: boolean;
  /** What was tried, in order. Unless it is promoted, the last says why not. */
  steps: string[];
  output?: string;
}

type Tool = { field?: string; commands: string[] };

function writtenTool({ declared }: Constraint): ReturnType<typeof toolOf> {
  return toolOf(Object.entries(declared?.fields ?? {}).find(([name]) => /^tool$/i.test(name))?.[1] ?? "");
}

function targetOf(constraint: Constraint, { to, tool, sample }: PromoteOptions): Tier {
  const { id, declared } = constraint;
  const from = tierOf(constraint);
  const target = to ?? (tool || sample || from !== "unverified" ? "deterministic" : "agent");
  if (target !== "deterministic" && (tool || sample)) throw new InputError("Only the deterministic tier runs a tool.");
  const getsItsTool = target === "deterministic" && declared?.not_runnable;
  if (TIERS.indexOf(target) <= TIERS.indexOf(from) && !getsItsTool)
    throw new InputError(`${id} is already ${from}. Promotion goes ${TIERS.join(" → ")}.`);
  return target;
}

async function toolFor(project: Project, constraint: Constraint, { tool, trust }: PromoteOptions): Promise<Tool> {
  if (tool) return toolField(tool);
  const written = writtenTool(constraint);
  if (written.kind !== "commands")
    throw new InputError(`${constraint.id} needs a tool to be deterministic. Add: --tool "COMMAND"`);
  for (const text of written.commands)
    if (!(await isTrusted(project, constraint, { kind: "passes", text }, trust)))
      throw new InputError(`HARNESS.md names \`${written.commands.join("`, `")}\`. If that may run, add --trust.`);
  return written;
}

/** The first run that fails, or else the last. */
async function tryTool(project: Project, [command = "", ...more]: string[]): Promise<ToolRun> {
  const run = await runTool(command, project.root, project.runtime.variables, DEFAULTS.timeout * 1000);
  return run.status === 0 && more.length > 0 ? tryTool(project, more) : run;
}

/** Exit codes 126 and 127 mean that the shell couldn't start the tool. */
const objects = ({ status }: ToolRun) => status !== undefined && ![0, 126, 127].includes(status);

async function prove(
  project: Project,
  commands: string[],
  { sample, allowFailing }: PromoteOptions,
): Promise<Pick<Promotion, "promoted" | "steps" | "output">> {
  const path = sample && samplePath(project, sample);
  const steps: string[] = [];
  const end = (promoted: boolean, step: string, run?: ToolRun) => ({
    promoted,
    steps: [...steps, step],
    output: run && tailOf(run),
  });
  const run = await tryTool(project, commands);
  if (hidesFailure(run))
    return end(false, "The tool reports a failure but exits with 0, so it could never fail an audit.", run);
  if (objects(run)) {
    const fails = `The tool fails on the project as it is (${endingOf(run)}).`;
    if (sample) return end(false, `${fails} A sample proves nothing until it passes.`, run);
    return end(allowFailing === true, allowFailing ? fails : `${fails} Fix that, or add --allow-failing.`, run);
  }
  if (run.status !== 0) return end(false, `The tool couldn't be run: ${endingOf(run)}.`, run);
  const passes = "The tool passes on the project as it is.";
  if (!sample || !path) return end(true, passes);
  steps.push(passes);
  const broken = await withFile(path, sample.content, () => tryTool(project, commands));
  return objects(broken)
    ? end(true, `It fails on the sample ${sample.path} (${endingOf(broken)}).`)
    : end(false, `It doesn't catch the sample ${sample.path} (${endingOf(broken)}).`, broken);
}

/** Moves a rule of HARNESS.md up a tier. `typed` is its id or its heading. */
export async function promote(project: Project, typed: string, options: PromoteOptions): Promise<Promotion> {
  const constraint =
    project.rules.own.constraints.find(({ id, declared }) => declared && id === slugOf(typed)) ??
    project.rules.find(typed);
  const { id, declared } = constraint;
  if (!declared)
    throw new InputError(
      `${id} isn't in HARNESS.md. Its tier follows from its own "when" and "require": see constraints show ${id}`,
    );
  const [from, to] = [tierOf(constraint), targetOf(constraint, options)];
  const tool: Tool =
    to === "deterministic"
      ? await toolFor(project, constraint, options)
      : { field: writtenTool(constraint).kind === "none" ? STAND_INS.agent : undefined, commands: [] };
  const proof = to === "deterministic" ? await prove(project, tool.commands, options) : { promoted: true, steps: [] };
  const result = { id, from, to, file: shortPath(project, constraint.file), ...proof };
  if (!proof.promoted) return result;
  // A rule that only lacked a command keeps its Enforcement, which may name a judge too.
  const fields = { ...(from !== to && { Enforcement: to }), ...(tool.field && { Tool: tool.field }) };
  await editHarness(project, constraint.file, { id, what: `promoted ${from} → ${to}` }, (text) =>
    setFields(text, id, fields),
  );
  await trustTyped(project, id, tool.commands);
  return result;
}
