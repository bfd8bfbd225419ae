import type { Facts } from "../../core/facts.ts";
import { cached } from "../../core/memo.ts";
import { type RunningTask, taskChain } from "../../core/task.ts";
import type { Call } from "../call.ts";
import { LIMITS, PastLimit, tooLarge } from "../limits.ts";
import type { Line } from "../line.ts";
import { type TaskFiles, TaskPlan, type TaskStep } from "./plan.ts";

const normalised = (text: string | undefined) => text?.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");

function workingFiles({ disk, facts }: Line): TaskFiles {
  return {
    text(path) {
      const text = disk.reader(path, LIMITS.script)();
      if (text === undefined && !disk.entry(path) && facts.start?.(path)) throw new PastLimit(tooLarge(path));
      return normalised(text);
    },
    kind: (path) => disk.kind(path),
    names: (folder) => disk.names(folder),
    parse: (format, text) => facts.parseData?.(format, text),
  };
}

/** Git can't tell who wrote a file that it ignores or that lies outside a checkout, so the agent isn't blamed for it. */
function committedText(facts: Facts, path: string): string | undefined {
  const root = facts.checkout(path);
  if (root === undefined || facts.committed(path)) return facts.text(path, LIMITS.script);
  const isIgnored = facts.repository?.ignored(root, [path]).has(path);
  return isIgnored ? facts.text(path, LIMITS.script) : facts.repository?.text(root, facts.real(path), "commit");
}

function planWith(files: TaskFiles, planner: (plan: TaskPlan) => void): TaskPlan {
  const plan = new TaskPlan(files);
  try {
    planner(plan);
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
    plan.pastLimit = error.message;
  }
  return plan;
}

/** Whether this analysis looks inside tasks. One that doesn't notes that there is a task to look into. */
export function entersTasks({ line, scope }: Call): boolean {
  if (scope.remote) return false;
  line.hasTasks = true;
  return line.entersTasks;
}

/** Analyses commands as part of a task. */
export function inTask<Result>(
  { line, effect }: Call,
  own: Omit<RunningTask, "parent" | "command">,
  run: () => Result,
): Result | undefined {
  const parent = line.task;
  const task = { ...own, parent, command: effect.source };
  const isSame = (each: RunningTask) =>
    each.file === task.file && each.command === task.command && each.names.at(-1) === task.names.at(-1);
  if (taskChain(parent).some(isSame)) return void line.giveUp("program", effect.source, "the task calls itself");
  line.task = task;
  try {
    return run();
  } finally {
    line.task = parent;
  }
}

const keyOf = ({ names, file, cwd, script, env }: TaskStep) => JSON.stringify([names.at(-1), file, cwd, script, env]);

/** Follows the tasks that `planner` finds for a call in the folder `cwd`. True if it found any. */
export function runTasks(call: Call, planner: (plan: TaskPlan, cwd: string) => void): boolean {
  const { line, scope } = call;
  const { cwd } = scope;
  if (cwd === undefined || !entersTasks(call)) return false;
  const files = workingFiles(line);
  const { steps, unresolved, pastLimit, generated } = planWith(files, (plan) => planner(plan, cwd));
  if (pastLimit) line.giveUp(generated.size > 0 ? "program" : "limit", call.effect.source, pastLimit);
  for (const cause of new Set(unresolved)) line.giveUp("program", call.effect.source, cause);
  // Each step is compared, not its file: adding a dependency to package.json changes none of its scripts.
  const earlier = new Map<string, Set<string>>();
  const committedSteps = () => {
    const text = (path: string) => normalised(committedText(line.facts, path));
    return new Set(planWith({ ...files, text }, (plan) => planner(plan, cwd)).steps.map(keyOf));
  };
  let isShortened = false;
  for (const step of steps) {
    const { names, file, script, env, args = [] } = step;
    // In a long build, what a generator wrote for each file is left out. The targets that were typed are still followed.
    const isGenerated = generated.has(file) && line.steps > LIMITS.skimSteps && (names.length > 1 || line.task);
    if (isGenerated || line.skim?.isRepeatedStep(step.template ?? JSON.stringify([script, args]), line.steps)) {
      isShortened = true;
      continue;
    }
    const isCommitted = () => cached(earlier, cwd, committedSteps).has(keyOf(step));
    const changes = { cwd: step.cwd, env: { ...scope.env, ...env }, parameters: ["sh", ...args] };
    if (!inTask(call, { names, file, isCommitted }, () => call.shell(script, changes))) break;
  }
  if (isShortened) line.giveUp("program", call.effect.source, "repeated steps were left out");
  return steps.length > 0;
}
