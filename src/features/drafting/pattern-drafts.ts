import { basename } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";
import { compileRegex } from "../../core/match/regex.ts";
import type { Constraint, Example, Response, Severity } from "../../core/rule/constraint.ts";
import { dateOf } from "../../core/time.ts";
import { stopsExample } from "../../enforce/examples.ts";
import { inGroups } from "../../enforce/time-limit.ts";
import { writeAtomically } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { constraintText } from "../../rules/format/constraint-text.ts";
import { activeCount } from "../insights/status/summary.ts";
import { type Draft, draftOf, saveDraft, saveDraftText } from "./drafts.ts";
import { constraintOf, type Proposal } from "./proposal.ts";
import { sampleOf } from "./regex-samples.ts";
import { faultsOf } from "./testing/verify.ts";

/** A regex rule, in Constraint Monitor's words. */
export interface PatternRule {
  id: string;
  pattern: string;
  message: string;
  severity?: keyof typeof WEIGHTS;
  enabled?: boolean;
  suggestion?: string;
  /** A text that breaks the rule. Needed only when none can be made from the pattern. */
  example?: string;
}

export interface PatternDrafts {
  drafts: (Draft & { given_id: string })[];
  /** Rules that were to be switched off, which only a person can do. */
  left_on: string[];
  active_constraints: number;
}

const WEIGHTS = {
  critical: { severity: "critical" },
  error: { severity: "important" },
  important: { severity: "important" },
  warning: { severity: "minor" },
  minor: { severity: "minor" },
  info: { severity: "minor", response: "log" },
} satisfies Record<string, { severity: Severity; response?: Response }>;

const HARMLESS: Example[] = [{ write: "notes.txt", text: "total = 1" }, { run: "ls" }, { run: "pwd" }];

async function firstThat(stops: boolean, rule: Constraint, examples: Example[]): Promise<Example[]> {
  for (const example of examples) if ((await stopsExample(rule, example)) === stops) return [example];
  return [];
}

/** The proposal, with examples that show it at work, or what is wrong with it. */
async function proposalOf(rule: PatternRule): Promise<Proposal | string[]> {
  const { id, pattern, message, severity = "warning", suggestion = "", example } = rule;
  let text: string | undefined;
  try {
    compileRegex(pattern);
    text = example ?? sampleOf(pattern);
  } catch (error) {
    return [messageOf(error)];
  }
  const proposal: Proposal = {
    ...WEIGHTS[severity],
    statement: message,
    advice: suggestion,
    when: [{ pattern: [pattern] }],
    examples: { stop: [], pass: [] },
    source: `update_constraints ${id}`,
  };
  const bare = constraintOf(proposal, id);
  const stop = text ? await firstThat(true, bare, [{ write: "notes.txt", text }, { run: text }]) : [];
  if (stop.length === 0)
    return [example ? `The pattern doesn't match its "example".` : 'Add "example": a text that the pattern matches.'];
  proposal.examples = { stop, pass: await firstThat(false, bare, HARMLESS) };
  if (proposal.examples.pass.length === 0) return ["It is too broad: it stops everyday commands and edits."];
  const faults = await faultsOf(constraintOf(proposal, id));
  return faults.length > 0 ? faults : proposal;
}

/** The draft takes the given id where that is free. A rule that is sent again replaces its own earlier draft. */
async function save(project: Project, id: string, proposal: Proposal): Promise<Draft> {
  const textAs = (name: string) =>
    constraintText({ ...proposal, created: dateOf(project.runtime.now()) }).replace(
      "\n",
      () => `\nid: ${JSON.stringify(name)}\n`,
    );
  const earlier = project.rules.own.constraints.find(
    ({ state, source }) => state === "draft" && source === proposal.source,
  );
  if (earlier) {
    writeAtomically(earlier.file, textAs(earlier.id));
    return draftOf(project, constraintOf(proposal, earlier.id, earlier.file), false);
  }
  const isTaken = (other: string) => other.toLowerCase() === id.toLowerCase();
  const isFree =
    /^(?!(?:readme|proposal)$)[a-z0-9][\w.-]{0,79}$/i.test(id) &&
    !project.rules.known.some((each) => isTaken(each.id) || isTaken(basename(each.file, ".md"))) &&
    !project.rules.problems.some(({ file }) => isTaken(basename(file, ".md")));
  const { draft, faults } = await (isFree ? saveDraftText(project, textAs(id), id) : saveDraft(project, proposal));
  if (!draft) throw new InputError(`${id}: ${faults.join(" ")}`);
  return draft;
}

/** Saves all of the rules as drafts, or none. Nothing in force changes. */
export async function savePatternDrafts(project: Project, rules: PatternRule[]): Promise<PatternDrafts> {
  const isSwitchOff = ({ id, enabled }: PatternRule) =>
    enabled === false && project.rules.known.some((each) => each.id === id && each.state !== "draft");
  const wanted = rules.filter((rule) => !isSwitchOff(rule));
  const read = await inGroups(wanted, async (rule) => ({
    id: rule.id,
    proposal:
      rules.find(({ id }) => id.toLowerCase() === rule.id.toLowerCase()) === rule
        ? await proposalOf(rule)
        : ["This id is given twice."],
  }));
  const faults = read.flatMap(({ id, proposal }) => (Array.isArray(proposal) ? `${id}: ${proposal.join(" ")}` : []));
  if (faults.length > 0) throw new InputError(`${faults.join("\n")}\nNothing was saved.`);
  const drafts: PatternDrafts["drafts"] = [];
  for (const { id, proposal } of read)
    drafts.push({ given_id: id, ...(await save(project, id, proposal as Proposal)) });
  return { drafts, left_on: rules.filter(isSwitchOff).map(({ id }) => id), active_constraints: activeCount(project) };
}
