import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { messageOf } from "../../core/errors.ts";
import type { Found } from "../../core/match/regex.ts";
import { memoText } from "../../core/memo.ts";
import { BUILT_IN, languageIn } from "../../core/syntax/languages.ts";
import { type CodePattern, mapPatterns, type SyntaxRule } from "../../core/syntax/rule.ts";
import { type GrammarPackage, grammarFor, ownGrammars, ownRequire } from "./grammars.ts";

/** The matches of each rule in one text, or ast-grep's message if the rule isn't valid in its language. */
export type SearchText = (patterns: CodePattern[]) => Promise<(Found[] | string)[]>;

export interface ParsedText {
  search: SearchText;
  /** The rules that are known to have no match, without a search of their own. */
  absent: Promise<CodePattern[]>;
}

/** ast-grep compiles a rule anew for each node that it is tried on, so for more than these a walk is quicker. */
const MOST_CANDIDATES = 20;

const astGrep = (): typeof import("@ast-grep/napi") => ownRequire()("@ast-grep/napi");

let registered: GrammarPackage[] | undefined;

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

const foundAt = (node: SgNode): Found => ({ index: node.range().start.index, text: node.text() });

/** The result, or ast-grep's message if it refuses a rule. */
function orMessage<Result>(search: () => Result): Result | string {
  try {
    return search();
  } catch (error) {
    return messageOf(error);
  }
}

const faultsIn = memoText((language) => {
  const root = astGrep().parse(language, "").root();
  return memoText((json) => {
    const result = orMessage(() => root.find(configOf(JSON.parse(json), language)));
    return typeof result === "string" ? causeIn(result) : undefined;
  });
});

/** Why the rule isn't valid in a language that is loaded. */
export function faultIn(code: CodePattern, language: string): string | undefined {
  return faultsIn(language)(JSON.stringify(code));
}

/**
 * The parse runs once, off the main thread. Walking the tree costs more than matching does, so one walk finds the nodes
 * that match any of the `expected` rules, and each of those then needs to try only these nodes.
 */
export function parseText(language: string, text: string, expected: CodePattern[]): ParsedText {
  const valid = expected.filter((code) => !faultIn(code, language));
  const parsed = astGrep()
    .parseAsync(language, text)
    .then((tree) => {
      const any = valid.map((code) => configOf(code, language).rule);
      return { root: tree.root(), candidates: any.length > 1 ? tree.root().findAll({ rule: { any } }) : undefined };
    });
  const search: SearchText = async (patterns) => {
    const { root, candidates } = await parsed;
    const nodesFor = (code: CodePattern) =>
      candidates && candidates.length <= MOST_CANDIDATES && valid.includes(code)
        ? candidates.filter((node) => node.matches(configOf(code, language)))
        : root.findAll(configOf(code, language));
    return patterns.map((code) => orMessage(() => nodesFor(code).map(foundAt)));
  };
  return { search, absent: parsed.then(({ candidates }) => (candidates?.length === 0 ? valid : [])) };
}

/** The last link in the chain of causes that ast-grep gives. */
export function causeIn(message: string): string {
  return (message.split(/\|->|\nerror: /).at(-1) ?? message).replace(/\s+/g, " ").trim().replace(/\.?$/, ".");
}
