import { memo } from "../../core/memo.ts";
import type { Trace } from "../../core/observation.ts";
import { ASKS_ADDRESS, addressOf } from "./address.ts";
import type { Finding, Past, Suspicion } from "./detector.ts";
import { misuse, succeeded } from "./misuse.ts";
import { objections } from "./objections.ts";
import { reverts } from "./reverts.ts";
import { type Analyse, type Run, runsIn } from "./runs.ts";
import { skipped } from "./skipped.ts";

const DETECTORS = [misuse, skipped, objections, reverts];
export const TRAIL = 40;

/** Follows one session, a step at a time. */
export class Watcher implements Past {
  readonly trail: Trace[] = [];
  readonly runs: (trace: Trace) => Run[];
  readonly findings: Finding[] = [];
  /** A command for each form of address that answered: a 404 from such a one was a wrong id, not a wrong path. */
  readonly answered = new Map<string, string>();
  private open: Suspicion[] = [];

  constructor(analyse: Analyse) {
    this.runs = memo((trace: Trace) => runsIn(trace.text, analyse));
  }

  see(trace: Trace): void {
    if (trace.kind === "prompt") this.endTurn(trace);
    else this.open = this.open.filter((suspicion) => this.staysOpen(suspicion, trace));
    for (const suspicion of DETECTORS.flatMap((detect) => detect(trace, this)))
      if (suspicion.patience > 0) this.open.push(suspicion);
      else this.report(suspicion.finding);
    for (const run of ASKS_ADDRESS.test(trace.text) ? succeeded(trace, this) : []) {
      const address = run.proven && addressOf(run);
      if (address) this.answered.set(address, run.text);
    }
    if (this.trail.push(trace) > TRAIL) this.trail.shift();
  }

  /** Reports what was still waiting for a fix. The person's next words belong to a call that they have just rejected. */
  endTurn(prompt?: Trace): void {
    if (prompt && this.trail.at(-1)?.outcome === "rejected") return;
    for (const { finding } of this.open.splice(0)) this.report(finding);
  }

  private staysOpen(suspicion: Suspicion, trace: Trace): boolean {
    const result = suspicion.follow?.(trace);
    if (result === undefined && (trace.kind !== "shell" || --suspicion.patience > 0)) return true;
    if (result !== "cleared") this.report(result ?? suspicion.finding);
    return false;
  }

  private report(finding: Finding | undefined): void {
    if (finding) this.findings.push(finding);
  }
}
