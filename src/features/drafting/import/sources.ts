import { distance } from "fastest-levenshtein";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";

/** A line of an instruction file, as a rule's `source` keeps it. */
export interface InstructionSource {
  file: string;
  line: number;
  text: string;
}

/** A rule whose line is no longer as it was. */
export interface Stale {
  id: string;
  state: Constraint["state"];
  file: string;
  was: string;
  change: "changed" | "gone";
  /** The line that it seems to have become. */
  now?: { line: number; text: string };
}

/** The form in which lines are compared: emphasis and wrapping don't change one. */
export const quoteOf = (text: string) => excerpt(text.replace(/\*\*|__/g, "").replace(/\s+/g, " "), 400);

export function sourceText({ file, line, text }: InstructionSource): string {
  return `${file}:${line}: ${quoteOf(text)}`;
}

export function sourceOf({ source }: Constraint): InstructionSource | undefined {
  const [, file, line, text] = /^(.+?):(\d+): (.*)$/s.exec(source ?? "") ?? [];
  return file && text !== undefined ? { file, line: Number(line), text } : undefined;
}

const lineQuoteOf = (text: string) => quoteOf(text.replace(/^\s*([-*+]|\d+[.)])\s+/, "").trim());

/**
 * Makes a source quote its whole instruction. An agent copies one line as it stands in the file, with its bullet and
 * emphasis, and that may be only a part of a wrapped sentence.
 */
export function withWholeInstruction(
  source: InstructionSource,
  instructions: InstructionSource[],
  linesOf: (file: string) => string[],
): InstructionSource {
  const inFile = instructions.filter(({ file }) => file === source.file);
  if (inFile.length === 0) return source;
  const quote = lineQuoteOf(source.text);
  const isQuoted = (text: string) => lineQuoteOf(text) === quote;
  const aroundLine = () => {
    const line = linesOf(source.file).findIndex(isQuoted) + 1;
    return inFile.findLast((each) => each.line <= line);
  };
  const whole = inFile.find(({ text }) => isQuoted(text)) ?? aroundLine();
  return whole ? { ...source, text: quoteOf(whole.text) } : source;
}

/** Whether a rule's source line was changed or removed, given the file's lines that no rule came from. */
export function staleOf(
  { id, state }: Constraint,
  { file, text }: InstructionSource,
  others: InstructionSource[],
): Stale {
  const difference = (other: InstructionSource) =>
    distance(text, other.text) / Math.max(text.length, other.text.length);
  const [nearest] = others.map((other) => ({ other, by: difference(other) })).sort((a, b) => a.by - b.by);
  const now = nearest && nearest.by <= 0.5 ? { line: nearest.other.line, text: nearest.other.text } : undefined;
  return { id, state, file, was: text, change: now ? "changed" : "gone", now };
}
