import * as z from "zod";
import { FILTERS } from "../../core/filters/table.ts";
import { splitPattern } from "../../core/match/run-pattern.ts";
import { REQUIREMENT_KEYS, REQUIREMENTS } from "../../core/requirements/table.ts";
import {
  AUDIT_SCOPES,
  type Filters,
  HARMS,
  type KeyDefinition,
  RESPONSES,
  type Requirements,
  SEVERITIES,
  STATES,
  type Values,
} from "../../core/rule/constraint.ts";
import { filled, mapping, oneOrMore, regex, scalar, word } from "../../files/schema.ts";
import { branchesAsTyped, commandsAsTyped, globsAsTyped } from "./as-typed.ts";
import { codePattern } from "./syntax-schema.ts";

/** `dist/, build/` would be one glob that matches nothing. */
const single = filled.refine(
  (text) => !/,\s/.test(text.replace(/"[^"]*"|'[^']*'|\{[^}]*\}/g, "")),
  "has a comma. To give several, use a list: [a, b]",
);

const command = single.refine(
  (pattern) => !splitPattern(pattern).some((each) => /^(&&?|\|\|?|>>?|<)$|;$/.test(each)),
  "names one command, so it can't hold &&, |, ; or a redirection. For several commands, use a list, and for a pipe, pipes_to",
);

const list = <Item extends z.ZodType>(item: Item, description: string) =>
  oneOrMore(item).optional().describe(description);

const listOf = (item: typeof single, asTyped: (text: string) => string[], description: string) =>
  oneOrMore(item)
    .transform((items) => items.flatMap(asTyped))
    .optional()
    .describe(description);
const globs = (description: string) => listOf(single, globsAsTyped, description);

/** Several lines are ambiguous: they could mean all of the commands, or any one. */
const oneCommand = command.refine(
  (text) => !text.trim().includes("\n"),
  "has several lines. To give several, use a list: [a, b]",
);

const ran = z.union([
  oneCommand.transform((pattern) => ({ any: commandsAsTyped(pattern) })),
  mapping({
    any: oneOrMore(command)
      .transform((items) => items.flatMap(commandsAsTyped))
      .describe("Any one of these commands."),
    in: filled
      .refine((dir) => !/^[/~]|^\.\.|[*?]/.test(dir), "must be one folder in the project, such as apps/web")
      .optional()
      .describe("Where it must run."),
    watch: globs("Only a change to these files voids the run."),
  }),
]);

const script = single.refine(
  (file) => /\.[cm]?[jt]s$/i.test(file),
  "must be the path of a JavaScript or TypeScript file",
);

/** A criterion may be `true`, which stands for the rule's own statement. */
type Reader<Value> = z.ZodOptional<z.ZodType<Value extends string ? Value | true : Value>>;

const READERS: { [Kind in keyof Values]: (description: string) => Reader<Values[Kind]> } = {
  boolean: (description) => z.boolean().optional().describe(description),
  texts: (description) => list(filled, description),
  globs,
  branches: (description) => listOf(single, branchesAsTyped, description),
  regexes: (description) => list(regex, description),
  harms: (description) => list(word(HARMS), description),
  codePatterns: (description) => list(codePattern, description),
  scripts: (description) => list(script, description),
  runs: (description) => list(ran, description),
  conditions: (description) => list(condition, description),
  criterion: (description) =>
    z
      .union([filled, z.literal(true)])
      .optional()
      .describe(description),
};

function shapeOf<Keys>(table: Record<keyof Keys, KeyDefinition<unknown>>) {
  const definitions = Object.entries<KeyDefinition<unknown>>(table);
  const readers = definitions.map(([key, { value, description }]) => [key, READERS[value](description)]);
  return Object.fromEntries(readers) as { [Key in keyof Keys]: Reader<Keys[Key]> };
}

export const condition = mapping(
  {
    run: listOf(command, commandsAsTyped, "A program runs with these words."),
    write: globs("A path matching the glob is created, edited, moved or deleted."),
    create: globs("A path matching the glob is created."),
    edit: globs("An existing file matching the glob is changed."),
    delete: globs("A path matching the glob is deleted or moved away."),
    read: globs("The content of a path matching the glob is read."),
    call: globs("A tool whose name matches the glob is called."),
    prompt: list(regex, "A person's prompt matches the regex."),
    pattern: list(regex, "The regex matches the action's raw text, as in Constraint Monitor."),
    audit: list(word(AUDIT_SCOPES), "`constraints audit` runs for this scope."),
    finish: z.literal(true, "can only be true").optional().describe("The agent is about to end its turn."),
    ...shapeOf<Filters>(FILTERS),
  },
  Object.fromEntries(REQUIREMENT_KEYS.map((key) => [key, 'belongs under "require", not in a condition.'])),
);

const requirement = mapping(shapeOf<Requirements>(REQUIREMENTS));

/** Keys of the prose-only Constraint Engine skill. They are kept in the file, and have no effect. */
const SKILL_KEYS = `R C D r_count c_count d_count n_count c_unique_users sources tags scope intent slug type updated
  source_observation auto_generated generator_version circuit_breaker`.split(/\s+/);

/** That skill also keeps the strength of its evidence under `status`. */
const SKILL_STRENGTH = /^N=\d+$/;

const given = mapping({
  changed: globs("Files that have changed."),
  ran: list(filled, "Required commands that have passed, spelt as in the rule."),
  did: z.boolean().optional().describe("What `require.did` asks for has happened."),
  failing: z.boolean().optional().describe("The tests last failed."),
  untested: z.boolean().optional().describe("The code has changed since the tests last ran."),
  passes: z.boolean().optional().describe("The required tools pass."),
  invariant: z.boolean().optional().describe("The required invariants hold."),
  judge: z.boolean().optional().describe("The judge agrees."),
  approval: list(filled, "Approvals that have been given."),
  branch: filled.optional(),
  unsaved: z.boolean().optional(),
  agent: filled.optional(),
  in: filled.optional().describe("The directory where the action happens."),
  files: z.record(z.string(), z.string()).optional().describe("Files that exist, as path: content."),
});

const example = z.union([
  filled.transform((run) => ({ run })),
  mapping({
    run: filled.optional(),
    write: filled.optional(),
    create: filled.optional(),
    edit: filled.optional(),
    delete: filled.optional(),
    read: filled.optional(),
    call: filled.optional(),
    prompt: filled.optional(),
    finish: z.literal(true).optional(),
    audit: word(AUDIT_SCOPES).optional(),
    text: scalar.optional().describe("The text that is written, the call's input, or the closing message."),
    removes: scalar.optional().describe("The text that the write replaces."),
    input: z.unknown().optional().describe("The call's input."),
    given: given.optional(),
  }),
]);

export const frontMatter = mapping({
  id: filled.optional().describe("Defaults to the file's name."),
  version: filled.optional(),
  status: z
    .preprocess((status) => (SKILL_STRENGTH.test(String(status)) ? undefined : status), word(STATES).optional())
    .optional()
    .describe("The folder gives the state; in active/, `retiring` only warns."),
  severity: word(SEVERITIES).optional().describe("Defaults to important."),
  response: word(RESPONSES).optional().describe("Defaults to deny, and to warn for a minor rule."),
  when: list(condition, "What the rule is about. A list means any of them."),
  unless: list(condition, "What is excused."),
  require: requirement.optional().describe("What must be true first. Without it, what `when` picks is forbidden."),
  examples: mapping({ stop: oneOrMore(example, 0).optional(), pass: oneOrMore(example, 0).optional() }).optional(),
  source: filled.optional().describe("The observation or instruction line that the rule came from."),
  reviewed: filled
    .refine(
      (date) => /^\d{4}-\d\d-\d\d/.test(date) && !Number.isNaN(Date.parse(date)),
      "must be a date such as 2026-02-10",
    )
    .optional()
    .describe("The date of the last review."),
  created: filled.optional(),
  ...(Object.fromEntries(SKILL_KEYS.map((key) => [key, z.unknown().optional().meta({ deprecated: true })])) as object),
});
