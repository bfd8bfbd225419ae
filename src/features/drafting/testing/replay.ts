import type { Action } from "../../../core/action.ts";
import type { Analysis } from "../../../core/effect.ts";
import { expectedRunsOf, needsHistory } from "../../../core/evidence/expected-runs.ts";
import { Unreadable } from "../../../core/evidence/history.ts";
import { mayConcern } from "../../../core/match/candidates.ts";
import type { Checks } from "../../../core/match/context.ts";
import { basesOf, type MatchContext } from "../../../core/match/context.ts";
import { matchesGlobs } from "../../../core/match/glob.ts";
import { nativeSearch } from "../../../core/match/regex.ts";
import { cached } from "../../../core/memo.ts";
import { OutOfTime } from "../../../core/out-of-time.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import type { CallStep, PromptStep, Step } from "../../../core/transcript.ts";
import { type Finding, judge } from "../../../core/verdict/judge.ts";
import { describeAction } from "../../../enforce/describe.ts";
import { effectsOf } from "../../../enforce/effects.ts";
import { elapsed, runStep } from "../../../enforce/time-limit.ts";
import { ExampleChecks } from "../../../facts/example/checks.ts";
import type { Project } from "../../../project/project.ts";
import { withoutIncidentals } from "../../../project/scopes.ts";
import { syntaxSourcesOf } from "../../../project/trust.ts";
import { prefilterFor } from "./prefilter.ts";
import { ReplayedSession } from "./replayed-session.ts";

export interface Hit {
  time: string;
  session: string;
  action: string;
  observed: string;
  /** Why the rule's requirements weren't met. */
  lack?: string;
  /** How the action really ended. */
  outcome?: CallStep["outcome"];
}

/** What a rule would have done in past sessions. */
export interface Backtest {
  id: string;
  sessions: number;
  actions: number;
  /** The actions that it is about: those that kept it, and those that it fired on. */
  relevant: number;
  fired: number;
  /** Of those, the ones that had succeeded. */
  fired_on_success: number;
  /** The newest that it fired on. */
  hits: Hit[];
  /** What it needed to know and the record doesn't say, with the number of actions. */
  unknown: { what: string; count: number }[];
}

interface Session {
  world: ReplayedSession;
  context: Omit<MatchContext, "analysis">;
  /** A made-up prompt that ends its last turn. */
  end: PromptStep;
}

const MOST_HITS = 20;
/** In milliseconds. One time limit covers many steps, since each limit costs a thread. */
const TIME = { slice: 100, limit: 1_500 };

function unrecorded(what: string): never {
  throw new Unreadable(what);
}

/** Runs rules over the steps of past sessions, through the same matching as the hook. No tool runs, and no model is asked. */
export class Replay {
  private readonly project: Project;
  private readonly results: Map<Constraint, Backtest>;
  private readonly sessions = new Map<string, Session>();
  private readonly checks: Checks;
  private readonly required: string[];
  private readonly rules: Constraint[];
  private readonly matters: (action: Action) => boolean;
  private actions = 0;

  constructor(project: Project, rules: Constraint[]) {
    const empty = { sessions: 0, actions: 0, relevant: 0, fired: 0, fired_on_success: 0 };
    this.project = project;
    this.rules = rules;
    this.matters = prefilterFor(rules);
    this.results = new Map(rules.map((rule) => [rule, { id: rule.id, ...empty, hits: [], unknown: [] }]));
    this.required = rules.flatMap(({ require }) => require?.ran?.flatMap(({ any }) => any) ?? []);
    const refuse = (key: string) => () => unrecorded(`what its "${key}" check would have said`);
    this.checks = Object.assign(new ExampleChecks({}, syntaxSourcesOf(project)), {
      passes: refuse("passes"),
      judge: refuse("judge"),
      invariant: refuse("invariant"),
    });
  }

  async take(steps: readonly Step[]): Promise<void> {
    let next = 0;
    const slice = () => {
      for (const end = elapsed() + TIME.slice; next < steps.length && (next % 64 > 0 || elapsed() < end); next++)
        this.step(steps[next] as Step);
    };
    while (next < steps.length) {
      await runStep(slice, TIME.limit).catch((error) => {
        if (!(error instanceof OutOfTime)) throw error;
        for (const result of this.results.values())
          this.countUnknown(result, "what an action that took too long to judge did");
        next++;
      });
    }
  }

  /** Ends the last turn of each session. */
  async end(): Promise<Backtest[]> {
    await this.take([...this.sessions.values()].map(({ end }) => end));
    return [...this.results.values()].map((result) => ({
      ...result,
      sessions: this.sessions.size,
      actions: this.actions,
      hits: newest(result.hits),
    }));
  }

