import { basename } from "node:path";
import { lineFiltersOf } from "../../core/filters/table.ts";
import { withWildcards } from "../../core/parts/names.ts";
import { type Condition, type Constraint, type Example, type State, triggerOf } from "../../core/rule/constraint.ts";
import { sectionsOf } from "../../files/markdown.ts";
import { type Parsed, Yaml } from "../../files/yaml.ts";
import { conditionFaults, exampleFaults, requirementFaults } from "./constraint-checks.ts";
import { conditionDoubts } from "./constraint-doubts.ts";
import { frontMatter } from "./constraint-schema.ts";
import { checkSyntaxRules } from "./syntax-checks.ts";

/** What a rule's place on disk says about it. */
export interface Placement {
  file: string;
  state: State;
  origin: Constraint["origin"];
}

const UNREAD = 'this "when" isn\'t read. A file holds one rule, whose keys go between two lines of --- at its top.';

function withImpliedTrigger(condition: Condition): Condition {
  return !triggerOf(condition) && (lineFiltersOf(condition).length > 0 || condition.contains)
    ? { write: ["**"], ...condition }
    : condition;
}

/** Only globs capture named parts, so one in the command of a `when` is any word. */
function withAnyWords(condition: Condition): Condition {
  return condition.run ? { ...condition, run: condition.run.map(withWildcards) } : condition;
}

export function parseConstraint(text: string, { file, state, origin }: Placement): Parsed<Constraint> {
  const { front, heading, paragraph, fault, unread } = sectionsOf(text);
  if (fault) return { problems: [{ file, ...fault }] };
  const yaml = new Yaml(front?.text ?? "", file, front?.linesAbove);
  const { value, problems } = yaml.read(frontMatter, [
    "id",
    "version",
    "status",
    "source",
    "reviewed",
    "created",
    "unless",
    "examples",
  ]);
  if (!heading) {
    const line = front ? front.linesAbove + front.lines + 2 : 1;
    problems.push({
      file,
      line,
      message: 'the rule has no heading. State it on a line such as "# Always run tests before commit".',
    });
  }
  if (!value || !heading) return { problems };

  const when = value.when?.map((each) => withAnyWords(withImpliedTrigger(each))) ?? [];
  const unless = value.unless ?? [];
  const { did, judge, ...rest } = value.require ?? {};
  const criterion = judge === true ? [heading, paragraph].filter(Boolean).join(". ") : judge;
  const require = value.require && {
    ...rest,
    ...(did && { did: did.map(withImpliedTrigger) }),
    ...(criterion && { judge: criterion }),
  };
  const syntax = checkSyntaxRules(when, unless, file);
  const faults = [...conditionFaults(when, unless), ...syntax.faults, ...requirementFaults(when, require)];
  const examplesOf = (side: "stop" | "pass"): Example[] =>
    (value.examples?.[side] ?? []).map((example, index) => {
      faults.push(...exampleFaults(["examples", side, index], example));
      return { ...example, line: yaml.lineOf(["examples", side, index]) };
    });
  const examples = { stop: examplesOf("stop"), pass: examplesOf("pass") };
  if (faults.length > 0) return { problems: faults.map(([path, message]) => yaml.problem(path, message)) };

  const {
    id = basename(file).replace(/\.md$/i, ""),
    severity = "important",
    status,
    version,
    source,
    reviewed,
    created,
  } = value;
  const constraint: Constraint = {
    id,
    statement: heading,
    advice: paragraph ?? "",
    severity,
    response: value.response ?? (severity === "minor" ? "warn" : "deny"),
    state: state === "active" && status === "retiring" ? status : state,
    when,
    unless,
    require,
    created,
    examples,
    version,
    source,
    reviewed,
    origin,
    file,
  };
  const doubts = [...conditionDoubts(when, unless, require, (path) => yaml.alteration(path)), ...syntax.doubts].map(
    (doubt) => yaml.problem(...doubt),
  );
  // A rule that has its own `when` may show another as an example.
  if (unread && (!unread.isCode || when.length === 0)) doubts.push({ file, line: unread.line, message: UNREAD });
  for (const missing of syntax.missing) doubts.push({ ...yaml.problem(...missing), transient: true });
  return { value: constraint, problems: doubts.map((doubt) => ({ ...doubt, harmless: true })) };
}
