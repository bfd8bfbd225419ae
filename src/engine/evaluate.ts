import type { Action, Caller } from "../core/action.ts";
import { mayConcern } from "../core/candidates.ts";
import { atLeast, type Constraint, inForce, type Severity } from "../core/constraint.ts";
import type { Context } from "../core/context.ts";
import { type Decision, decide, judge } from "../core/decide.ts";
import { doubtAbout, unevaluated } from "../core/doubts.ts";
import type { Analysis } from "../core/effect.ts";
import { messageOf } from "../core/errors.ts";
import type { Facts } from "../core/facts.ts";
import { nativeSearch } from "../core/regex.ts";
import type { Violation } from "../core/violation.ts";
import { effectsOf } from "./effects.ts";
import { elapsed, OutOfTime, settle } from "./time-limit.ts";
import type { Jurisdiction } from "./workspace.ts";

/** In milliseconds. */
const TIME = {
  /** The longest that one caller may hold up the daemon. Past it, the call is handed back to its own process. */
  shared: 30,
  /** After this, other callers get a turn. */
  slice: 4,
  /** For one rule, before its regexes are tried with the linear engine. */
  rule: 150,
  /** For that second try, and for understanding a command. */
  patient: 1_000,
  /** For the whole decision. The host's own timeout is 30 seconds. */
  deadline: 10_000,
};

export interface Setting {
  facts: Facts;
  governing(effects: Analysis["effects"]): Promise<Jurisdiction[]>;
  /** Throw OutOfTime rather than keep other callers waiting. */
  shared?: boolean;
  /** The lowest severity that is checked. */
  severity?: Severity;
}

export interface Evaluation {
  decision: Decision;
  analysis: Analysis;
}

interface Case {
  constraint: Constraint;
  context: Context;
}

/** Limits on time grow with the text to be searched: one more for each half megabyte. */
function scaleOf(action: Action): number {
  return 1 + (action.kind === "write" ? action.content.length / 500_000 : 0);
}

async function understand(
  action: Action,
  caller: Caller,
  { facts, shared }: Setting,
  deadline: number,
): Promise<Analysis> {
  try {
    return await settle(() => effectsOf(action, caller, facts), shared ? TIME.shared : TIME.patient, deadline);
  } catch (error) {
    if (shared || !(error instanceof OutOfTime)) throw error;
    return {
      effects: [],
      unresolved: [{ kind: "limit", source: "", cause: "the command takes too long to understand" }],
    };
  }
}

async function judgePatiently(
  { constraint, context }: Case,
  { effects }: Analysis,
  milliseconds: number,
  deadline: number,
) {
  const { linearSearch } = await import("./linear-search.ts");
  const linear = { ...context, search: linearSearch };
  return settle(() => judge(constraint, effects, linear), milliseconds, deadline).catch((error) =>
    unevaluated(
      constraint,
      error instanceof OutOfTime ? "it took too long; a regex in it may need simplifying" : messageOf(error),
    ),
  );
}

async function judgeAll(
  cases: Case[],
  analysis: Analysis,
  shared: boolean,
  scale: number,
  deadline: number,
): Promise<Violation[]> {
  const found: (Violation | undefined)[] = [];
  const slice = () => {
    const end = elapsed() + TIME.slice;
    for (let next = cases[found.length]; next; next = cases[found.length]) {
      found.push(judge(next.constraint, analysis.effects, next.context));
      if (elapsed() > end) return;
    }
  };
  while (found.length < cases.length) {
    try {
      await settle(slice, shared ? TIME.shared : TIME.rule * scale, deadline);
      if (shared && found.length < cases.length) await new Promise(setImmediate);
    } catch (error) {
      if (shared) throw error;
      const slow = cases[found.length];
      if (slow) found.push(await judgePatiently(slow, analysis, TIME.patient * scale, deadline));
    }
  }
  return found.filter((violation) => violation !== undefined);
}

/** The one path from an action to its verdict: hooks, `check` and examples all take it. */
export async function evaluate(action: Action, caller: Caller, setting: Setting): Promise<Evaluation> {
  const { facts, severity = "minor", shared = false } = setting;
  const deadline = elapsed() + TIME.deadline;
  const analysis = await understand(action, caller, setting, deadline);
  const concerns = mayConcern(analysis.effects);
  const checked: Constraint[] = [];
  const cases: Case[] = [];
  for (const { constraints, territory } of await setting.governing(analysis.effects)) {
    const context: Context = { facts, territory, search: nativeSearch, agent: caller.agent };
    for (const constraint of constraints) {
      if (!inForce(constraint) || constraint.when.length === 0 || !atLeast(constraint.severity, severity)) continue;
      checked.push(constraint);
      if (concerns(constraint)) cases.push({ constraint, context });
    }
  }
  const violations = await judgeAll(cases, analysis, shared, scaleOf(action), deadline);
  const doubts = analysis.unresolved.flatMap((part) => doubtAbout(part, checked) ?? []);
  return { decision: decide([...violations, ...doubts], checked.length), analysis };
}
