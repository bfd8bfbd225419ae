import type { Constraint, Example, Ran } from "../core/constraint.ts";

type Written = Pick<Constraint, "statement" | "advice" | "when" | "examples"> &
  Partial<Pick<Constraint, "severity" | "response" | "unless" | "require" | "source" | "created">>;

const WIDTH = 110;
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off)$|\.(?:\d|inf$|nan$))[a-z./][\w./=+|@-]*(?: [\w./=+|@*-]+)*$/i;
/** Only a double-quoted string can hold these. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u00a0\u2028\u2029\ufeff\ufffe\uffff]/gu;

function quoted(text: string): string {
  if (text.search(UNPRINTABLE) < 0) return PLAIN.test(text) ? text : `'${text.replaceAll("'", "''")}'`;
  return JSON.stringify(text).replace(UNPRINTABLE, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const entriesOf = (value: object) => Object.entries(value).filter(([, each]) => each !== undefined);

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "string") return quoted(value);
  if (typeof value !== "object" || value === null) return String(value);
  return `{ ${entriesOf(value)
    .map(([key, each]) => `${quoted(key)}: ${flow(each)}`)
    .join(", ")} }`;
}

/** What follows a key or a dash: on one line if it fits, as people write rules. */
function block(value: unknown, indent: string): string {
  const line = ` ${flow(value)}`;
  if (typeof value !== "object" || value === null || indent.length + line.length < WIDTH) return line;
  const inner = `${indent}  `;
  if (Array.isArray(value))
    return value.map((each) => `\n${inner}-${block(each, inner).replace(/^\n +/, " ")}`).join("");
  return entriesOf(value)
    .map(([key, each]) => `\n${inner}${quoted(key)}:${block(each, inner)}`)
    .join("");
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

/** A rule's file. Front matter is written here, since loading the YAML library would take longer than an import does. */
export function constraintText(rule: Written): string {
  const { severity, response, when, unless, require, examples, source, created } = rule;
  const checks = shortened({
    severity,
    response,
    when: when.length > 0 ? when : undefined,
    unless: unless?.length ? unless : undefined,
    require: require && { ...require, ran: require.ran?.map(shortRan) },
  }) as object;
  const sides = (["stop", "pass"] as const).flatMap((side) =>
    examples[side].length > 0 ? `\n  ${side}:${block(examples[side].map(shortExample), "  ")}` : [],
  );
  const lines = (fields: object) =>
    entriesOf(fields)
      .map(([key, value]) => `${key}:${block(value, "")}\n`)
      .join("");
  const front = `${lines(checks)}${sides.length > 0 ? `examples:${sides.join("")}\n` : ""}${lines({ source, created })}`;
  // Advice that starts like a heading or a comment would be skipped when the file is read.
  const advice = oneLine(rule.advice).replace(/^(#|<|[-*_ ]+$)/, "\\$1");
  return `---\n${front}---\n# ${oneLine(rule.statement)}\n${advice && `\n${advice}\n`}`;
}
