import { InputError, messageOf } from "../../../core/errors.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { excerpt, redact } from "../../../core/secrets/redact.ts";
import { ask } from "../../../model/index.ts";
import type { Model } from "../../../model/model.ts";
import { modelConfigOf, modelOf } from "../../../project/own-model.ts";
import type { Project } from "../../../project/project.ts";
import { type AdmitOptions, hitsAgainst, recordsOf } from "../admit.ts";
import { prescribedCommands } from "../history/prescribed-commands.ts";
import { sourceText } from "../import/sources.ts";
import type { Proposal } from "../proposal.ts";
import { RepositoryView } from "./repository-view.ts";
import { MOST_RETRIES, proposalOf, RULE_LANGUAGE, tryWritten } from "./written-rule.ts";

export interface InstructionFile {
  file: string;
  /** The folder that it applies to, or "". */
  folder: string;
  text: string;
}

/** What the agent made of one line: a rule that passed its tests, or else why there is none. */
export interface AgentResult {
  file: string;
  line: number;
  proposal?: Proposal;
  kind?: "judge" | "guidance";
  why?: string;
}

interface WrittenRule {
  file: string;
  line: number;
  rule: string;
  hitsAreBreaches: boolean;
}

/** A written rule, once it has been tested and replayed. */
interface TriedRule extends WrittenRule {
  sound?: Constraint;
  faults: string[];
  hits: string[];
}

type AgentAnswer = { read: string[]; search: string[] } | { rules: WrittenRule[]; left: AgentResult[] };

const LINE_END = /\r\n?|\n/;
const MOST = { length: 300_000, looks: 3, requests: 12, rules: 100, seconds: 600 };

const INSTRUCTIONS = `A project gives its coding agents the "instruction_files". Turn each instruction in them that a program can check into a rule.
Work through every line. A rule that stops harmless work is worse than none. Don't repeat one of the "existing_rules".

While "looks_left" is above 0, you may first look at the repository, to learn its real paths, commands and code style. Answer
{"read": ["FILE OR FOLDER"], "search": ["EXTENDED REGEX"]}, with at most ${MOST.requests} of each. The results come back in "looked_at".

Then answer {"rules": [{"file": "AGENTS.md", "line": 12, "rule": "THE WHOLE RULE FILE"}], "left": [{"file": "AGENTS.md", "line": 20, "kind": "judge", "why": "…"}]}.
"line" is where the instruction is. "left" lists the orders that no rule can check: "judge" if a reviewer could, else "guidance". Leave out mere description.
Don't use "passes", "judge" or "invariant" in a rule.

If the data has "to_mend", answer with only those rules, each with its "file" and "line", and mended.
"failures" are tests that it failed. "hits" are work that the project accepted, and that it would have stopped: narrow the rule so that it passes them.
If every hit really does break the instruction, return the rule unchanged with "hits_are_breaches": true. Otherwise a rule with hits only warns.

${RULE_LANGUAGE}`;

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textsIn = (value: unknown) =>
  listIn(value)
    .filter((each) => typeof each === "string")
    .slice(0, MOST.requests);

/** Undefined if the object is neither a request nor drafts, or if a rule in it names no line of the files. */
function answerIn(object: Record<string, unknown>, files: InstructionFile[]): AgentAnswer | undefined {
  const [read, search] = [textsIn(object.read), textsIn(object.search)];
  if (listIn(object.rules).length === 0 && read.length + search.length > 0) return { read, search };
  if (!Array.isArray(object.rules)) return undefined;
  const placed = (list: unknown) =>
    listIn(list).flatMap((each) => {
      const fields: Record<string, unknown> = { ...(each as object) };
      const named = files.length === 1 ? files[0] : files.find(({ file }) => file === fields.file);
      const line = Number(fields.line);
      return named && line >= 1 ? { fields, place: { file: named.file, line } } : [];
    });
  const rules = placed(object.rules).flatMap(({ fields: { rule, hits_are_breaches }, place }) =>
    typeof rule === "string" ? { ...place, rule, hitsAreBreaches: hits_are_breaches === true } : [],
  );
  const left = placed(object.left).map(
    ({ fields: { kind, why }, place }): AgentResult => ({
      ...place,
      kind: kind === "judge" ? kind : "guidance",
      why: typeof why === "string" ? excerpt(why) : undefined,
    }),
  );
  return rules.length === object.rules.length ? { rules: rules.slice(0, MOST.rules), left } : undefined;
}

function numbered(text: string): string {
  const lines = text.split(LINE_END);
  return redact(lines.map((line, at) => `${at + 1}| ${line}`).join("\n"));
}

const needsFixing = ({ faults, hits, hitsAreBreaches }: TriedRule) =>
  faults.length > 0 || (hits.length > 0 && !hitsAreBreaches);
const placeOf = ({ file, line }: WrittenRule) => `${file}:${line}`;

/** One drafting of instruction files by the person's own agent or model. It writes nothing. */
class AgentDrafter {
  private readonly project: Project;
  private readonly model: Model;
  private readonly files: InstructionFile[];
  private readonly options: AdmitOptions;
  private data: object = {};

  constructor(project: Project, model: Model, files: InstructionFile[], options: AdmitOptions) {
    this.project = project;
    this.model = model;
    this.files = files;
    this.options = options;
  }

