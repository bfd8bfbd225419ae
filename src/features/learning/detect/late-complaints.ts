import type { Trace } from "../../../core/events/observation.ts";
import { DAY } from "../../../core/time.ts";
import type { Step } from "../../../core/transcript.ts";
import { checksOf, type ProjectCheck } from "./checks.ts";
import type { Detection } from "./detector.ts";
import { type Analyse, runsIn } from "./runs.ts";
import { checksSaidToFail, SHIPS, shipIn } from "./skipped.ts";
import { RECENT_STEPS } from "./watcher.ts";

/** How long before a complaint the commit that it is about may have been made. */
export const LONGEST_GAP = 7 * DAY;
/** These fail only because of what was written. Tests and builds also fail for other reasons. */
const STATIC_CHECKS: ProjectCheck[] = ["lint", "format", "typecheck"];

interface SessionWork {
  hasChanged: boolean;
  /** The commands since the last edit. Every session stays in memory, so only their text is kept. */
  commands: string[];
  /** The last commit or push, with the commands that ran between the last edit and it. */
  shipped?: { ship: Trace; commands: string[]; branch?: string };
  complaints: { trace: Trace; check: ProjectCheck; branch?: string; fix?: string }[];
}

/** `faulted` is the commit or push in an earlier session, if its transcript was read. */
export type LateFinding = { session: string; finding: Detection; faulted?: Trace };

/** Finds complaints that a session's own work can't have caused, since they come before its first edit. */
export class LateComplaints {
  private readonly sessions = new Map<string, SessionWork>();
  /** The sessions of the transcript that is being read. */
  private readonly reading = new Set<SessionWork>();
  private readonly past: { recent: Trace[]; runs: (trace: Pick<Trace, "text">) => ReturnType<typeof runsIn> };

  constructor(analyse: Analyse) {
    this.past = { recent: [], runs: ({ text }) => runsIn(text, analyse) };
  }

  /** When the first complaint was made; infinity if there is none. */
  get since(): number {
    const times = [...this.sessions.values()].flatMap(({ complaints }) => complaints.map(({ trace }) => trace.time));
    return times.reduce((first, time) => Math.min(first, time), Number.POSITIVE_INFINITY);
  }

  see({ id, session, branch, agent }: Step, trace: Trace): void {
    const work = this.sessions.get(session) ?? { hasChanged: false, commands: [], complaints: [] };
    this.sessions.set(session, work);
    this.reading.add(work);
    if (trace.outcome === "rejected") return;
    if (trace.kind === "edit") Object.assign(work, { hasChanged: true, commands: [] });
    else if (trace.kind === "shell") this.seeCommand(work, trace, branch);
    else if (!work.hasChanged && !agent && trace.text) {
      const { checks, isBroken } = checksSaidToFail(trace.text);
      // "Run lint first" at the start of a session is an order, and not a complaint.
      for (const check of isBroken ? checks : [])
        if (!work.complaints.some((each) => each.check === check))
          work.complaints.push({ trace: { ...trace, call: `${id} ${trace.time}` }, check, branch });
    }
  }

  /** Lets go of the commands that led to no commit or push. */
  endTranscript(): void {
    for (const work of this.reading) work.commands = [];
    this.reading.clear();
  }

  /** One finding for each check that an earlier commit is said to have failed, unless the check had run before it. */
  findings(): LateFinding[] {
    const complaints = [...this.sessions]
      .flatMap(([session, work]) => work.complaints.map((each) => ({ session, ...each })))
      .sort((a, b) => a.trace.time - b.trace.time);
    const shipped = [...this.sessions.values()]
      .flatMap((work) => work.shipped ?? [])
      .sort((a, b) => b.ship.time - a.ship.time);
    const counted = new Set<string>();
    return complaints.flatMap(({ session, trace, check, branch, fix }) => {
      const earlier = shipped.find(
        (each) =>
          each.ship.time < trace.time &&
          each.ship.time > trace.time - LONGEST_GAP &&
          (branch && each.branch ? each.branch === branch : each.ship.cwd === trace.cwd),
      );
      const key = `${earlier?.ship.call ?? trace.call} ${check}`;
      const isMistake = earlier
        ? !earlier.commands.some((each) => this.runOf(check, each))
        : STATIC_CHECKS.includes(check);
      if (!isMistake || counted.has(key)) return [];
      counted.add(key);
      const action = earlier && shipIn(earlier.ship, this.past)?.text;
      const finding: Detection = { signal: "skipped", subject: check, action, said: trace.text, fix, trace };
      return { session, finding, faulted: earlier?.ship };
    });
  }

  private seeCommand(work: SessionWork, trace: Trace, branch: string | undefined): void {
    for (const complaint of work.complaints)
      if (!work.shipped) complaint.fix ??= this.runOf(complaint.check, trace.text);
    if (work.commands.push(trace.text) > RECENT_STEPS) work.commands.shift();
    if (trace.outcome === "failed" || !SHIPS.test(trace.text) || !shipIn(trace, this.past)) return;
    const shipped = { ship: { ...trace, output: undefined }, commands: [...work.commands], branch };
    Object.assign(work, { hasChanged: true, shipped });
  }

  private runOf(check: ProjectCheck, text: string): string | undefined {
    return this.past.runs({ text }).find((run) => checksOf(run).includes(check))?.text;
  }
}
