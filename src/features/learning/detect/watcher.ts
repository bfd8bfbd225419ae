import type { Trace } from "../../../core/events/observation.ts";
import { memo } from "../../../core/memo.ts";
import { ASKS_ADDRESS, addressOf } from "./address.ts";
import type { Detection, Past, PossibleMistake } from "./detector.ts";
import { misuse, succeeded } from "./misuse.ts";
import { objections } from "./objections.ts";
import { reverts } from "./reverts.ts";
import { type Analyse, type Run, runsIn } from "./runs.ts";
import { skipped } from "./skipped.ts";

const DETECTORS = [misuse, skipped, objections, reverts];
export const RECENT_STEPS = 40;

/** Follows one session, a step at a time. */
export class Watcher implements Past {
  readonly recent: Trace[] = [];
  readonly runs: (trace: Trace) => Run[];
  readonly findings: Detection[] = [];
  /** A command for each form of address that answered: a 404 from such a one was a wrong id, not a wrong path. */
  readonly answered = new Map<string, string>();
  /** Those addresses as they were typed, so that a series of similar commands is parsed once. */
  private readonly asked = new Set<string>();
  private open: PossibleMistake[] = [];

  constructor(analyse: Analyse) {
    this.runs = memo((trace: Trace) => runsIn(trace.text, analyse));
  }

  see(trace: Trace): void {
    if (trace.kind === "prompt") this.endTurn(trace);
    else if (this.open.length > 0) this.open = this.open.filter((possible) => this.staysOpen(possible, trace));
    for (const detect of trace.text === "" ? [] : DETECTORS)
      for (const possible of detect(trace, this))
        if (possible.commandsLeft > 0) this.open.push(possible);
        else this.report(possible.finding);
    if (trace.kind === "shell") this.noteAnswers(trace);
    if (this.recent.push(trace) > RECENT_STEPS) this.recent.shift();
  }

  /** Whether a step, if it came next, would show or hint at a mistake. */
  mayShowMistake(trace: Trace): boolean {
    return DETECTORS.some((detect) => detect(trace, this).length > 0);
  }

  /** Reports what was still waiting for a fix. The person's next words belong to a call that they have just rejected. */
  endTurn(prompt?: Trace): void {
    if (prompt && this.recent.at(-1)?.outcome === "rejected") return;
    for (const { finding } of this.open.splice(0)) this.report(finding);
  }

  private noteAnswers(trace: Trace): void {
    const asked = ASKS_ADDRESS.exec(trace.text)?.[0].replace(/\d+/g, "0");
    if (asked === undefined || this.asked.has(asked)) return;
    for (const run of succeeded(trace, this)) {
      const address = run.proven && addressOf(run);
      if (!address) continue;
      this.answered.set(address, run.text);
      this.asked.add(asked);
    }
  }

  private staysOpen(possible: PossibleMistake, trace: Trace): boolean {
    const result = possible.follow?.(trace);
    if (result === undefined && (trace.kind !== "shell" || --possible.commandsLeft > 0)) return true;
    if (result !== "cleared") this.report(result ?? possible.finding);
    return false;
  }

  private report(finding: Detection | undefined): void {
    if (finding) this.findings.push(finding);
  }
}
