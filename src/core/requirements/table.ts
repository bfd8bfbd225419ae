import type { Effect } from "../effect.ts";
import type { Match, MatchContext } from "../match/context.ts";
import type { Condition, Constraint, KeyDefinition, Requirement, Requirements } from "../rule/constraint.ts";
import { describeCondition } from "../verdict/violation.ts";
import { approval, changed, did, invariant, judge, passes, type RequirementResult, ran } from "./outcomes.ts";

/** A command, a model's criterion or the path of an invariants file, which the person must trust. */
export interface TrustedText {
  kind: "passes" | "judge" | "invariant";
  text: string;
}

interface CommonRequirement<Value> extends KeyDefinition<Value> {
  /** Only something stored in the history can meet it, so it asks rather than denies while nothing can be stored. */
  needsRecord?: true;
  /** Its lines in `constraints show`. */
  describe(value: Value): string[];
}

/** It isn't given the rule, without which `context.checks` runs nothing. */
interface FactRequirement<Value> extends CommonRequirement<Value> {
  runsCode: false;
  check(value: Value, effect: Effect, context: MatchContext): RequirementResult[];
}

/** It is checked only while all cheaper requirements are met, and never in the playground. */
interface CodeRequirement<Value> extends CommonRequirement<Value> {
  runsCode: true;
  /** What `constraints trust` lists for it. */
  trusts(value: Value): TrustedText[];
  /** Lower costs are checked first. */
  cost: number;
  check(value: Value, match: Match, context: MatchContext, constraint: Constraint): RequirementResult[];
}

type Definition<Value> = FactRequirement<Value> | CodeRequirement<Value>;

export const REQUIREMENTS: { [Key in keyof Requirements]: Definition<Requirements[Key]> } = {
  ran: {
    value: "runs",
    description: "The command provably succeeded on the files as they are now. A list means all.",
    needsSession: true,
    needsRecord: true,
    runsCode: false,
    check: ran,
    describe: (runs) =>
      runs.map(({ any, ...rest }) =>
        [any.join(" or "), describeCondition(rest as Condition)].filter(Boolean).join("; "),
      ),
  },
  did: {
    value: "conditions",
    description: "This happened earlier in the session. A list means any.",
    needsSession: true,
    needsRecord: true,
    runsCode: false,
    check: did,
    describe: (conditions) => [conditions.map(describeCondition).join(" or ")],
  },
  changed: {
    value: "globs",
    description: "Files matching the glob changed too.",
    needsSession: false,
    runsCode: false,
    check: changed,
    describe: (globs) => [globs.join(", ")],
  },
  approval: {
    value: "texts",
    description: "A person ran `constraints approve NAME` for these same files. A list means all.",
    needsSession: true,
    needsRecord: true,
    runsCode: false,
    check: approval,
    describe: (names) => names,
  },
  passes: {
    value: "texts",
    description: "This shell command exits 0. It needs `constraints trust`. A list means all.",
    needsSession: false,
    runsCode: true,
    trusts: (commands) => commands.map((text) => ({ kind: "passes", text })),
    cost: 2,
    check: passes,
    describe: (commands) => commands,
  },
  invariant: {
    value: "scripts",
    description:
      "The invariants in this file hold over the session's history. It needs `constraints trust`. A list means all.",
    needsSession: true,
    runsCode: true,
    trusts: (files) => files.map((text) => ({ kind: "invariant", text })),
    cost: 1,
    check: invariant,
    describe: (files) => files,
  },
  judge: {
    value: "criterion",
    description:
      "What a model must find true of the action; true means the rule's own statement. It needs `constraints trust`.",
    needsSession: false,
    runsCode: true,
    trusts: (text) => [{ kind: "judge", text }],
    cost: 3,
    check: judge,
    describe: (criterion) => [criterion],
  },
};

export const REQUIREMENT_KEYS = Object.keys(REQUIREMENTS) as (keyof Requirements)[];

/** The definition of each requirement that a rule has, with the rule's value for it as `wanted`. */
export function requirementsOf(require: Requirement = {}) {
  return REQUIREMENT_KEYS.filter((key) => require[key] !== undefined).map((key) => ({
    ...(REQUIREMENTS[key] as Definition<unknown>),
    key,
    wanted: require[key],
  }));
}

export function runsCode({ require }: Pick<Constraint, "require">): boolean {
  return requirementsOf(require).some((each) => each.runsCode);
}

export function checkRequirements(constraint: Constraint, match: Match, context: MatchContext): RequirementResult[] {
  const all = requirementsOf(constraint.require);
  const outcomes = all.flatMap((each) => (each.runsCode ? [] : each.check(each.wanted, match.effect, context)));
  for (const each of all.filter((each) => each.runsCode).sort((a, b) => a.cost - b.cost)) {
    if (outcomes.some(({ lack }) => lack !== undefined)) break;
    outcomes.push(...each.check(each.wanted, match, context, constraint));
  }
  return outcomes;
}