  async draft(): Promise<AgentResult[]> {
    const { rules, left } = await this.firstDrafts();
    // The agent hasn't seen any hits yet, so ignore any claim that they break the instruction.
    let all = await this.tryAll(rules.map((each) => ({ ...each, hitsAreBreaches: false })));
    let interruption = "";
    for (let retry = 0; retry < MOST_RETRIES && all.some(needsFixing); retry++) {
      const open = all.filter(needsFixing);
      // The rules that passed are worth keeping even if the agent fails now.
      const mended = await this.mend(open).catch((error): TriedRule[] => {
        interruption = ` It wasn't mended: ${messageOf(error)}`;
        return [];
      });
      if (mended.length === 0) break;
      const isReplaced = (rule: TriedRule) =>
        open.includes(rule) && mended.some((each) => placeOf(each) === placeOf(rule));
      all = [...all.filter((rule) => !isReplaced(rule)), ...mended];
    }
    return [
      ...all.map(({ file, line, sound, faults, hitsAreBreaches }): AgentResult => {
        if (sound) return { file, line, proposal: proposalOf(sound, hitsAreBreaches) };
        return { file, line, kind: "judge", why: `the agent's rule failed its tests. ${faults[0]}${interruption}` };
      }),
      ...left,
    ];
  }

  private async firstDrafts(): Promise<{ rules: WrittenRule[]; left: AgentResult[] }> {
    const { project, files } = this;
    const [view, commands] = await Promise.all([RepositoryView.of(project), prescribedCommands(project)]);
    const looked_at: Record<string, string>[] = [];
    this.data = {
      instruction_files: files.map(({ file, folder, text }) => ({
        file,
        only_in_folder: folder || undefined,
        lines: numbered(text),
      })),
      existing_rules: project.rules.own.constraints.map(({ statement }) => redact(statement)),
      commands_that_the_project_prescribes: commands.map(({ command }) => excerpt(command)),
      folders: view.outline(),
      looked_at,
    };
    let doing = `drafting rules from ${files.map(({ file }) => file).join(", ")}`;
    for (let looks_left = MOST.looks; looks_left >= 0; looks_left--) {
      const answer = await this.askForRule({ looks_left }, doing);
      if ("rules" in answer) return answer;
      for (const read of answer.read) looked_at.push({ read, result: await view.read(read) });
      for (const search of answer.search) looked_at.push({ search, result: await view.search(search) });
      doing = `drafting, after looking at ${[...answer.read, ...answer.search].join(", ")}`;
    }
    throw new Error(`the model, ${this.model.label}, kept reading and wrote no rules`);
  }

  private async mend(open: TriedRule[]): Promise<TriedRule[]> {
    const to_mend = open.map(({ file, line, rule, faults, hits }) => ({
      file,
      line,
      rule,
      ...(faults.length > 0 ? { failures: faults } : { hits }),
    }));
    const answer = await this.askForRule({ looks_left: 0, to_mend }, `mending ${open.length} of its rules`);
    const wasShownHits = (rule: WrittenRule) => open.some((each) => placeOf(each) === placeOf(rule) && each.sound);
    const rules = "rules" in answer ? answer.rules : [];
    return this.tryAll(rules.map((each) => ({ ...each, hitsAreBreaches: each.hitsAreBreaches && wasShownHits(each) })));
  }

  private async tryAll(written: WrittenRule[]): Promise<TriedRule[]> {
    const tested = await Promise.all(
      written.map(async ({ file, line, rule: text }) => {
        const { rule, faults } = await tryWritten(text);
        // The replay excuses a prescribed command that the rule's own line forbids by name.
        const quote = this.files.find((each) => each.file === file)?.text.split(LINE_END)[line - 1] ?? "";
        return { rule: rule && { ...rule, source: sourceText({ file, line, text: quote }) }, faults };
      }),
    );
    const sound = tested.flatMap(({ rule }) => rule ?? []);
    const records = await recordsOf(this.project, sound, this.options);
    return written.map((each, at) => {
      const { rule, faults = [] } = tested[at] ?? {};
      return { ...each, sound: rule, faults, hits: rule ? hitsAgainst(rule, records[sound.indexOf(rule)]) : [] };
    });
  }

  private askForRule(more: object, doing: string): Promise<AgentAnswer> {
    this.options.onProgress?.({ done: 0, total: 0, running: [`${this.model.label} is ${doing}`] });
    const question = {
      instructions: INSTRUCTIONS,
      data: { ...this.data, ...more },
      read: (object: Record<string, unknown>) => answerIn(object, this.files),
      thorough: true,
    };
    return ask(this.model, question, MOST.seconds * 1000);
  }
}

/** Has the person's agent draft rules from whole files. Throws InputError if it can't be asked, or gives no drafts. */
export async function draftByAgent(
  project: Project,
  files: InstructionFile[],
  options: AdmitOptions,
): Promise<AgentResult[]> {
  if (files.length === 0) return [];
  try {
    if (files.reduce((sum, { text }) => sum + text.length, 0) > MOST.length)
      throw new Error("the files have more than 300,000 characters in all, so name fewer at a time");
    return await new AgentDrafter(project, await modelOf(project, modelConfigOf(project)), files, options).draft();
  } catch (error) {
    throw new InputError(
      `No rule was drafted: ${messageOf(error)}.\nNothing was written. To draft without a model: constraints import --offline`,
    );
  }
}
