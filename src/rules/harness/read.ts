import { isSlipFor, nearest, suggestion } from "../../core/nearest.ts";
import type { Condition, Constraint, Problem } from "../../core/rule/constraint.ts";
import {
  type Declaration,
  HARNESS_SCOPES,
  type HarnessScope,
  NO_TOOL,
  TIERS,
  type Tier,
} from "../../core/rule/harness.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { documentOf, type HarnessEntry } from "./document.ts";
import { isRuler } from "./lines.ts";
import { fieldOf, oneLine } from "./outline.ts";
import { type Tool, toolOf } from "./tool.ts";

const UNRELATED =
  "this file isn't read: it has no rules in the harness format (a heading, then Rule, Enforcement, Tool and Scope).";

const SCOPE_WORDS: Record<HarnessScope, RegExp> = {
  commit: /\b(pre-?)?commits?\b/,
  pr: /\b(prs?|ci|(pull|merge)[ -]requests?)\b/,
  weekly: /\b(weekly|daily|nightly|fortnightly|monthly|quarterly|scheduled)\b/,
  manual: /\b(manual(ly)?|on[ -]demand)\b/,
};
const FIELDS = ["rule", "enforcement", "tool", "scope", "frequency"];

type Report = (line: number, message: string, harmless?: true) => void;

