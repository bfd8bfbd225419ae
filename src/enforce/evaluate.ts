import type { Action, Caller } from "../core/action.ts";
import type { Analysis } from "../core/effect.ts";
import { messageOf } from "../core/errors.ts";
import {
  type ExpectedRuns,
  expectedRunsOf,
  needsHistory,
  type PendingRequirement,
  proofsOf,
} from "../core/evidence/expected-runs.ts";
import { type SessionHistory, Unreadable } from "../core/evidence/history.ts";
import { scriptRunsOf } from "../core/evidence/script-commands.ts";
import type { Facts } from "../core/facts.ts";
import { followsTests, TEST_RUNS } from "../core/integrity/test-claims.ts";
import { mayConcern } from "../core/match/candidates.ts";
import type { Area, Checks, MatchContext } from "../core/match/context.ts";
import { nativeSearch } from "../core/match/regex.ts";
import { RuleIndex } from "../core/match/rule-index.ts";
import { memo, memoList, memoText } from "../core/memo.ts";
import { atLeast, type Constraint, inForce, type Severity } from "../core/rule/constraint.ts";
import { doubtAbout, engineFailure, unevaluated } from "../core/verdict/doubts.ts";
import { doubtsInTasks, effectsInTasks } from "../core/verdict/in-tasks.ts";
import { type Finding, judge } from "../core/verdict/judge.ts";
import type { Violation } from "../core/verdict/violation.ts";
import { attempt } from "../facts/disk.ts";
import type { RuleScope } from "../project/scopes.ts";
import { effectsOf } from "./effects.ts";
import { type Schedule, type Scheduler, type StepResult, singleCallerScheduler } from "./scheduler.ts";
import { elapsed } from "./time-limit.ts";

/** In milliseconds. */
const LIMITS = {
  /** Rules are judged in steps of about this length, so that each rule has nearly all of a step's limit. */
  step: 4,
  /** For one rule, before its regexes are tried with the linear engine. */
  rule: 150,
  /** For that second try. */
  slow: 1_000,
  /** A large Makefile takes half a second, and several times that on a busy machine. */
  analysis: 5_000,
};

export interface EvaluationInputs {
  facts: Facts;
  history: SessionHistory;
  checks: Checks;
  /** Milliseconds for the whole decision, where no host is waiting for it. */
  timeLimit?: number;
  /** Like a fact, it may throw Pending. */
  scopesFor(effects: Analysis["effects"]): RuleScope[];
  /** Defaults to that of a process with one caller. */
  scheduler?: Scheduler;
  /** The lowest severity that is checked. */
  severity?: Severity;
  /** The worker whose session this is. Its rules hold for its sub-agents too. */
  worker?: string;
}

export interface Evaluation {
  analysis: Analysis;
  findings: Finding[];
  /** Parts of the action that must be asked about because they can't be understood. */
  doubts: Violation[];
  checked: number;
  expectedRuns?: ExpectedRuns;
}

interface RuleCheck {
  constraint: Constraint;
  context: MatchContext;
}

/** Rules that are judged one after another, and what has been found so far. */
interface Batch {
  cases: RuleCheck[];
  found: (Finding | undefined)[];
}

/** An action's effects, and the rules that they may concern. */
interface EvaluationPlan {
  analysis: Analysis;
  unresolved: Analysis["unresolved"];
  checked: Constraint[];
  batches: [Batch, ...Batch[]];
  requiring: PendingRequirement[];
  /** Set once it is known what the action would prove. */
  predicted?: { expectedRuns: ExpectedRuns | undefined };
}

const TOO_SLOW: Analysis = {
  effects: [],
  unresolved: [{ kind: "limit", source: "", cause: "the command takes too long to understand" }],
};

/** Time limits grow with the text to be searched: they are multiplied by one more for each half megabyte. */
function scaleOf(action: Action): number {
  return 1 + (action.kind === "write" ? action.content.length / 500_000 : 0);
}

type Unfinished = Exclude<StepResult<unknown>, { kind: "done" }>;

function causeOf(result: Unfinished): string {
  if (result.kind === "failed") return messageOf(result.error);
  return result.limit === "step"
    ? "it took too long; the action is very large, or a regex in the rule needs simplifying"
    : "the time for the whole decision ran out";
}

function unchecked(constraint: Constraint, result: Unfinished): Finding {
  const cause = causeOf(result);
  return { constraint, unchecked: cause, violation: unevaluated(constraint, cause) };
}

/** The native regex engine may take exponential time, or overflow its stack, where the linear one doesn't. */
async function judgeAgain(
  { constraint, context }: RuleCheck,
  first: Unfinished,
  schedule: Schedule,
  milliseconds: number,
): Promise<Finding | undefined> {
  if (first.kind === "timeout" && first.limit === "decision") return unchecked(constraint, first);
  const { linearSearch } = await import("./linear-search.ts");
  const linear = { ...context, search: linearSearch };
  const second = await schedule.run(() => judge(constraint, linear), milliseconds);
  return second.kind === "done" ? second.value : unchecked(constraint, first.kind === "failed" ? first : second);
}

function judgeUntil(end: number, { cases, found }: Batch): void {
  for (let next = cases[found.length]; next && elapsed() <= end; next = cases[found.length])
    found.push(judge(next.constraint, next.context));
}

async function judgeAll(batch: Batch, schedule: Schedule, scale: number): Promise<Finding[]> {
  const { cases, found } = batch;
  while (found.length < cases.length) {
    const result = await schedule.run(() => judgeUntil(elapsed() + LIMITS.step, batch), LIMITS.rule * scale);
    const next = cases[found.length];
    if (!next) break;
    if (result.kind === "done") await schedule.pause();
    else found.push(await judgeAgain(next, result, schedule, LIMITS.slow * scale));
  }
  return found.filter((finding) => finding !== undefined);
}

