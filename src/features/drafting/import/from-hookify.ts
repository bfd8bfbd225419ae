import { messageOf } from "../../../core/errors.ts";
import { escapeRegex } from "../../../core/match/regex.ts";
import type { Condition, Example } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import type { Interpretation, Proposal } from "../proposal.ts";
import { fileIn } from "../propose/places.ts";
import { globsOf, sampleOf } from "../regex-samples.ts";
import type { HookifyRule } from "./hookify-rule.ts";

type Test = HookifyRule["conditions"][number];
type Checks = Pick<Proposal, "when" | "unless" | "examples">;

const OPERATORS: Record<string, (text: string) => string> = {
  contains: (text) => text,
  not_contains: (text) => text,
  equals: (text) => `^${text}$`,
  starts_with: (text) => `^${text}`,
  ends_with: (text) => `${text}$`,
};
const isNegative = ({ operator }: Test) => operator === "not_contains";

function sourceOf({ operator, pattern }: Test): string {
  if (operator === "regex_match") return pattern.replace(/^\(\?i\)/, "");
  if (!Object.hasOwn(OPERATORS, operator)) throw new Error(`its operator "${operator}" is unknown`);
  return OPERATORS[operator]?.(escapeRegex(pattern)) ?? "";
}

/** One regex for all the tests of a field, and a text that it matches. Hookify's regexes ignore letter case. */
function combined(tests: Test[]): { regex: string[]; sample: string } | undefined {
  const [first] = tests;
  if (!first) return undefined;
  const ahead = (test: Test) => `(?${isNegative(test) ? "!" : "="}[\\s\\S]*?(?:${sourceOf(test)}))`;
  const source =
    tests.length === 1 && !isNegative(first) ? sourceOf(first) : `(?<![\\s\\S])${tests.map(ahead).join("")}`;
  const samples = tests.filter((test) => !isNegative(test)).map((test) => sampleOf(sourceOf(test)));
  if (samples.includes(undefined)) throw new Error("no example of what its pattern matches could be made");
  return {
    regex: [`${tests.some(({ operator }) => operator === "regex_match") ? "(?i)" : ""}${source}`],
    sample: samples.join(" ") || "example",
  };
}

function fileChecks(paths: Test[], added: Test[], removed: Test[]): Checks {
  const globsFor = (test: Test) => {
    const globs = globsOf(sourceOf(test));
    if (!globs) throw new Error(`its path pattern "${test.pattern}" can't be written as globs`);
    return globs;
  };
  const [write = ["**"], within, ...more] = paths.filter((test) => !isNegative(test)).map(globsFor);
  if (more.length > 0) throw new Error("it has more than two path patterns");
  const spared = paths
    .filter(isNegative)
    .flatMap(globsFor)
    .map((glob) => `!${glob}`);
  const [text, removes] = [combined(added), combined(removed)];
  const when: Condition = { write: [...write, ...spared], in: within, text: text?.regex, removes: removes?.regex };
  const [own, other] = [write, within ?? []].map((globs) =>
    globs
      .slice(0, 1)
      .map((glob) => fileIn(glob, "").replace(/\/example\.ts$/, "/"))
      .join(""),
  );
  const path = [own, other]
    .sort((a = "") => (a.endsWith("/") ? -1 : 1))
    .join("")
    .replace(/\/$/, "/example.ts");
  const stop: Example = { write: path, text: text?.sample ?? "", removes: removes?.sample };
  return { when: [when], examples: { stop: [stop], pass: [{ read: path }] } };
}

function checksOf({ event, conditions }: HookifyRule): Checks {
  const of = (...fields: string[]) => conditions.filter(({ field }) => fields.includes(field));
  const [commands, prompts, paths] = [of("command"), of("user_prompt", "prompt"), of("file_path")];
  const [added, removed] = [of("new_text", "new_string", "content"), of("old_text", "old_string")];
  const whole = (...kinds: Test[][]) => conditions.length > 0 && kinds.flat().length === conditions.length;
  const text = whole(commands) || whole(prompts) ? combined(conditions) : undefined;
  // `pattern` sees a command line as it was typed, as hookify does, and also what is written, which hookify doesn't.
  if (text && whole(commands))
    return {
      when: [{ pattern: text.regex }],
      unless: [{ write: ["**"] }],
      examples: { stop: [{ run: text.sample }], pass: [{ write: "notes.txt", text: text.sample }] },
    };
  if (text)
    return { when: [{ prompt: text.regex }], examples: { stop: [{ prompt: text.sample }], pass: [{ run: "ls" }] } };
  if (event !== "stop" && whole(paths, added, removed)) return fileChecks(paths, added, removed);
  throw new Error(
    event === "stop"
      ? "it searches the transcript at a stop. Say what must have run: constraints add"
      : "it has no pattern on a command, a file or a prompt",
  );
}

/** A hookify rule as one of ours. */
export function readHookify(rule: HookifyRule): Interpretation {
  if (!rule.enabled) return { kind: "guidance", why: "it is disabled" };
  try {
    const statement = `Always follow the hookify rule ${rule.name}`.trim();
    const advice = excerpt(rule.message.replace(/\s+/g, " "), 1000);
    return {
      kind: "checkable",
      partly: false,
      proposals: [{ statement, advice, response: rule.blocks ? "deny" : "warn", ...checksOf(rule) }],
    };
  } catch (error) {
    return { kind: "guidance", why: messageOf(error) };
  }
}
