import { type Condition, type Ran, RESPONSES, triggerOf } from "../../core/rule/constraint.ts";
import { constraintOf, type Proposal } from "./proposal.ts";
import { faultsOf } from "./testing/verify.ts";

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const distinct = <Item>(items: Item[]) => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
const strictnessOf = (rule: Proposal) => -RESPONSES.indexOf(constraintOf(rule, "").response);

/** Whether all that the narrow pattern matches is sure to match the wide one. */
function patternCovers(trigger: string, wide: unknown, narrow: unknown): boolean {
  if (isSame(wide, narrow)) return true;
  if (typeof wide !== "string" || typeof narrow !== "string") return false;
  if (trigger === "run") return narrow.startsWith(`${wide} `);
  return /^(write|create|edit|delete|read)$/.test(trigger) && wide.endsWith("/") && narrow.startsWith(wide);
}

/** A condition with fewer filters matches more. With `!` in a list, its items can't be compared one by one. */
function conditionCovers(wide: Condition, narrow: Condition): boolean {
  const trigger = triggerOf(wide);
  if (trigger !== triggerOf(narrow)) return false;
  return Object.entries(wide).every(([key, value]) => {
    const other = narrow[key as keyof Condition];
    if (value === undefined || isSame(value, other)) return true;
    if (!Array.isArray(value) || !Array.isArray(other) || value.some((each) => String(each)[0] === "!")) return false;
    return other.every((item) => value.some((each) => patternCovers(key, each, item)));
  });
}

function requiresAsMuch({ require: strict }: Proposal, { require: lax }: Proposal): boolean {
  if (!strict || !lax) return strict === lax;
  const implies = (a: Ran, b: Ran) =>
    a.in === b.in && (!a.watch || isSame(a.watch, b.watch)) && a.any.every((command) => b.any.includes(command));
  return (
    isSame({ ...strict, ran: undefined }, { ...lax, ran: undefined }) &&
    (lax.ran ?? []).every((run) => strict.ran?.some((each) => implies(each, run)))
  );
}

/** Whether the wide rule stops all that the narrow one does, with a response that is at least as strict. */
export function covers(wide: Proposal, narrow: Proposal): boolean {
  return (
    narrow.when.length > 0 &&
    narrow.when.every((condition) => wide.when.some((each) => conditionCovers(each, condition))) &&
    (wide.unless ?? []).every((excuse) => narrow.unless?.some((each) => isSame(each, excuse))) &&
    requiresAsMuch(wide, narrow) &&
    strictnessOf(wide) >= strictnessOf(narrow)
  );
}

/** They share a `stop` example and differ only in `when`, so one rule with both `when` lists is equivalent. */
function areJoinable(a: Proposal, b: Proposal): boolean {
  const stops = ({ examples }: Proposal) => examples.stop.map((each) => JSON.stringify({ ...each, line: undefined }));
  return (
    strictnessOf(a) === strictnessOf(b) &&
    isSame([a.unless ?? [], a.require], [b.unless ?? [], b.require]) &&
    stops(a).some((example) => stops(b).includes(example))
  );
}

function joined(a: Proposal, b: Proposal): Proposal {
  const examples = (side: "stop" | "pass") =>
    distinct([...a.examples[side], ...b.examples[side]].map((each) => ({ ...each, line: undefined })));
  return {
    ...a,
    statement: distinct([a.statement, b.statement]).join("; "),
    advice: distinct([a.advice, b.advice]).join(" "),
    when: distinct([...a.when, ...b.when]),
    examples: { stop: examples("stop"), pass: examples("pass") },
  };
}

async function asOne(a: Proposal, b: Proposal): Promise<Proposal | undefined> {
  const one = covers(a, b) ? a : covers(b, a) ? b : areJoinable(a, b) ? joined(a, b) : undefined;
  return one && (await faultsOf(constraintOf(one, "proposal"))).length === 0 ? one : undefined;
}

/** For each proposal, the rule to save: itself, or its merger with the proposals that it overlaps. */
export async function withoutOverlaps(proposals: Proposal[]): Promise<Proposal[]> {
  const standing = [...proposals];
  for (const [at, proposal] of proposals.entries()) {
    let current = proposal;
    for (const earlier of new Set(standing.slice(0, at))) {
      const mayOverlap = covers(earlier, current) || covers(current, earlier) || areJoinable(earlier, current);
      const one = mayOverlap && (await asOne(earlier, current));
      if (!one) continue;
      for (const [index, each] of standing.entries()) if (each === earlier || each === current) standing[index] = one;
      current = one;
    }
  }
  return standing;
}
