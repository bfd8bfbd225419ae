import { readFileSync } from "node:fs";
import type { Constraint } from "../core/rule/constraint.ts";
import { BUILT_IN, languageIn, namedExtensions } from "../core/syntax/languages.ts";
import { type GrammarPackage, grammarFor, ownGrammars, projectGrammar } from "../facts/syntax/grammars.ts";

/** Trust in a grammar is bound to the bytes of its native code. */
export function grammarCheck({ libraryPath }: GrammarPackage): { kind: "grammar"; text: string; file: string } {
  // Node's crypto module is slow to load, and most hook calls have no use for it.
  const { createHash } = process.getBuiltinModule("node:crypto");
  const text = createHash("sha256").update(readFileSync(libraryPath)).digest("hex");
  return { kind: "grammar", text, file: libraryPath };
}

/** The grammars that a rule needs, and that only the project has. */
export function projectGrammarsOf({ when, unless }: Constraint, root: string): GrammarPackage[] {
  const grammars = when
    .filter((condition) => [condition, ...unless].some(({ code }) => code))
    .flatMap((condition) => namedExtensions(condition).flat())
    .filter((extension) => !languageIn(BUILT_IN, extension) && !grammarFor(extension, ownGrammars()))
    .flatMap((extension) => projectGrammar(extension, root) ?? []);
  return [...new Map(grammars.map((grammar) => [grammar.language, grammar])).values()];
}
