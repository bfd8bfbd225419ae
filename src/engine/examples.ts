import type { Action, Caller } from "../core/action.ts";
import { type Constraint, type Example, type Given, triggerOf } from "../core/constraint.ts";
import type { Territory } from "../core/context.ts";
import { placeOf } from "../core/effect.ts";
import { isWithin, resolvePath } from "../core/paths.ts";
import { IMAGINED_ROOT, ImaginedFacts } from "../facts/imagined-facts.ts";
import { evaluate } from "./evaluate.ts";

export interface ExampleResult {
  constraint_id: string;
  file: string;
  line?: number;
  example: string;
  expected: "stop" | "pass";
  passed: boolean;
  /** What the rule found, if it was violated. */
  observed?: string;
}

function actionOf(example: Example): Action {
  const { text, removes, input } = example;
  const trigger = triggerOf(example) ?? "run";
  const subject = example[trigger] ?? "";
  if (trigger === "run") return { kind: "shell", command: subject };
  if (trigger === "prompt") return { kind: "prompt", text: subject };
  if (trigger === "call") return { kind: "call", tool: subject, input: input ?? text };
  if (trigger === "read" || trigger === "delete") return { kind: trigger, path: subject };
  if (trigger !== "edit" && removes === undefined) return { kind: "write", path: subject, content: text ?? "" };
  return { kind: "edit", path: subject, replacements: [{ old: removes ?? "", new: text ?? "" }] };
}

/** A file that an example edits or deletes exists, and holds the text that the example removes. */
function worldOf({ given, edit, delete: deleted, write, removes }: Example): Given {
  const path = edit ?? deleted ?? (removes === undefined ? undefined : write);
  return path === undefined ? { ...given } : { ...given, files: { [path]: removes ?? "", ...given?.files } };
}

function territoryOf({ origin }: Constraint): Territory {
  const outside = origin === "project" ? undefined : "/";
  return {
    rootOf: (path) => (isWithin(IMAGINED_ROOT, path) ? IMAGINED_ROOT : outside),
    covers: (effect) =>
      origin !== "project" ||
      effect.kind !== "run" ||
      !effect.elsewhere ||
      (effect.elsewhere === "repository" && placeOf(effect) === IMAGINED_ROOT),
  };
}

function describe(example: Example): string {
  const { line: _, ...fields } = example;
  return Object.keys(fields).join() === "run" ? (fields.run ?? "") : JSON.stringify(fields);
}

/** Judges one example as the hook would, in a world that exists only in memory. */
export async function judgeExample(example: Example, constraints: Constraint[]) {
  const given = worldOf(example);
  const caller: Caller = { cwd: resolvePath(IMAGINED_ROOT, given.in ?? "."), agent: given.agent };
  const jurisdictions = constraints.map((each) => ({
    constraints: [{ ...each, state: "active" as const }],
    territory: territoryOf(each),
  }));
  const { decision } = await evaluate(actionOf(example), caller, {
    facts: new ImaginedFacts(given),
    governing: async () => jurisdictions,
  });
  return decision;
}

export async function runExamples(constraint: Constraint): Promise<ExampleResult[]> {
  const results: ExampleResult[] = [];
  for (const expected of ["stop", "pass"] as const) {
    for (const example of constraint.examples[expected]) {
      const { violations } = await judgeExample(example, [constraint]);
      const observed = violations.find(({ constraint_id }) => constraint_id === constraint.id)?.evidence.observed;
      const passed = (observed !== undefined) === (expected === "stop");
      results.push({
        constraint_id: constraint.id,
        file: constraint.file,
        line: example.line,
        example: describe(example),
        expected,
        passed,
        observed,
      });
    }
  }
  return results;
}
