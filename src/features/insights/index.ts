import type { Action } from "../../core/action.ts";
import type { DayScore } from "../../core/rule/compliance.ts";
import { type Problem, STATES } from "../../core/rule/constraint.ts";
import { problemsOf } from "../../project/problems.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { Inbox } from "./inbox.ts";
import type { Overview } from "./overview.ts";
import type { Exploration, RuleTrial } from "./playground.ts";
import type { Reported } from "./reported.ts";
import type { RulePage, RuleRow } from "./rules.ts";
import type { ProjectSettings, SettingsChange } from "./settings.ts";
import type { HistoryQueries, ProjectSummary, StoreChange } from "./types.ts";

export type { DayScore } from "../../core/rule/compliance.ts";
export type { FeedPage, FeedQuery, HistoryQueries, ProjectSummary, Stop, Trends } from "./types.ts";
export type { Exploration, Inbox, Overview, ProjectSettings, RulePage, RuleRow, RuleTrial, SettingsChange };

/**
 * What the dashboard and the API show.
 *
 * @example
 * const { stops } = await (await engine.insights.history()).feed({ search: "git push", limit: 10 });
 */
export class Insights extends UseCases {
  /** The history of every project on this machine. */
  async history(): Promise<HistoryQueries> {
    return (await import("./history.ts")).historyOf(await this.open([]));
  }

  /** How many of this machine's events are in the totals so far. A query of the totals waits for the rest. */
  async counting(): Promise<{ counted: number; events: number }> {
    const store = await (await this.open([])).runtime.store();
    return { counted: store.tallied(), events: store.newest() };
  }

  /** This project, and the others in which a hook has run. */
  async projects(): Promise<ProjectSummary[]> {
    return (await import("./history.ts")).projectsOf(await this.open([]));
  }

  /** Reports what any process stores from now on. Returns a function that stops the reports. */
  async watch(listener: (change: StoreChange) => void): Promise<() => void> {
    return (await import("./history.ts")).watch(await this.open([]), listener);
  }

  async score(): Promise<DayScore> {
    return (await import("./overview.ts")).dayScore(await this.open());
  }

  async overview(): Promise<Overview> {
    return (await import("./overview.ts")).overview(await this.open(STATES));
  }

  /** What is wrong with the rule files and configs. */
  async problems(): Promise<Problem[]> {
    return problemsOf(await this.open(STATES));
  }

  /** Every rule, with what it has been doing. */
  async rules(): Promise<RuleRow[]> {
    return (await import("./rules.ts")).ruleRows(await this.open(STATES));
  }

  async rule(id: string): Promise<RulePage> {
    return (await import("./rules.ts")).rulePage(await this.open(STATES), id);
  }

  /** What waits for a person's decision. */
  async inbox(): Promise<Inbox> {
    return (await import("./inbox.ts")).inboxOf(await this.open(STATES));
  }

  /** The mistakes that a person has muted or dismissed. */
  async dismissed(): Promise<Inbox["observations"]> {
    return (await import("./inbox.ts")).dismissedIn(await this.open(STATES));
  }

  /** An action's effects and verdict. Nothing is recorded, and no rule's tool or model is run. */
  async explore(action: Action): Promise<Exploration> {
    return (await import("./playground.ts")).explore(await this.open(), action);
  }

  /** Runs the examples in a rule file's text, which needn't be saved. */
  async tryRule(text: string): Promise<RuleTrial> {
    return (await import("./playground.ts")).tryRule(await this.open(STATES), text);
  }

  async settings(): Promise<ProjectSettings> {
    return (await import("./settings.ts")).settingsOf(await this.open([]));
  }

  async configure(change: SettingsChange): Promise<ProjectSettings> {
    await (await import("./settings.ts")).configure(await this.open([]), change);
    return this.settings();
  }

  /** Switches a rule on or off for this project. It stays off while its file turns all enforcement off. */
  async toggle(id: string, enabled: boolean): Promise<{ id: string; enabled: boolean }> {
    const found = await (await import("./settings.ts")).toggle(await this.open(STATES), id, enabled);
    return { id: found, enabled: (await this.open(STATES)).rules.constraints.some((rule) => rule.id === found) };
  }

  /** Records violations that another tool found. They open no circuit. */
  async report(violations: Reported[], tool?: string): Promise<void> {
    return (await import("./reported.ts")).report(await this.open([]), violations, tool);
  }
}
