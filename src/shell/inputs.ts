import type { LineState } from "./line-state.ts";
import type { Output } from "./scope.ts";

/** How far `read` has got in each input. Processes that share an input share its position, as they do in the shell. */
export class Inputs {
  /** The input that was last taken from, and whether that was a whole line. */
  last?: { input: Output; isWhole: boolean };
  /** For an input that is a file: all of its text, which only the rules look at. */
  readonly whole = new Map<Output, () => string | undefined>();
  private left = new Map<Output, string>();
  private readonly line: LineState;

  constructor(line: LineState) {
    this.line = line;
  }

  /** What is still unread at this point of the line. */
  rest(input: Output): Output {
    const left = this.left.get(input);
    return left === undefined ? input : () => left;
  }

  /** Undefined while nothing has been taken from it. */
  unread(input: Output | undefined): string | undefined {
    return input && this.left.get(input);
  }

  leave(input: Output, rest: string, isWhole = false): void {
    this.last = { input, isWhole };
    this.left.set(input, rest);
    this.line.ifSkipped(() => this.left.set(input, this.line.holes.make("…")));
  }

  mark(): Map<Output, string> {
    return new Map(this.left);
  }

  /** Analyses one command again from a saved position, without advancing the inputs. */
  aside(mark: Map<Output, string>, run: () => void): void {
    const { left, last } = this;
    this.left = new Map(mark);
    run();
    Object.assign(this, { left, last });
  }
}
