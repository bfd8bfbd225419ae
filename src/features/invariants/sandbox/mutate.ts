import { InputError } from "../../../core/errors.ts";
import { nearest } from "../../../core/nearest.ts";
import type { InvariantCode } from "../../../project/listener.ts";
import type { Jobs } from "../job.ts";
import { mutationsOf } from "../mutations/index.ts";
import type { InvariantMutationReport, InvariantProblem, InvariantViolation, MutantResult } from "../reports.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { ownMutations } from "./own-mutations.ts";
import { asFailure, problem } from "./problems.ts";
import type { Realm } from "./realm.ts";
import { type CheckOutcome, type Suite, suiteOf } from "./suite.ts";
import { statusOf } from "./verify.ts";

type Job = Jobs["mutate"][0];
type Mutant = Pick<MutantResult, "kind" | "description" | "caught_by">;

/** A mutant gets this many times as long as the healthy history took, so that a check which it sends into a loop ends soon. */
const PATIENCE = { times: 20, least: 2_000 };

const keyOf = ({ constraint_id, severity, time, objects, property }: InvariantViolation) =>
  JSON.stringify([constraint_id, severity, time, objects, property]);

/** Judges mutants by what they add to the healthy history's violations. */
class Trial {
  readonly results: MutantResult[] = [];
  /** For each invariant, the mutants on which it fired. */
  private readonly firings: Set<MutantResult>[];
  private readonly suite: Suite;
  private readonly healthy: CheckOutcome[];
  private readonly known: Set<string>;

  constructor(suite: Suite, healthy: CheckOutcome[]) {
    this.suite = suite;
    this.healthy = healthy;
    this.firings = healthy.map(() => new Set());
    this.known = new Set(healthy.flatMap(({ violations }) => violations.map(keyOf)));
  }

  judge(mutant: Mutant, timeline: Timeline): MutantResult {
    const { caught_by } = mutant;
    const isNew = (violation: InvariantViolation) => !this.known.has(keyOf(violation));
    const isCatch = (violation: InvariantViolation, id?: string) =>
      caught_by === undefined
        ? violation.severity === "error"
        : caught_by === id || caught_by === violation.constraint_id;
    const outcomes = this.suite(timeline, timeline.end, (violation) => isCatch(violation) && isNew(violation));
    const result: MutantResult = {
      ...mutant,
      outcome: "survived",
      fired: [],
      crashes: outcomes.flatMap(({ crash }) => crash ?? []),
    };
    for (const [at, { id, violations }] of outcomes.entries()) {
      const violation = violations.find((each) => isCatch(each, id) && isNew(each)) ?? violations.find(isNew);
      if (!violation) continue;
      result.fired.push({ id, at: timeline.show(violation.time), violation });
      this.firings[at]?.add(result);
    }
    if (result.fired.some(({ id, violation }) => isCatch(violation, id))) result.outcome = "rejected";
    else if (result.crashes.length > 0) result.outcome = "crashed";
    else if (result.fired.some(({ violation }) => violation.severity === "error")) result.outcome = "misdirected";
    this.results.push(result);
    return result;
  }

  invariants(): InvariantMutationReport["invariants"] {
    return this.healthy.map(({ id, statement }, at) => {
      const own = [...(this.firings[at] ?? [])];
      const covers = (other: number) =>
        other !== at && own.length > 0 && own.every((each) => this.firings[other]?.has(each));
      return {
        id,
        statement,
        fired: own.length,
        alone: own.filter(({ fired }) => fired.length === 1).length,
        duplicates: this.healthy.filter((_, other) => covers(other)).map((other) => other.id),
      };
    });
  }
}

async function loaded<Value>(source: InvariantCode, load: () => Promise<Value>): Promise<Value> {
  return load().catch((thrown) => {
    const { instance, detail } = problem("constraint.compile.failed", { source }, asFailure(thrown));
    throw new InputError(`${instance}: ${detail}`);
  });
}

function requireHealth(outcomes: CheckOutcome[], timeline: Timeline, { history }: Job): void {
  const { id, crash, violations = [] } = outcomes.find((each) => /violated|failed/.test(statusOf(each))) ?? {};
  if (crash) throw new InputError(`${crash.instance}: ${crash.detail}`);
  const violation = violations.find(({ severity }) => severity === "error");
  if (violation)
    throw new InputError(
      `${history.name}: only a healthy history can be mutated, and this one breaks ${id} at ${timeline.show(violation.time)}: ${violation.message}\nTo see all that it breaks, run: constraints verify`,
    );
}

async function tryOwn(
  realm: Realm,
  source: InvariantCode,
  healthy: Timeline,
  trial: Trial,
): Promise<InvariantProblem[]> {
  const mutations = await loaded(source, async () => {
    const file = await realm.compile(source);
    return realm.step(source, () => ownMutations(file()));
  });
  const ids = trial.invariants().map(({ id }) => id);
  return mutations.flatMap(({ name, caught_by, apply }) => {
    const subject = { source, id: name };
    try {
      const mutant = realm.step(source, () => apply(healthy));
      const { outcome } = trial.judge({ kind: "own", description: name, caught_by }, mutant);
      if (outcome === "rejected" || ids.includes(caught_by)) return [];
      const hints = nearest(caught_by, ids).map((id) => `Did you mean "${id}"?`);
      return problem("mutation.execution.failed", subject, `no invariant has the id "${caught_by}"`, hints);
    } catch (thrown) {
      return problem("mutation.execution.failed", subject, asFailure(thrown));
    }
  });
}

export async function mutate(realm: Realm, healthy: Timeline, job: Job): Promise<InvariantMutationReport> {
  const { constraints, mutations, seed, limit } = job;
  const suite = await loaded(constraints, () => suiteOf(realm, constraints));
  const started = performance.now();
  const outcomes = await loaded(constraints, async () => suite(healthy, healthy.end));
  requireHealth(outcomes, healthy, job);
  realm.limit = Math.min(limit, Math.max(PATIENCE.least, (performance.now() - started) * PATIENCE.times));

  const trial = new Trial(suite, outcomes);
  const skipped: InvariantMutationReport["skipped"] = [];
  let untried = 0;
  realm.tell("making mutants");
  const damages = mutationsOf(healthy, job);
  const total = damages.flatMap(({ mutants }) => mutants).length;
  for (const { kind, needs, mutants, ...rest } of damages) {
    untried += rest.untried;
    if (mutants.length === 0) skipped.push({ kind, needs });
    for (const { description, edits } of mutants) {
      realm.tell(`trying ${kind} mutants`, trial.results.length, total);
      trial.judge({ kind, description }, healthy.with(edits));
    }
  }
  const failures = mutations ? await tryOwn(realm, mutations, healthy, trial) : [];
  const { results } = trial;
  return {
    passed: failures.length === 0 && results.length > 0 && results.every(({ outcome }) => outcome === "rejected"),
    seed,
    mutants: results,
    invariants: trial.invariants(),
    skipped,
    untried,
    problems: [...failures, ...outcomes.flatMap(({ doubts }) => doubts())],
  };
}
