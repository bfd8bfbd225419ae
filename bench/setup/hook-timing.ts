import { bash, payload, requireDenial, type ToolCall } from "./payload.ts";
import { run, type Sandbox } from "./sandbox.ts";
import { summarise } from "./timing.ts";

const ROUNDS = 7;
const WARM_UP = 2;

/** The milliseconds that some work takes. */
export function timeOf(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

export function medianOf(time: (round: number) => number): number {
  return summarise(Array.from({ length: ROUNDS }, (_, round) => time(round)).slice(WARM_UP)).median;
}

/** The installed hook, for calls that take long enough to be timed from this process. */
export class TimedHook {
  onReply?: () => void;
  private readonly sandbox: Sandbox;
  private readonly command: string;

  constructor(sandbox: Sandbox, command: string) {
    this.sandbox = sandbox;
    this.command = command;
  }

  /** The time before a call that is allowed. */
  before(call: ToolCall): number {
    return timeOf(() => {
      const reply = this.send("Pre", call);
      if (reply.includes("hookSpecificOutput")) throw new Error(`The hook objected to a harmless call: ${reply}`);
    });
  }

  /** The time of the hooks on both sides of a command, whose effects are those of `work`. */
  around(command: string, work: () => unknown = () => {}): number {
    const before = this.before(bash(command));
    work();
    return before + timeOf(() => this.send("Post", bash(command)));
  }

  /** Shows that the hook reads as far as it is meant to. */
  requireDenial(call: ToolCall): void {
    requireDenial("Our hook", this.send("Pre", call));
  }

  private send(side: "Pre" | "Post", call: ToolCall): string {
    const event = { ...JSON.parse(payload(this.sandbox, call)), hook_event_name: `${side}ToolUse` };
    const response = side === "Post" ? { stdout: "", stderr: "", interrupted: false } : undefined;
    const input = JSON.stringify({ ...event, tool_use_id: undefined, tool_response: response });
    const reply = run(this.sandbox, ["sh", "-c", this.command], input);
    this.onReply?.();
    return reply;
  }
}
