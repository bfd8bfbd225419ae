import * as z from "zod";
import { RESPONSES, SEVERITIES, STATES } from "../core/constraint.ts";
import { compileRegex } from "../core/regex.ts";
import { splitPattern } from "../core/run-pattern.ts";
import { mapping, oneOrMore, scalar, word } from "./schema.ts";

const filled = scalar.refine((text) => text.trim() !== "", "is empty");

const regex = filled.superRefine((source, context) => {
  try {
    compileRegex(source);
  } catch (error) {
    context.addIssue({ code: "custom", message: (error as Error).message });
  }
});

const command = filled.refine(
  (pattern) => !splitPattern(pattern).some((each) => /^(&&?|\|\|?|>>?|<)$|;$/.test(each)),
  "names one command, so it can't hold &&, |, ; or a redirection. For several commands, use a list",
);

const list = <Item extends z.ZodType>(item: Item, description: string) =>
  oneOrMore(item).optional().describe(description);

const LATER = "isn't available in this version.";

const condition = mapping(
  {
    run: list(command, "A program runs with these words."),
    write: list(filled, "A path matching the glob is created, edited, moved or deleted."),
    create: list(filled, "A path matching the glob is created."),
    edit: list(filled, "An existing file matching the glob is changed."),
    delete: list(filled, "A path matching the glob is deleted or moved away."),
    read: list(filled, "The content of a path matching the glob is read."),
    call: list(filled, "A tool whose name matches the glob is called."),
    prompt: list(regex, "A person's prompt matches the regex."),
    text: list(regex, "The regex matches text that a write adds, or one argument or the input of a run or call."),
    removes: list(regex, "The regex matches text that a write takes away."),
    in: list(filled, "The directory where the command runs, or the file, is under the glob."),
    branch: list(filled, "The glob matches the branch acted on; for a push, the destination."),
    unsaved: z.boolean().optional().describe("The effect would destroy work that git doesn't hold."),
    agent: list(filled, "The acting sub-agent has this name."),
  },
  {
    pattern: `${LATER} Use "text" for written text, or "run" for a command.`,
    audit: LATER,
    code: LATER,
    finish: LATER,
    changed: LATER,
  },
);

const given = mapping({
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
    text: scalar.optional().describe("The text that is written, or the call's input."),
    removes: scalar.optional().describe("The text that the write replaces."),
    input: z.unknown().optional().describe("The call's input."),
    given: given.optional(),
  }),
]);

export const frontMatter = mapping(
  {
    id: filled.optional().describe("Defaults to the file's name."),
    version: filled.optional(),
    status: word(STATES).optional().describe("The folder gives the state; in active/, `retiring` only warns."),
    severity: word(SEVERITIES).optional().describe("Defaults to important."),
    response: word(RESPONSES).optional().describe("Defaults to deny, and to warn for a minor rule."),
    when: list(condition, "What the rule is about. A list means any of them."),
    unless: list(condition, "What is excused."),
    examples: mapping({ stop: oneOrMore(example, 0).optional(), pass: oneOrMore(example, 0).optional() }).optional(),
    source: filled.optional().describe("The observation or instruction line that the rule came from."),
    reviewed: filled.optional().describe("The date of the last review."),
  },
  { require: LATER },
);