/** A value without its bracketed or trailing remarks and its emphasis. */
function gist(value: string): string {
  return oneLine(value)
    .toLowerCase()
    .replace(/\([^()]*\)|\s[-\u2013\u2014]+\s.*|[*_`"']/g, " ")
    .trim();
}

function tiersOf(entry: HarnessEntry, report: Report): Tier[] {
  const field = fieldOf(entry, "enforcement");
  const outcome = `"${entry.title}" counts as unverified.`;
  if (!field) {
    const message = `there is no Enforcement field, so ${outcome}`;
    report(entry.heading.number, message, fieldOf(entry, "tool") ? undefined : true);
    return [];
  }
  const parts = gist(field.value).split(/[+,&/]|\band\b/);
  const firstWords = parts.map((part) => /[a-z]+/.exec(part)?.[0] ?? "");
  const tiers = TIERS.filter((tier) => firstWords.includes(tier));
  const wrong = firstWords.find(
    (word) => !tiers.includes(word as Tier) && (tiers.length === 0 || nearest(word, TIERS).length > 0),
  );
  if (wrong !== undefined) {
    const message = `Enforcement "${excerpt(oneLine(field.value), 60)}" isn't known. ${suggestion(wrong, TIERS)}`;
    report(field.line, tiers.length === 0 ? `${message} For now, ${outcome}` : message);
  }
  return firstWords[0] === "unverified" ? [] : tiers;
}

function scopesOf(entry: HarnessEntry, report: Report): HarnessScope[] {
  const field = fieldOf(entry, "scope") ?? fieldOf(entry, "frequency");
  const words = gist(field?.value ?? "");
  const scopes = HARNESS_SCOPES.filter((scope) => SCOPE_WORDS[scope].test(words));
  if (scopes.length > 0) {
    for (const word of words.match(/[a-z]{4,}/g) ?? []) {
      const meant = HARNESS_SCOPES.find(
        (scope) => !scopes.includes(scope) && isSlipFor(word, scope) && word[0] === scope[0],
      );
      if (field && meant) report(field.line, `Scope "${word}" isn't known. Did you mean "${meant}"?`);
    }
    return scopes;
  }
  if (entry.section === "garbage-collection") return ["weekly"];
  if (!field) return ["pr"];
  const message = `Scope "${excerpt(words, 60)}" isn't known. ${suggestion(words, HARNESS_SCOPES)}`;
  const isMisspelt = nearest(words, HARNESS_SCOPES).length > 0;
  report(field.line, `${message} For now, "${entry.title}" has the scope manual.`, isMisspelt ? undefined : true);
  return ["manual"];
}

function checkFieldNames(entry: HarnessEntry, report: Report): void {
  const firsts = new Map(FIELDS.map((key) => [key, fieldOf(entry, key)]));
  for (const field of entry.fields) {
    const [meant] = field.key.length > 2 && !FIELDS.includes(field.key) ? nearest(field.key, FIELDS) : [];
    if (meant && !firsts.get(meant))
      report(field.line, `the field "${field.name}" isn't read. Did you mean "${meant}"?`);
    if (FIELDS.includes(field.key) && firsts.get(field.key) !== field)
      report(
        field.line,
        `"${entry.title}" has a second ${field.name}, which isn't read. Is a heading missing above it?`,
      );
  }
}

function whyNotRunnable(tool: Tool, value: string): string | undefined {
  if (tool.kind === "commands")
    return tool.unread && `part of its Tool isn't a command: "${excerpt(oneLine(tool.unread), 80)}"`;
  if (tool.kind === "workflow") return `its Tool is the workflow ${tool.path}, which only GitHub runs`;
  return tool.kind === "none" ? NO_TOOL : `its Tool isn't a command: "${excerpt(oneLine(value), 80)}"`;
}

function constraintOf(entry: HarnessEntry, file: string, report: Report): Constraint {
  checkFieldNames(entry, report);
  const tiers = tiersOf(entry, report);
  const scopes = scopesOf(entry, report);
  const written = fieldOf(entry, "tool")?.value ?? "";
  const tool = tiers.includes("deterministic") ? toolOf(written) : undefined;
  const prose = () =>
    entry.body.flatMap((line) => (isRuler(line) || entry.fields.length > 0 ? [] : line.text)).join(" ");
  const advice = oneLine((fieldOf(entry, "rule") ?? fieldOf(entry, "whatitchecks"))?.value ?? prose());
  const require = {
    ...(tool?.kind === "commands" && { passes: tool.commands }),
    ...(tiers.includes("agent") && { judge: [entry.title, advice].filter(Boolean).join(": ") }),
  };
  const isChecked = Object.keys(require).length > 0;
  const when: Condition[] = [...(scopes.includes("commit") ? [{ run: ["git commit"] }] : []), { audit: scopes }];
  const autoFix = fieldOf(entry, "autofix");
  const declared: Declaration = {
    section: entry.section,
    tier: tiers.at(-1) ?? "unverified",
    scopes,
    not_runnable: tool && whyNotRunnable(tool, written),
    workflow: tool?.kind === "workflow" ? tool.path : undefined,
    auto_fix: autoFix && /^(true|yes)\b/.test(gist(autoFix.value)),
    fields: Object.fromEntries(entry.fields.map(({ name, value }) => [name, value])),
  };
  return {
    id: entry.id,
    statement: entry.title,
    advice,
    severity: "important",
    // The hook only warns about these rules. The audit is what fails on them.
    response: "warn",
    state: "active",
    when: isChecked ? when : [],
    unless: [],
    require: isChecked ? require : undefined,
    examples: { stop: [], pass: [] },
    origin: "project",
    format: "harness",
    file,
    line: entry.heading.number,
    declared,
  };
}

/** A fault in one rule is reported, and never costs the others. */
export function parseHarness(text: string, file: string): { value: Constraint[]; problems: Problem[] } {
  const { recognised, entries, strays, unclosed } = documentOf(text);
  const problems: Problem[] = [];
  const report: Report = (line, message, harmless) =>
    problems.push({ file, line, message, ...(harmless && { harmless }) });
  if (unclosed) report(unclosed, "this comment is never closed, so nothing below it is read. End it with -->.");
  else if (!recognised) report(1, UNRELATED, true);
  for (const { title, heading } of strays)
    report(heading.number, `"${title}" isn't read here. Move it under Constraints or Garbage Collection.`);
  return { value: entries.map((entry) => constraintOf(entry, file, report)), problems };
}
