import { Document, visit } from "yaml";
import type { Constraint, Example, Ran } from "../../core/rule/constraint.ts";

type Written = Pick<Constraint, "statement" | "advice" | "when" | "examples"> &
  Partial<Pick<Constraint, "severity" | "response" | "unless" | "require" | "source" | "created">>;

const WIDTH = 110;

const entriesOf = (value: object) => Object.entries(value).filter(([, each]) => each !== undefined);

/** YAML as people write rules: a value stands on one line if it fits, and each text on one line. */
function yamlOf(fields: object): string {
  const document = new Document(fields, { aliasDuplicateObjects: false });
  visit(document, {
    Collection: (_, node, { length: depth }) => {
      node.flow = depth > 1 && JSON.stringify(node).length < WIDTH - depth * 2;
    },
    Scalar: (_, node) => {
      if (/[\p{C}\p{Zl}\p{Zp}\u00a0]/u.test(String(node.value))) node.type = "QUOTE_DOUBLE";
    },
  });
  // The reader takes a no-break space for one that was pasted by mistake.
  return document
    .toString({ lineWidth: 0, singleQuote: true, doubleQuotedAsJSON: true, flowCollectionPadding: false })
    .replaceAll("\u00a0", "\\u00a0");
}

/** A list of one is written as its item. A call's input is the user's own data, and stays as it is. */
function shortened(value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 1 ? shortened(value[0]) : value.map(shortened);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(entriesOf(value).map(([key, each]) => [key, key === "input" ? each : shortened(each)]));
}

const shortRan = (ran: Ran) => (entriesOf(ran).length === 1 && ran.any.length === 1 ? ran.any[0] : ran);

function shortExample({ line: _, ...example }: Example): unknown {
  return example.run !== undefined && entriesOf(example).length === 1 ? example.run : shortened(example);
}

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** A rule's file. */
export function constraintText(rule: Written): string {
  const { severity, response, when, unless, require, examples, source, created } = rule;
  const checks = shortened({
    severity,
    response,
    when: when.length > 0 ? when : undefined,
    unless: unless?.length ? unless : undefined,
    require: require && { ...require, ran: require.ran?.map(shortRan) },
  }) as object;
  const sides = { stop: examples.stop.map(shortExample), pass: examples.pass.map(shortExample) };
  const front = yamlOf({ ...checks, examples: when.length > 0 ? sides : undefined, source, created });
  // Advice that starts like a heading or a comment would be skipped when the file is read.
  const advice = oneLine(rule.advice).replace(/^(#|<|[-*_ ]+$)/, "\\$1");
  return `---\n${front}---\n# ${oneLine(rule.statement)}\n${advice && `\n${advice}\n`}`;
}
