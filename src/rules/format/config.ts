import * as z from "zod";
import { type Config, DEFAULTS, PACKS, UNDO_DEFAULTS } from "../../core/rule/config.ts";
import { mapping, numeric, oneOrMore, scalar, word } from "../../files/schema.ts";
import { type Parsed, Yaml } from "../../files/yaml.ts";
import { condition } from "./constraint-schema.ts";
import { withValidExceptions } from "./exceptions.ts";
import { modelSchema } from "./model-config.ts";

const count = (fallback: number, description: string) =>
  numeric(z.int().min(1, "must be 1 or more")).optional().describe(`${description} Defaults to ${fallback}.`);

const megabytes = (fallback: number, description: string) =>
  numeric(z.number().positive("must be more than 0")).optional().describe(`${description} Defaults to ${fallback}.`);

const { thresholds, circuit_breaker: breaker, lifecycle } = DEFAULTS;

const KEYS = {
  directory: z.string().min(1, "is empty").optional().describe("Where the rules are, from the project's root."),
  packs: oneOrMore(word(PACKS), 0)
    .optional()
    .describe("The built-in packs to load. Defaults to all; guard is always on."),
  disable: oneOrMore(
    scalar.refine((id) => !id.startsWith("guard-"), "the guard's rules can't be turned off"),
    0,
  )
    .optional()
    .describe("Ids of rules to turn off."),
  except: z
    .record(z.string(), oneOrMore(condition))
    .optional()
    .describe("A built-in rule's id, and a condition or a list of them to add to its `unless`. Not for the guard."),
  thresholds: mapping({
    R: count(thresholds.R, "Recurrences that make an observation eligible."),
    C: count(thresholds.C, "Confirmations that make an observation eligible."),
    false_positive_max: numeric(z.number().min(0).max(1))
      .optional()
      .describe(`The share of dismissals that makes it ineligible. Defaults to ${thresholds.false_positive_max}.`),
  }).optional(),
  circuit_breaker: mapping({
    critical_threshold: count(breaker.critical_threshold, "Violations that open a critical rule's circuit."),
    important_threshold: count(breaker.important_threshold, "Violations that open an important rule's circuit."),
    minor_threshold: count(breaker.minor_threshold, "Violations that open a minor rule's circuit."),
    window_days: count(breaker.window_days, "Days for which a violation counts."),
  }).optional(),
  lifecycle: mapping({
    review_reminder_days: count(lifecycle.review_reminder_days, "Days after a review until the reminder."),
  }).optional(),
  learning: mapping({
    live: z
      .boolean()
      .optional()
      .describe("Whether the hook looks for mistakes while an agent works. Defaults to true."),
  }).optional(),
  undo: z
    .union([
      z.boolean(),
      mapping({
        days: count(UNDO_DEFAULTS.days, "Days for which a call can be undone."),
        max_file_mb: megabytes(UNDO_DEFAULTS.max_file_mb, "The largest file that is copied, in MB."),
        max_total_mb: megabytes(UNDO_DEFAULTS.max_total_mb, "The most that the copies take up, in MB."),
      }),
    ])
    .optional()
    .describe("The copies of unsaved work that `constraints undo` restores. False keeps none."),
  model: modelSchema.optional(),
};

export const configSchema = mapping(KEYS);

/** A project's `model` is ignored, so whatever it holds spoils nothing else. */
const projectSchema = mapping({
  ...KEYS,
  model: z
    .unknown()
    .transform(() => ({}))
    .optional(),
});

export function parseConfig(text: string, file: string, personal = false): Parsed<Config> {
  const yaml = new Yaml(text, file);
  const parsed = yaml.read(personal ? configSchema : projectSchema, Object.keys(KEYS));
  if (parsed.value) {
    const { value, problems } = withValidExceptions(parsed.value, yaml);
    return { value, problems: [...parsed.problems, ...problems] };
  }
  // A mistake elsewhere in the file mustn't hide the project's rules.
  const directory = yaml.read(z.object({ directory: KEYS.directory })).value;
  return { ...parsed, fallback: directory };
}
