import type { Action, Caller } from "../core/action.ts";
import { mayConcern } from "../core/candidates.ts";
import type { Checks } from "../core/checks.ts";
import { atLeast, type Constraint, inForce, type Severity } from "../core/constraint.ts";
import type { Context } from "../core/context.ts";
import { doubtAbout, unevaluated } from "../core/doubts.ts";
import type { Analysis } from "../core/effect.ts";
import { messageOf } from "../core/errors.ts";
import type { Facts } from "../core/facts.ts";
import type { History } from "../core/history.ts";
import { type Finding, judge } from "../core/judge.ts";
import { needsHistory, type Prospects, proofsOf, prospectsOf, type Requiring } from "../core/prospects.ts";
import { nativeSearch } from "../core/regex.ts";
import type { Violation } from "../core/violation.ts";
import { attempt } from "../facts/disk.ts";
import { effectsOf } from "./effects.ts";
import type { Jurisdiction } from "./jurisdictions.ts";
import { elapsed, OutOfTime, settle } from "./time-limit.ts";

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
  deadline: 25_000,
};

export interface Setting {
  facts: Facts;
  history: History;
  checks: Checks;
  /** Milliseconds for the whole decision, where no host is waiting for it. */
  patience?: number;
  /** Like a fact, it may throw Pending. */
  governing(effects: Analysis["effects"]): Jurisdiction[];
  /** Throw OutOfTime rather than keep other callers waiting. */
  shared?: boolean;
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
  prospects?: Prospects;
}

interface Case {
  constraint: Constraint;
  context: Context;
}

/** Cases that are judged one after another, and what has been found so far. */
interface Batch {
  cases: Case[];
  found: (Finding | undefined)[];
}

/** An action's effects, and the rules that they may concern. */
interface Docket {
  analysis: Analysis;
  checked: Constraint[];
  batches: [Batch, ...Batch[]];
  requiring: Requiring[];
  foreseen?: { prospects: Prospects | undefined };
}

const TOO_SLOW: Analysis = {
  effects: [],
  unresolved: [{ kind: "limit", source: "", cause: "the command takes too long to understand" }],
};

/** Limits on time grow with the text to be searched: one more for each half megabyte. */
function scaleOf(action: Action): number {
  return 1 + (action.kind === "write" ? action.content.length / 500_000 : 0);
}

async function judgePatiently(
  { constraint, context }: Case,
  milliseconds: number,
  deadline: number,
): Promise<Finding | undefined> {
  const { linearSearch } = await import("./linear-search.ts");
  const linear = { ...context, search: linearSearch };
  return settle(() => judge(constraint, linear), milliseconds, deadline).catch((error) => {
    const cause =
      error instanceof OutOfTime ? "it took too long; a regex in it may need simplifying" : messageOf(error);
    return { constraint, unchecked: cause, violation: unevaluated(constraint, cause) };
  });
}

function judgeUntil(end: number, { cases, found }: Batch): void {
  for (let next = cases[found.length]; next && elapsed() <= end; next = cases[found.length])
    found.push(judge(next.constraint, next.context));
}

async function judgeAll(batch: Batch, shared: boolean, scale: number, deadline: number): Promise<Finding[]> {
  const { cases, found } = batch;
  const slice = () => judgeUntil(elapsed() + TIME.slice, batch);
  while (found.length < cases.length) {
    try {
      await settle(slice, shared ? TIME.shared : TIME.rule * scale, deadline);
      if (shared && found.length < cases.length) await new Promise(setImmediate);
    } catch {
      if (shared) throw new OutOfTime();
      const slow = cases[found.length];
      if (slow) found.push(await judgePatiently(slow, TIME.patient * scale, deadline));
    }
  }
  return found.filter((finding) => finding !== undefined);
}

/** A rule that asks a model is judged beside the others, so that a slow model uses up no other rule's time. */
function apartFromModels(cases: Case[]): Docket["batches"] {
  const asksModel = ({ constraint }: Case) => constraint.require?.judge !== undefined;
  const batchOf = (own: Case[]): Batch => ({ cases: own, found: [] });
  return [batchOf(cases.filter((each) => !asksModel(each))), ...cases.filter(asksModel).map((each) => batchOf([each]))];
}

function docketOf(analysis: Analysis, caller: Caller, setting: Setting): Docket {
  const { facts, history, checks, severity = "minor" } = setting;
  const concerns = mayConcern(analysis.effects);
  const checked: Constraint[] = [];
  const cases: Case[] = [];
  const requiring: Requiring[] = [];
  const required: string[] = [];
  for (const { constraints, territory } of setting.governing(analysis.effects)) {
    const context: Context = {
      analysis,
      facts,
      history,
      checks,
      required,
      territory,
      search: nativeSearch,
      agent: caller.agent,
      worker: setting.worker,
    };
    for (const constraint of constraints) {
      if (!inForce(constraint) || constraint.when.length === 0 || !atLeast(constraint.severity, severity)) continue;
      checked.push(constraint);
      if (concerns(constraint)) cases.push({ constraint, context });
      if (!needsHistory(constraint.require)) continue;
      if (concerns(proofsOf(constraint.require))) requiring.push({ require: constraint.require, context });
      for (const { any } of constraint.require.ran ?? []) required.push(...any);
    }
  }
  return { analysis, checked, batches: apartFromModels(cases), requiring };
}

async function understand(action: Action, caller: Caller, setting: Setting, deadline: number): Promise<Docket> {
  const { facts, shared } = setting;
  let analysis: Analysis | undefined;
  const step = () => {
    const end = elapsed() + TIME.slice;
    analysis ??= effectsOf(action, caller, facts);
    const docket = docketOf(analysis, caller, setting);
    // A time limit costs a thread, and on a busy machine a wait for it. So the daemon judges in the time that is left.
    if (shared)
      attempt(() => {
        judgeUntil(end, docket.batches[0]);
        if (docket.requiring.length > 0 && elapsed() <= end)
          docket.foreseen = { prospects: prospectsOf(docket.requiring, action) };
      });
    return docket;
  };
  try {
    return await settle(step, shared ? TIME.shared : TIME.patient, deadline);
  } catch (error) {
    if (shared || !(error instanceof OutOfTime)) throw error;
    return docketOf(TOO_SLOW, caller, setting);
  }
}

/** The one path from an action to what the rules make of it: hooks, `check` and examples all take it. */
export async function evaluate(action: Action, caller: Caller, setting: Setting): Promise<Evaluation> {
  const { shared = false } = setting;
  const deadline = elapsed() + (setting.patience ?? TIME.deadline);
  const { analysis, checked, batches, requiring, foreseen } = await understand(action, caller, setting, deadline);
  const findings = (
    await Promise.all(batches.map((batch) => judgeAll(batch, shared, scaleOf(action), deadline)))
  ).flat();
  const doubts = analysis.unresolved.flatMap((part) => doubtAbout(part, checked) ?? []);
  const foresee = () =>
    settle(() => prospectsOf(requiring, action), shared ? TIME.shared : TIME.patient, deadline).catch(() => {
      // An action that can't be foreseen proves nothing.
      if (shared) throw new OutOfTime();
      return undefined;
    });
  return {
    analysis,
    findings,
    doubts,
    checked: checked.length,
    prospects: foreseen || requiring.length === 0 ? foreseen?.prospects : await foresee(),
  };
}
