import type { Action, Caller } from "../core/action.ts";
import type { Effect } from "../core/effect.ts";
import type { Facts } from "../core/facts.ts";
import { anyWildcard } from "../core/match/wildcard.ts";
import { withWildcards } from "../core/parts/names.ts";
import { isWithin, resolvePath } from "../core/paths.ts";
import { DEFAULT_DIRECTORY } from "../core/rule/config.ts";
import { type Constraint, type Example, type Given, triggerOf } from "../core/rule/constraint.ts";
import { type Decision, decide } from "../core/verdict/decide.ts";
import { describeCondition } from "../core/verdict/violation.ts";
import { ExampleChecks } from "../facts/example/checks.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../facts/example/facts.ts";
import { ExampleHistory } from "../facts/example/history.ts";
import type { SyntaxSources } from "../facts/syntax/code-search.ts";
import { guardRules, sparesHooks } from "../project/guard/guard.ts";
import { type RuleScope, withoutIncidentals } from "../project/scopes.ts";
import { effectsOf } from "./effects.ts";
import { evaluate } from "./evaluate.ts";
import { inGroups } from "./time-limit.ts";

export interface ExampleResult {
  constraint_id: string;
  file: string;
  line?: number;
  example: string;
  expected: "stop" | "pass";
  passed: boolean;
  /** What the rule found, if it was violated. */
  observed?: string;
  /** The likely cause of a failure. */
  hint?: string;
}

function actionOf(example: Example): Action {
  const { text, removes, input } = example;
  const trigger = triggerOf(example) ?? "run";
  if (trigger === "finish") return { kind: "finish", message: text };
  const subject = (trigger !== "pattern" && example[trigger]) || "";
  if (trigger === "audit") return { kind: "audit", scope: subject };
  if (trigger === "run") return { kind: "shell", command: subject };
  if (trigger === "prompt") return { kind: "prompt", text: subject };
  if (trigger === "call") return { kind: "call", tool: subject, input: input ?? text };
  if (trigger === "read" || trigger === "delete") return { kind: trigger, path: subject };
  if (trigger !== "edit" && removes === undefined) return { kind: "write", path: subject, content: text ?? "" };
  return { kind: "edit", path: subject, replacements: [{ old: removes ?? "", new: text ?? "" }] };
}

/** A file that an example edits or deletes exists, and holds the text that the example removes. */
export function worldOf({ given, edit, delete: deleted, write, removes }: Example): Given {
  const path = edit ?? deleted ?? (removes === undefined ? undefined : write);
  return path === undefined ? { ...given } : { ...given, files: { [path]: removes ?? "", ...given?.files } };
}

/** The guard's examples use the default folders, so a guard rule is given those in place of this project's. */
export function withDefaultPlaces(constraint: Constraint): Constraint {
  const places = {
    RULES: DEFAULT_DIRECTORY,
    MONITOR: "./constraints.yaml",
    CONFIG: "~/.config/constraint-engine",
    STATE: "~/.local/state/constraint-engine",
  };
  return (constraint.pack === "guard" && guardRules(places).find(({ id }) => id === constraint.id)) || constraint;
}

function jurisdictionOf(constraint: Constraint, facts: Facts): RuleScope {
  const isProjects = constraint.origin === "project";
  const rootOf = (path: string) => (isWithin(EXAMPLE_ROOT, path) ? EXAMPLE_ROOT : isProjects ? undefined : "/");
  if (constraint.pack === "guard")
    return { constraints: [constraint], area: { rootOf, covers: (effect) => !sparesHooks(effect, facts) } };
  const covers = (effect: Effect) => !isProjects || effect.kind !== "run" || !effect.elsewhere;
  return { constraints: [{ ...constraint, state: "active" }], area: withoutIncidentals({ rootOf, covers }) };
}

export function describeExample(example: Example): string {
  const { line: _, ...fields } = example;
  return Object.keys(fields).join() === "run" ? (fields.run ?? "") : JSON.stringify(fields);
}

export function effectsOfExample(example: Example): Effect[] {
  return effectsOf(actionOf(example), { cwd: EXAMPLE_ROOT }, new ExampleFacts(worldOf(example))).effects;
}

/** Judges one example as the hook would, in a world that exists only in memory. */
export async function judgeExample(
  example: Example,
  constraints: Constraint[],
  sources?: SyntaxSources,
): Promise<Decision> {
  const given = worldOf(example);
  const caller: Caller = { cwd: resolvePath(EXAMPLE_ROOT, given.in ?? "."), agent: given.agent };
  const facts = new ExampleFacts(given);
  const history = new ExampleHistory(given);
  const scopesFor = () => constraints.map((constraint) => jurisdictionOf(constraint, facts));
  const { findings, doubts, checked } = await evaluate(actionOf(example), caller, {
    facts,
    history,
    scopesFor,
    checks: new ExampleChecks(given, sources),
  });
  return decide([...findings.flatMap(({ violation }) => violation ?? []), ...doubts], checked);
}

/** What the rule finds wrong with the example, if anything. */
async function observed(
  constraint: Constraint,
  example: Example,
  sources?: SyntaxSources,
): Promise<string | undefined> {
  const { violations } = await judgeExample(example, [constraint], sources);
  return violations.find(({ constraint_id }) => constraint_id === constraint.id)?.evidence.observed;
}

export async function stopsExample(constraint: Constraint, example: Example): Promise<boolean> {
  return (await observed(constraint, example)) !== undefined;
}

async function hintFor(rule: Constraint, example: Example, found: string | undefined): Promise<string | undefined> {
  if (found !== undefined) {
    const required = rule.require?.ran?.flatMap(({ any }) => any) ?? [];
    if (example.given?.ran?.some((each) => !anyWildcard(required.map(withWildcards))(each)))
      return '"given.ran" must be spelt exactly as in "require.ran"';
    return /was narrowed by/.test(found)
      ? 'to accept that, add the argument to the command in "require.ran", where * stands only for operands'
      : undefined;
  }
  for (const excuse of rule.unless)
    if (await stopsExample({ ...rule, unless: rule.unless.filter((each) => each !== excuse) }, example))
      return `unless {${describeCondition(excuse)}} excuses it`;
  if (rule.require && (await stopsExample({ ...rule, require: undefined }, example))) return "its requirement is met";
  const readsFile = rule.when.some(({ contains, removes, edit }) => contains ?? removes ?? edit);
  return readsFile && !example.given?.files
    ? `an example doesn't see the project's files, so put the file's text in "given: {files: {PATH: TEXT}}"`
    : undefined;
}

/** With `sources`, the examples can use a grammar that only the project has. */
export function runExamples(constraint: Constraint, sources?: SyntaxSources): Promise<ExampleResult[]> {
  const cases = (["stop", "pass"] as const).flatMap((expected) =>
    constraint.examples[expected].map((example) => ({ expected, example })),
  );
  return inGroups(cases, async ({ expected, example }) => {
    const found = await observed(constraint, example, sources);
    const passed = (found !== undefined) === (expected === "stop");
    return {
      constraint_id: constraint.id,
      file: constraint.file,
      line: example.line,
      example: describeExample(example),
      expected,
      passed,
      observed: found,
      hint: passed ? undefined : await hintFor(constraint, example, found),
    };
  });
}
