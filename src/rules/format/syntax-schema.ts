import * as z from "zod";
import type { CodePattern, SyntaxRule } from "../../core/syntax/rule.ts";
import { filled, mapping, word } from "../../files/schema.ts";

const HINTS = {
  rule: 'is ast-grep\'s own wrapper. Put its keys directly under "code".',
  language: "isn't needed: the file's extension gives it.",
  stopBy: 'belongs inside "inside", "has", "precedes" or "follows".',
};

const rule: z.ZodType = z.lazy(() => mapping(KEYS, HINTS));

const relation: z.ZodType = z.lazy(() =>
  mapping(
    {
      ...KEYS,
      stopBy: z
        .union([z.enum(["neighbor", "end"], 'must be "neighbor", "end" or a rule'), rule])
        .optional()
        .describe("How far to look: at the nearest nodes only (the default), to the end, or until a rule matches."),
      field: filled.optional().describe("The child must be in this field of its parent, such as `body`."),
    },
    HINTS,
  ),
);

const rules = z.array(rule).min(1, "is an empty list");
const position = z.union([z.number(), z.string()]);

const KEYS = {
  pattern: z
    .union([
      filled,
      mapping({
        context: filled.describe("Code that parses on its own."),
        selector: filled.optional().describe("The kind of the node in it that is the pattern."),
        strictness: word(["cst", "smart", "ast", "relaxed", "signature"]).optional(),
      }),
    ])
    .optional()
    .describe("Code, in which $NAME stands for one node and $$$ for any number."),
  kind: filled.optional().describe("The node's kind in the language's tree-sitter grammar."),
  regex: filled.optional().describe("The node's text has a match. The syntax is Rust's, which has no look-around."),
  nthChild: z
    .union([position, mapping({ position, ofRule: rule.optional(), reverse: z.boolean().optional() })])
    .optional()
    .describe("The node's place among its named siblings, from 1, or a formula such as n+2."),
  inside: relation.optional().describe("The parent matches; with `stopBy: end`, any ancestor."),
  has: relation.optional().describe("A child matches; with `stopBy: end`, any descendant."),
  precedes: relation.optional().describe("The next sibling matches."),
  follows: relation.optional().describe("The previous sibling matches."),
  not: rule.optional().describe("The node doesn't match this rule."),
  all: rules.optional().describe("The node matches all of these."),
  any: rules.optional().describe("The node matches one of these."),
} satisfies Record<keyof SyntaxRule, z.ZodType>;

export const codePattern = z.union([
  filled,
  mapping(
    { ...KEYS, constraints: z.record(z.string(), rule).optional().describe("A rule for a variable, named without $.") },
    HINTS,
  ),
]) as z.ZodType<CodePattern>;
