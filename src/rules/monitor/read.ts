import * as z from "zod";
import { LEVELS } from "../../core/rule/compliance.ts";
import { type Condition, type PatternLimits, type Problem, withConsequence } from "../../core/rule/constraint.ts";
import { type Enforcement, LEVEL_SEVERITIES, type MonitorRule, type MonitorRules } from "../../core/rule/monitor.ts";
import { looseMapping, oneOrMore, regex, scalar, word } from "../../files/schema.ts";
import { type Parsed, Yaml } from "../../files/yaml.ts";

const AST_PATTERNS = {
  "console-log": ["console.log($$$)"],
  eval: ["eval($$$)"],
  "empty-catch": ["try { $$$ } catch ($E) {}", "try { $$$ } catch {}"],
};
const SCRIPTS = ["*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"];

const TOOLS =
  "Bash Write Edit MultiEdit NotebookEdit Read Grep Glob WebFetch WebSearch Task Skill UserPromptSubmit".split(" ");

/** `write` and `Edit|Write`, as a hook's matcher has it, would otherwise name no tool and so never match. */
const toolNames = oneOrMore(z.string(), 0).transform((names) =>
  names
    .flatMap((name) => name.split(/[\s,|]+/).filter(Boolean))
    .map((name) => TOOLS.find((tool) => tool.toLowerCase() === name.toLowerCase()) ?? name),
);

const yesOrNo = z.preprocess(
  (value) =>
    typeof value === "string"
      ? ({ true: true, yes: true, on: true, false: false, no: false, off: false }[value.toLowerCase()] ?? value)
      : value,
  z.boolean(),
);
const levels = oneOrMore(word(LEVELS), 0).optional();
const paths = oneOrMore(z.union([scalar, looseMapping({ path: scalar }).transform(({ path }) => path)]), 0).optional();

const enforcementKeys = {
  enabled: yesOrNo.optional(),
  blocking_levels: levels,
  warning_levels: levels,
  info_levels: levels,
};
const enforcement = looseMapping(enforcementKeys);

export const monitorRule = looseMapping({
  id: scalar,
  pattern: regex.optional(),
  message: scalar.optional(),
  description: scalar.optional(),
  severity: word(LEVELS).default("warning"),
  enabled: yesOrNo.default(true),
  group: scalar.optional(),
  suggestion: scalar.optional(),
  flags: z
    .string()
    .regex(/^[dgimsuy]*$/, "takes JavaScript's regex flags, such as i, m or s")
    .optional(),
  applies_to: oneOrMore(z.string()).optional(),
  tool_filter: toolNames.optional(),
  file_pattern: regex.optional(),
  exceptions: paths,
  whitelist: paths,
  semantic_validation: yesOrNo.optional(),
  ast: word(["console-log", "eval", "empty-catch"]).optional(),
  validation_type: z.unknown().optional(),
  check_type: z.unknown().optional(),
}).refine((rule) => rule.pattern || rule.ast || rule.validation_type || rule.check_type, {
  error: 'the rule has no "pattern"',
  when: ({ issues }) => issues.length === 0,
});

type Rule = z.output<typeof monitorRule>;

const top = looseMapping({
  constraints: z.array(z.unknown()),
  constraint_groups: z.array(z.unknown()).optional(),
  enforcement: z.unknown().optional(),
});
const group = looseMapping({ id: scalar, name: scalar.optional() });

/** With the fields that it takes from others through YAML's `<<` key. */
function merged(raw: unknown): unknown {
  const { "<<": bases, ...own } = Object(raw);
  return bases ? Object.assign({}, ...[bases].flat().reverse().map(merged), own) : raw;
}