/** A rule that asks a model is judged beside the others, so that a slow model uses up no other rule's time. */
function apartFromModels(cases: RuleCheck[]): EvaluationPlan["batches"] {
  const asksModel = ({ constraint }: RuleCheck) => constraint.require?.judge !== undefined;
  const batchOf = (own: RuleCheck[]): Batch => ({ cases: own, found: [] });
  return [batchOf(cases.filter((each) => !asksModel(each))), ...cases.filter(asksModel).map((each) => batchOf([each]))];
}

/** What is known of a list of rules before any action, for each lowest severity. */
const prepared = memoList((constraints: readonly Constraint[]) =>
  memoText((severity) => {
    const rules = constraints.filter(
      (each) => inForce(each) && each.when.length > 0 && atLeast(each.severity, severity as Severity),
    );
    return {
      rules,
      index: new RuleIndex(rules),
      withRequirements: rules.filter(({ require }) => require?.approval || needsHistory(require)),
    };
  }),
);

const anyFollowsTests = memo((rules: Constraint[]) => rules.some(followsTests));

function planOf(analysis: Analysis, caller: Caller, inputs: EvaluationInputs): EvaluationPlan {
  const { facts, history, checks, severity = "minor" } = inputs;
  const effects = [...analysis.effects, ...effectsInTasks(analysis)];
  const concerns = mayConcern(effects);
  const mayRunTests = caller.session !== undefined && concerns(proofsOf(TEST_RUNS));
  let checked: Constraint[] = [];
  const cases: RuleCheck[] = [];
  const requiring: PendingRequirement[] = [];
  const required: string[] = [];
  const approvalRules: { constraint: Constraint; area: Area }[] = [];
  let testsContext: MatchContext | undefined;
  for (const { constraints, area } of inputs.scopesFor(effects)) {
    const context: MatchContext = {
      analysis,
      facts,
      history,
      checks,
      required,
      approvalRules,
      area,
      search: nativeSearch,
      agent: caller.agent,
      worker: inputs.worker,
    };
    const { rules, index, withRequirements } = prepared(constraints)(severity);
    checked = checked.concat(rules);
    for (const constraint of index.candidates(effects)) cases.push({ constraint, context });
    if (mayRunTests && anyFollowsTests(rules)) testsContext = context;
    for (const constraint of withRequirements) {
      if (constraint.require?.approval) approvalRules.push({ constraint, area });
      if (!needsHistory(constraint.require)) continue;
      if (concerns(proofsOf(constraint.require)) || concerns(scriptRunsOf(constraint.require, context)))
        requiring.push({ when: constraint.when, require: constraint.require, context });
      for (const { any } of constraint.require.ran ?? []) required.push(...any);
    }
  }
  if (testsContext) requiring.push({ when: [], require: TEST_RUNS, context: testsContext, quiet: true });
  const unresolved = [...analysis.unresolved, ...doubtsInTasks(analysis)];
  return { analysis, unresolved, checked, batches: apartFromModels(cases), requiring };
}

/** Does the first of a plan's work. Whatever is thrown here is thrown again in the step that the work belongs to. */
function workAhead(plan: EvaluationPlan, action: Action, end: number): void {
  attempt(() => {
    judgeUntil(end, plan.batches[0]);
    if (plan.requiring.length > 0 && elapsed() <= end)
      plan.predicted = { expectedRuns: expectedRunsOf(plan.requiring, action) };
  });
}

async function makePlan(
  action: Action,
  caller: Caller,
  inputs: EvaluationInputs,
  schedule: Schedule,
): Promise<EvaluationPlan> {
  let analysis: Analysis | undefined;
  const result = await schedule.run(() => {
    const end = elapsed() + schedule.spareMs;
    analysis ??= effectsOf(action, caller, inputs.facts);
    const plan = planOf(analysis, caller, inputs);
    if (elapsed() < end) workAhead(plan, action, end);
    return plan;
  }, LIMITS.analysis);
  if (result.kind === "failed") throw result.error;
  return result.kind === "done" ? result.value : planOf(TOO_SLOW, caller, inputs);
}

/** Judges an action against the rules. Hooks, `check` and examples all use this function. */
export async function evaluate(action: Action, caller: Caller, inputs: EvaluationInputs): Promise<Evaluation> {
  const schedule = (inputs.scheduler ?? singleCallerScheduler())(inputs.timeLimit);
  const { analysis, unresolved, checked, batches, requiring, predicted } = await makePlan(
    action,
    caller,
    inputs,
    schedule,
  );
  const findings = (await Promise.all(batches.map((batch) => judgeAll(batch, schedule, scaleOf(action))))).flat();
  const doubts = unresolved.flatMap((part) => doubtAbout(part, checked) ?? []);
  const evaluation = { analysis, findings, doubts, checked: checked.length };
  if (predicted || requiring.length === 0) return { ...evaluation, expectedRuns: predicted?.expectedRuns };
  // An action whose outcome can't be predicted proves nothing.
  const result = await schedule.run(() => expectedRunsOf(requiring, action), LIMITS.slow);
  if (result.kind === "failed" && !(result.error instanceof Unreadable))
    doubts.push(engineFailure(`internal error: ${messageOf(result.error)}`));
  return { ...evaluation, expectedRuns: result.kind === "done" ? result.value : undefined };
}
