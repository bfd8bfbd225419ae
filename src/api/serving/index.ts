import { STATES } from "../../core/rule/constraint.ts";
import type { PatternDrafts, PatternRule } from "../../features/drafting/pattern-drafts.ts";
import type { StatusLine } from "../../features/insights/status/status-line.ts";
import type { StatusSummary } from "../../features/insights/status/summary.ts";
import { UseCases } from "../../project/use-cases.ts";
import type { StatusLineChange } from "../../setup/status-line-install.ts";

export type { PatternDrafts, PatternRule, StatusLine, StatusLineChange, StatusSummary };

/** What the status line and the MCP server need. */
export class Serving extends UseCases {
  /** With `session`, the compliance score is that agent session's. */
  async standing(session?: string): Promise<StatusSummary> {
    return (await import("../../features/insights/status/summary.ts")).standingOf(await this.open(), session);
  }

  async violationHistory(limit: number, session?: string) {
    return (await import("../../features/insights/status/summary.ts")).violationHistory(
      await this.open(),
      limit,
      session,
    );
  }

  /** Saves regex rules as drafts, for a person to activate. */
  async draftPatterns(rules: PatternRule[]): Promise<PatternDrafts> {
    return (await import("../../features/drafting/pattern-drafts.ts")).savePatternDrafts(
      await this.open(STATES),
      rules,
    );
  }

  /** `payload` is the JSON that Claude Code sends a status line. */
  async statusLine(payload = ""): Promise<StatusLine> {
    return (await import("../../features/insights/status/status-line.ts")).statusLine(this.open, payload);
  }

  /** For this project or, with `user`, for all. A status line that the person already has is kept. */
  async installStatusLine({ user = false } = {}): Promise<StatusLineChange> {
    return (await this.setting(user)).install();
  }

  async uninstallStatusLine({ user = false } = {}): Promise<StatusLineChange> {
    return (await this.setting(user)).uninstall();
  }

  private async setting(user: boolean) {
    return new (await import("../../setup/status-line-install.ts")).StatusLineSetting(await this.open([]), user);
  }
}
