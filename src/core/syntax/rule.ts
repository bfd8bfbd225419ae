/** An ast-grep rule. A node matches if all of the keys hold. */
export interface SyntaxRule {
  pattern?: string | { context: string; selector?: string; strictness?: string };
  kind?: string;
  regex?: string;
  nthChild?: number | string | { position: number | string; ofRule?: SyntaxRule; reverse?: boolean };
  inside?: SyntaxRelation;
  has?: SyntaxRelation;
  precedes?: SyntaxRelation;
  follows?: SyntaxRelation;
  not?: SyntaxRule;
  all?: SyntaxRule[];
  any?: SyntaxRule[];
}

interface SyntaxRelation extends SyntaxRule {
  stopBy?: "neighbor" | "end" | SyntaxRule;
  field?: string;
}

/** One item of `code`. `constraints` has a rule for each of the patterns' `$VARIABLES` that it narrows. */
export type CodePattern = string | (SyntaxRule & { constraints?: Record<string, SyntaxRule> });

/** The names and keywords of a pattern, without its `$VARIABLES`. */
function wordsOf(pattern: string): string[] {
  return pattern.replace(/\$+[A-Z_0-9]*/g, " ").match(/[A-Za-z_]\w*/g) ?? [];
}

/** False if the text lacks a word that any match would need, so that it needn't be parsed. */
export function mayMatch(rule: string | SyntaxRule, text: string): boolean {
  if (typeof rule === "string") return wordsOf(rule).every((word) => text.includes(word));
  const { pattern, inside, has, precedes, follows, all = [], any } = rule;
  const needed = [typeof pattern === "string" ? pattern : undefined, inside, has, precedes, follows, ...all];
  return (
    needed.every((each) => each === undefined || mayMatch(each, text)) &&
    (any?.some((each) => mayMatch(each, text)) ?? true)
  );
}

/** A copy in which `replace` has rewritten each rule whose pattern is plain text, at any depth. */
export function mapPatterns(code: CodePattern, replace: (pattern: string) => SyntaxRule): Exclude<CodePattern, string> {
  return JSON.parse(JSON.stringify(typeof code === "string" ? { pattern: code } : code), (_, value) => {
    if (typeof value?.pattern !== "string") return value;
    const { pattern, ...rest } = value;
    const replaced = replace(pattern);
    // The pattern goes first, since the other keys may use the variables that it binds.
    return replaced.pattern ? { ...rest, ...replaced } : { ...rest, all: [replaced, ...(rest.all ?? [])] };
  });
}
