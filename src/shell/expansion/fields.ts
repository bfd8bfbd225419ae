import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { isKnown } from "./holes.ts";
import { parameter } from "./parameters.ts";

/** How `IFS` cuts text into fields. */
export interface Separators {
  /** What `"$*"` puts between values. */
  first: string;
  /** The white space among them, a run of which counts as one. */
  blanks: string;
  /** Matches one gap between fields. Its group is the separator that isn't white space, if there is one. */
  gap: RegExp;
}

function separatorsIn(ifs: string): Separators {
  const setOf = (letters: string) => `[${letters.replace(/[\\\]^-]/g, "\\$&")}]`;
  const blanks = ifs.replace(/[^ \t\n]/g, "");
  const [blank, other] = [setOf(blanks), setOf(ifs.replace(/[ \t\n]/g, ""))];
  return { first: ifs.charAt(0), blanks, gap: new RegExp(`(?=${setOf(ifs)})${blank}*(${other})?${blank}*`, "g") };
}

const USUAL = separatorsIn(" \t\n");

export function separators(scope: Scope, line: Line): Separators {
  if (!scope.variables.has("IFS")) return USUAL;
  const values = parameter("IFS", scope, line);
  if (values?.every(isKnown)) return values[0] === undefined ? USUAL : separatorsIn(values[0]);
  line.giveUp("value", "$IFS");
  return USUAL;
}

/** The fields that `read` finds in a line. The last of `most` takes all that is left. */
export function fieldsOf(text: string, { blanks, gap }: Separators, most: number): string[] {
  let [from, end] = [0, text.length];
  while (from < end && blanks.includes(text.charAt(from))) from++;
  while (from < end && blanks.includes(text.charAt(end - 1))) end--;
  const fields: string[] = [];
  for (const { 0: found, index } of text.slice(0, end).matchAll(gap)) {
    if (index < from) continue;
    if (fields.length === most - 1 && index + found.length < end) break;
    fields.push(text.slice(from, index));
    from = index + found.length;
  }
  return from < end ? [...fields, text.slice(from, end)] : fields;
}
