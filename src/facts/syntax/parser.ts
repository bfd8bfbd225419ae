import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf } from "../../core/errors.ts";
import type { Found } from "../../core/match/regex.ts";
import { memoText } from "../../core/memo.ts";
import { BUILT_IN, languageIn } from "../../core/syntax/languages.ts";
import { type CodePattern, mapPatterns, type SyntaxRule } from "../../core/syntax/rule.ts";
import { type Grammar, grammarFor, ownGrammars, ownRequire } from "./grammars.ts";

/** The matches of each rule in one text, or ast-grep's message if the rule isn't valid in its language. */
export type SearchText = (patterns: CodePattern[]) => Promise<(Found[] | string)[]>;

const astGrep = (): typeof import("@ast-grep/napi") => ownRequire()("@ast-grep/napi");

let registered: Grammar[] | undefined;

/** The language of the files, if this process can parse them. */
export function loadedLanguage(extension: string): string | undefined {
  const builtIn = languageIn(BUILT_IN, extension);
  if (builtIn) return builtIn;
  const installed = registered ?? ownGrammars();
  const grammar = grammarFor(extension, installed);
  if (grammar && !registered) {
    // ast-grep ignores every registration after a process's first.
    astGrep().registerDynamicLanguage(Object.fromEntries(installed.map((each) => [each.language, each])));
    registered = installed;
  }
  return grammar?.language;
}

/** On its own, Go reads `os.Exit($A)` as a type conversion, so an expression is also read as inside a function. */
const goPattern = memoText((pattern): SyntaxRule => {
  const inFunction = (code: string) => `func _() {\n${code}\n}`;
  const code = pattern.trim().replaceAll("$", "_");
  const root = astGrep().parse("go", inFunction(code)).root();
  const expression = root.find({ rule: { kind: "expression_statement" } })?.child(0);
  if (expression?.text() !== code || !/_expression$/.test(String(expression.kind()))) return { pattern };
  return { any: [{ pattern }, { pattern: { context: inFunction(pattern), selector: String(expression.kind()) } }] };
});

export function configOf(code: CodePattern, language: string): NapiConfig {
  const { constraints, ...rule } = mapPatterns(code, language === "go" ? goPattern : (pattern) => ({ pattern }));
  return { rule, constraints } as NapiConfig;
}

function search(root: SgNode, code: CodePattern, language: string): Found[] | string {
  try {
    return root
      .findAll(configOf(code, language))
      .map((node) => ({ index: node.range().start.index, text: node.text() }));
  } catch (error) {
    return messageOf(error);
  }
}

/** The parse runs once, off the main thread. */
export function parseText(language: string, text: string): SearchText {
  const parsed = astGrep().parseAsync(language, text);
  return async (patterns) => {
    const root = (await parsed).root();
    return patterns.map((code) => search(root, code, language));
  };
}

/** The last link in the chain of causes that ast-grep gives. */
export function causeIn(message: string): string {
  return (message.split(/\|->|\nerror: /).at(-1) ?? message).replace(/\s+/g, " ").trim().replace(/\.?$/, ".");
}

/** Why the rule isn't valid in a language that is loaded. */
export function faultIn(code: CodePattern, language: string): string | undefined {
  const result = search(astGrep().parse(language, "").root(), code, language);
  return typeof result === "string" ? causeIn(result) : undefined;
}