function withFlags(pattern: string, flags = ""): string {
  const [inline = "", letters = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const all = [...new Set(letters + flags.replace(/[^ims]/g, ""))].join("");
  return (all && `(?${all})`) + pattern.slice(inline.length);
}

function conditionsOf(rule: Rule): Condition[] {
  const except = [...(rule.exceptions ?? []), ...(rule.whitelist ?? [])];
  const tools = rule.tool_filter?.length ? rule.tool_filter : undefined;
  const limits: PatternLimits = { tools, file: rule.file_pattern, except: except.length > 0 ? except : undefined };
  const targets = new Set(
    (rule.applies_to ?? ["content"]).map((target) =>
      /^file_?(path|name)$/i.test(target) ? "path" : /^(user_?)?prompts?$/i.test(target) ? "prompt" : undefined,
    ),
  );
  const { pattern, ast } = rule;
  const byPattern = pattern
    ? [...targets].map((on): Condition => ({ pattern: [withFlags(pattern, rule.flags)], limits: { ...limits, on } }))
    : [];
  return ast ? [...byPattern, { write: SCRIPTS, code: AST_PATTERNS[ast], limits }] : byPattern;
}

function constraintOf(rule: Rule, file: string, line: number, groups: Map<string, string>): MonitorRule {
  const statement = (rule.message ?? rule.description ?? rule.id).trim();
  const when = conditionsOf(rule);
  const judge = `What the pattern ${rule.pattern} matched is a false alarm: the action doesn't really break the rule "${statement}"`;
  return {
    id: rule.id,
    statement,
    advice: rule.suggestion?.trim() ?? "",
    severity: LEVEL_SEVERITIES[rule.severity],
    level: rule.severity,
    // The enforcement settings, which may be in another file, decide this.
    response: "log",
    state: "active",
    when,
    unless: [],
    require: rule.semantic_validation && when.length > 0 ? { judge, findingStands: true } : undefined,
    examples: { stop: [], pass: [] },
    group: rule.group && (groups.get(rule.group) ?? rule.group),
    groupId: rule.group,
    origin: "project",
    format: "monitor",
    file,
    line,
  };
}

/**
 * Each rule is parsed separately, so a broken one doesn't affect the others. Its `last` good version is used instead.
 */
export function parseMonitor(text: string, file: string, last?: MonitorRules): Parsed<MonitorRules> {
  // Other tools use this name too.
  if (file.endsWith("/constraints.yaml") && !/^[ \t-]*["']?pattern["']?\s*:|[{,]\s*"?pattern"?\s*:/im.test(text)) {
    return { value: { constraints: [], disabled: [], enforcement: {} }, problems: [] };
  }
  const yaml = new Yaml(text, file);
  const whole = yaml.read(top);
  if (!whole.value) return { problems: whole.problems };
  const settings = yaml.readPart(["enforcement"], whole.value.enforcement ?? {}, enforcement);
  const problems: Problem[] = settings.problems;
  const groups = new Map(
    whole.value.constraint_groups
      ?.flatMap((each) => group.safeParse(each).data ?? [])
      .map(({ id, name }) => [id, name ?? id]),
  );
  const rules = new Map<string, { constraint: MonitorRule; enabled: boolean }>();
  for (const [index, raw] of whole.value.constraints.entries()) {
    const path = ["constraints", index];
    const { value, problems: own } = yaml.readPart(path, merged(raw), monitorRule);
    const id = value?.id ?? String(Object(raw).id);
    const constraint = value
      ? constraintOf(value, file, yaml.lineOf(path), groups)
      : last?.constraints.find((each) => each.id === id);
    const consequence = constraint ? "Its last good version stays in force." : "That rule isn't enforced.";
    problems.push(...own.map((problem) => withConsequence(problem, consequence)));
    if (rules.has(id))
      problems.push(
        yaml.problem(
          path,
          `the id ${id} is also used on line ${rules.get(id)?.constraint.line}. This later rule replaces that one.`,
        ),
      );
    if (constraint) rules.set(id, { constraint, enabled: value?.enabled ?? !last?.disabled.includes(id) });
  }
  const all = [...rules.values()];
  const disabled = all.filter(({ enabled }) => !enabled).map(({ constraint }) => constraint.id);
  return {
    value: { constraints: all.map(({ constraint }) => constraint), disabled, enforcement: settings.value ?? {} },
    problems,
  };
}

/** The settings may stand bare, or under an `enforcement` key. */
export function parseEnforcement(text: string, file: string): Parsed<Enforcement> {
  const schema = looseMapping({ ...enforcementKeys, enforcement: enforcement.optional() });
  return new Yaml(text, file).read(schema.transform(({ enforcement: wrapped, ...bare }) => wrapped ?? bare));
}
