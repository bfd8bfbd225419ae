import { type Constraint, describeProblem } from "../../core/rule/constraint.ts";
import { parseConstraint } from "../../rules/format/constraint.ts";

const MOST_CHARACTERS = 1_000_000;
const UNNAMED = "proposal";

/** A proposed rule's text, read as a draft. `file` names it in messages. */
export function parseRule(text: string, file: string): { rule?: Constraint; ownId?: string; faults: string[] } {
  if (text.length > MOST_CHARACTERS) return { faults: [`${file}: it is larger than 1 MB.`] };
  const { value, problems } = parseConstraint(text, { file: `${UNNAMED}.md`, state: "draft", origin: "project" });
  return {
    rule: value && { ...value, file },
    ownId: value?.id === UNNAMED ? undefined : value?.id,
    faults: problems.map((problem) => describeProblem({ ...problem, file })),
  };
}