  private step(step: Step): void {
    const session = cached(this.sessions, step.session, () => this.begin(step));
    const { world, context } = session;
    world.branch = step.branch;
    if (step.kind === "call") {
      if (this.matters(step.action)) this.judge(step.action, step, world, context);
      this.actions++;
    } else {
      if (world.endTurn()) this.judge({ kind: "finish" }, { ...step, time: session.end.time }, world, context);
      if (step.text) this.judge({ kind: "prompt", text: step.text }, step, world, context);
    }
    session.end.time = step.time;
  }

  private begin({ cwd, host, session, time, branch }: Step): Session {
    const { project } = this;
    const { environment } = project;
    // A transcript from another machine has the project where its session began.
    const root = project.rootOf(cwd) ?? cwd;
    const world = new ReplayedSession(root, environment.home);
    const area = withoutIncidentals({
      rootOf: (path) => (isWithin(root, path) ? root : undefined),
      covers: (effect) => effect.kind !== "run" || !effect.elsewhere,
    });
    return {
      world,
      end: { kind: "prompt", text: "", id: "", host, session, cwd, time, branch },
      context: {
        facts: world,
        history: world,
        checks: this.checks,
        required: this.required,
        area,
        search: nativeSearch,
      },
    };
  }

  /** Nothing is counted until all is judged, as the step starts again when it has to wait for a parser. */
  private judge(action: Action, step: Step, world: ReplayedSession, base: Omit<MatchContext, "analysis">): void {
    const call = step.kind === "call" ? step : undefined;
    const analysis = orNothing(() => effectsOf(action, { cwd: step.cwd, tool: call?.tool }, world)) ?? NOTHING;
    const context: MatchContext = { ...base, analysis, agent: step.agent };
    const concerns = mayConcern(analysis.effects);
    const { rules } = this;
    const findings = rules.flatMap((rule) => (concerns(rule) && judgeInReplay(rule, world, context)) || []);
    const requiring = rules.flatMap(({ when, require }) => (needsHistory(require) ? { when, require, context } : []));
    const expectedRuns = requiring.length > 0 ? orNothing(() => expectedRunsOf(requiring, action)) : undefined;
    for (const { constraint, violation, unchecked, lack } of findings) {
      const result = this.results.get(constraint) as Backtest;
      const doubt =
        unchecked ??
        (violation && mayHaveEarlierRun(constraint, world, context)
          ? "whether the required commands had passed before the session"
          : undefined);
      if (doubt) this.countUnknown(result, doubt);
      else result.relevant++;
      if (doubt || !violation) continue;
      result.fired++;
      if (call?.outcome === "ok") result.fired_on_success++;
      const time = new Date(step.time || 0).toISOString();
      result.hits.push({
        time,
        session: step.session,
        action: describeAction(action),
        observed: violation.evidence.observed,
        lack,
        outcome: call?.outcome,
      });
      if (result.hits.length > MOST_HITS * 10) result.hits = newest(result.hits);
    }
    world.note(analysis, expectedRuns, call ?? { outcome: "ok" });
  }

  private countUnknown({ unknown }: Backtest, what: string): void {
    const entry = unknown.find((each) => each.what === what);
    if (entry) entry.count++;
    else unknown.push({ what, count: 1 });
  }
}

const NOTHING: Analysis = { effects: [], unresolved: [] };

const newest = (hits: Hit[]) => hits.sort((a, b) => (a.time < b.time ? 1 : -1)).slice(0, MOST_HITS);

function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** A run whose result the transcript doesn't show is taken to have passed, so a rule that is kept by it is undecided. */
function judgeInReplay(rule: Constraint, world: ReplayedSession, context: MatchContext): Finding | undefined {
  world.usedUnknownRun = false;
  const finding = judge(rule, context);
  return finding && (!finding.violation || finding.unchecked) && world.usedUnknownRun
    ? { ...finding, unchecked: "whether a required command had passed, as its output doesn't say" }
    : finding;
}

/** A run from an earlier session may still count, if this session ran nothing and changed no watched file. */
function mayHaveEarlierRun({ require }: Constraint, world: ReplayedSession, context: MatchContext): boolean {
  const isUntouched = (watch?: string[]) =>
    !world.writes.some((path) => !watch || matchesGlobs(watch, path, basesOf(path, context)));
  return (
    require?.ran?.every(({ any, watch }) => any.every((each) => world.runs(each).length === 0) && isUntouched(watch)) ??
    false
  );
}
