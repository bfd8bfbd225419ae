import type { Draft } from "../../../../features/drafting/index.ts";
import { print, printable } from "../../command.ts";

/** OpenBee's commands print JSON, asked or not. */
export function printJson(value: unknown): void {
  print({ json: true }, value, () => []);
}

/** Prints advice on standard error, so that it doesn't mix with the JSON. */
export function advise(lines: string[]): void {
  for (const line of lines) console.error(printable(line));
}

export function draftLine({ id, statement, state }: Draft): string {
  return state === "draft"
    ? `[DRAFTED] ${id}: ${statement}. To enforce it: constraints lifecycle ${id} active`
    : `[EXISTS] ${id} (${state}): ${statement}`;
}
