import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { EventKind } from "../../core/events/events.ts";
import type { Environment } from "../../project/environment.ts";
import type { Joined } from "../../rules/team/load.ts";
import { SHARED_KINDS } from "./protocol.ts";

/** In milliseconds. */
const WAIT = {
  /** For more events to join the batch. */
  gather: 2_000,
  /** Between two rounds. It doubles with each failure, up to `checkIn`. */
  rest: 10_000,
  /** Between rounds while hooks are called but nothing is recorded. */
  checkIn: 300_000,
};

const NEWS: readonly EventKind[] = [...SHARED_KINDS, "occurrence", "vote"];

interface Round {
  root: string;
  environment: Environment;
  joined: Joined;
  /** When the last one began. */
  last: number;
  /** When the last one began that fetched teammates' observations. */
  full: number;
  failures: number;
  timer?: NodeJS.Timeout;
  running?: boolean;
}

/**
 * Starts `constraints team sync` in a process of its own when a joined repository has news, so that no caller ever
 * waits for the network. Timers never keep a process alive.
 */
export class BackgroundSync {
  private readonly rounds = new Map<string, Round>();
  private readonly stateFolder: string;
  private readonly resident: boolean;

  constructor(stateFolder: string, resident: boolean) {
    this.stateFolder = stateFolder;
    this.resident = resident;
  }

  /** A joined repository is in use. */
  attend(repository: string, root: string, environment: Environment, joined: Joined): void {
    const known = this.rounds.get(repository) ?? { last: 0, full: 0, failures: 0 };
    const round = Object.assign(known, { root, environment, joined });
    this.rounds.set(repository, round);
    if (this.resident && Date.now() - round.full > WAIT.checkIn) this.schedule(round);
  }

  /** A hook without a daemon exits before any timer fires, so there a turn's end starts the round. */
  recorded(repository: string, kind: EventKind): Promise<void> | undefined {
    const round = this.rounds.get(repository);
    if (round && kind === "turn" && !this.resident) return this.start(round);
    if (round && NEWS.includes(kind)) this.schedule(round);
    return undefined;
  }

  close(): void {
    for (const round of this.rounds.values()) if (round.timer) this.start(round);
    this.rounds.clear();
  }

  private schedule(round: Round): void {
    if (round.timer) return;
    const rest = Math.min(WAIT.rest * 2 ** round.failures, WAIT.checkIn) - (Date.now() - round.last);
    // The spread keeps machines from coming back to a restarted hub all at once.
    const delay = Math.max(WAIT.gather, rest * (1 + Math.random() / 4));
    round.timer = setTimeout(() => {
      round.timer = undefined;
      if (round.running) this.schedule(round);
      else this.start(round);
    }, delay).unref();
  }

  private async start(round: Round): Promise<void> {
    clearTimeout(round.timer);
    round.timer = undefined;
    // The library has no command beside it: its caller runs `engine.team.sync()`.
    const program = typeof __dirname === "string" ? join(__dirname, "constraints.cjs") : "";
    if (!existsSync(program)) return;
    round.last = Date.now();
    round.running = true;
    const brief = round.last - round.full <= WAIT.checkIn;
    if (!brief) round.full = round.last;
    const ended = (status: unknown) => {
      round.running = false;
      round.failures = status === 0 ? 0 : round.failures + 1;
      if (status === 1) this.schedule(round);
    };
    const { PATH, SystemRoot } = process.env;
    const env = {
      PATH,
      SystemRoot,
      HOME: round.environment.home,
      XDG_CONFIG_HOME: dirname(round.environment.configFolder),
      XDG_STATE_HOME: dirname(this.stateFolder),
      NODE_EXTRA_CA_CERTS: round.joined.certificates,
    };
    try {
      const { spawn } = await import("node:child_process");
      const options = { cwd: round.root, env, detached: true, stdio: "ignore", windowsHide: true } as const;
      spawn(process.execPath, [program, "team", "sync", ...(brief ? ["--brief"] : [])], options)
        .on("error", ended)
        .on("exit", ended)
        .unref();
    } catch (error) {
      ended(error);
    }
  }
}
