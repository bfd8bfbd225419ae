import { STATES } from "../../core/rule/constraint.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { AddOptions, Drafted } from "./add.ts";
import type { AddTextOptions, TriedDraft } from "./admit.ts";
import type { Draft } from "./drafts.ts";
import type { RepositoryRecord, TrackRecord } from "./history/track-record.ts";
import type { ImportOptions, ImportPlan, ImportReport } from "./import/import.ts";
import type { DraftReview } from "./review.ts";
import type { BacktestOptions, BacktestReport } from "./testing/backtest.ts";
import type { RuleMutation } from "./testing/mutate.ts";

export type {
  AddOptions,
  BacktestOptions,
  BacktestReport,
  Draft,
  Drafted,
  DraftReview,
  ImportOptions,
  ImportReport,
  RepositoryRecord,
  RuleMutation,
  TrackRecord,
  TriedDraft,
};

/** Turns plain words into tested drafts. Nothing here activates a rule. */
export class Drafting extends UseCases {
  /**
   * Drafts the rules that enforce one instruction.
   *
   * @example
   * const { status, drafts } = await engine.drafting.add("Never push to main");
   */
  async add(instruction: string, options: AddOptions = {}): Promise<Drafted> {
    return (await import("./add.ts")).add(await this.open(STATES), instruction, options);
  }

  /** Saves a rule file's text as a draft, or says why the verifier refuses it. Messages refer to the text as `name`. */
  async addText(
    text: string,
    name = "the rule",
    options: AddTextOptions = {},
  ): Promise<{ draft?: TriedDraft; faults: string[]; hits?: string[] }> {
    return (await import("./admit.ts")).admitText(await this.open(STATES), text, name, options);
  }

  /** Gives a draft a new text, or says why the verifier refuses it. */
  async replaceText(id: string, text: string, name = "the rule"): Promise<{ draft?: Draft; faults: string[] }> {
    return (await import("./replace.ts")).replaceDraft(await this.open(STATES), id, text, name);
  }

  /** With no files, the project's own CLAUDE.md, AGENTS.md and the like. */
  async import(files: string[] = [], options: ImportOptions = {}): Promise<ImportReport> {
    return (await import("./import/import.ts")).importInstructions(await this.open(STATES), files, options);
  }

  /** What `import` with `model` would send, and to whom. */
  async planImport(files: string[] = []): Promise<ImportPlan> {
    return (await import("./import/import.ts")).planImport(await this.open([]), files);
  }

  /** Instructions for an agent that writes rules itself. */
  async guide(): Promise<string> {
    return (await import("./agent/written-rule.ts")).DRAFTING_GUIDE;
  }

  /** What each rule would have stopped: in merged commits, among the commands that the project prescribes, and in past sessions. */
  async backtest(ids: string[], options: BacktestOptions = {}): Promise<TrackRecord[]> {
    const project = await this.open(STATES);
    return (await import("./history/track-record.ts")).trackRecords(
      project,
      ids.map((id) => project.rules.find(id)),
      options,
    );
  }

  /** The quick part of a backtest, which leaves out past sessions. */
  async inRepository(id: string): Promise<RepositoryRecord> {
    const project = await this.open(STATES);
    return (await import("./history/track-record.ts")).repositoryRecord(project, project.rules.find(id));
  }

  /** What each rule matches, and what it would lately have stopped. */
  async review(ids: string[], options: Pick<BacktestOptions, "onProgress"> = {}): Promise<DraftReview[]> {
    const project = await this.open(STATES);
    const rules = ids.map((id) => project.rules.find(id));
    return (await import("./review.ts")).review(project, rules, options);
  }

  /** With no ids, the project's and the person's own rules that aren't retired; with `packs`, the built-in ones too. */
  async mutate(ids: string[] = [], { packs = false } = {}): Promise<RuleMutation[]> {
    const project = await this.open(STATES);
    const { mutateRule } = await import("./testing/mutate.ts");
    const results: RuleMutation[] = [];
    for (const rule of project.rules.chosen(ids, packs))
      if (ids.length > 0 || (rule.when.length > 0 && !rule.format)) results.push(await mutateRule(rule));
    return results;
  }
}
