import { STATES } from "../../core/rule/constraint.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { AddOptions, Drafted } from "./add.ts";
import type { Draft } from "./drafts.ts";
import type { ImportOptions, ImportReport } from "./import/import.ts";
import type { BacktestOptions, BacktestReport } from "./testing/backtest.ts";
import type { RuleMutation } from "./testing/mutate.ts";

export type { AddOptions, BacktestOptions, BacktestReport, Draft, Drafted, ImportOptions, ImportReport, RuleMutation };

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

  /** Saves a rule file's text as a draft, or says why the verifier refuses it. `name` stands for the text in messages. */
  async addText(text: string, name = "the rule"): Promise<{ draft?: Draft; faults: string[] }> {
    const { draft, faults = [] } = await (await import("./drafts.ts")).saveDraftText(
      await this.open(STATES),
      text,
      name,
    );
    return { draft, faults };
  }

  /** With no files, the project's own CLAUDE.md, AGENTS.md and the like. */
  async import(files: string[] = [], options: ImportOptions = {}): Promise<ImportReport> {
    return (await import("./import/import.ts")).importInstructions(await this.open(STATES), files, options);
  }

  /** One report for each id, from one pass over the past sessions. */
  async backtest(ids: string[], options: BacktestOptions = {}): Promise<BacktestReport[]> {
    const project = await this.open(STATES);
    return (await import("./testing/backtest.ts")).backtest(
      project,
      ids.map((id) => project.rules.find(id)),
      options,
    );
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
