import type { ArithmeticFor, CompoundList, For, Select, While } from "unbash";
import { isKnown } from "./expansion/holes.ts";
import { LIMITS } from "./limits.ts";
import type { Line } from "./line.ts";
import { join, mayHaveLeftAt } from "./merging.ts";
import { joined, type Output, type Scope } from "./scope.ts";
import { knowing, regardless } from "./success.ts";
import type { Walker } from "./walker.ts";

/** A summary of the state that another round could change. Rounds only make it less certain, so it stops changing. */
function certainty({ variables, alternates, unsure }: Scope): string {
  const known = [...variables.values()].filter(({ values }) => values);
  return `${known.length} ${known.filter((each) => each.unsure).length} ${alternates.length} ${alternates.includes(undefined)} ${unsure.size}`;
}

/** The loop has a round for each line, whatever else its condition says. */
function isLedByRead({ kind, clause }: While): boolean {
  const last = clause.commands.at(-1)?.command;
  const first = last?.type === "AndOr" && !last.operators.includes("&&") ? last.commands[0] : last;
  return kind === "while" && first?.type === "Command" && first.name?.value === "read";
}

/** Follows loops round by round, as far as their rounds can be told apart. */
export class Loops {
  private readonly line: Line;
  private readonly walker: Walker;

  constructor(line: Line, walker: Walker) {
    this.line = line;
    this.walker = walker;
  }

  run(node: While | For | Select | ArithmeticFor, scope: Scope): Output {
    const { loops } = scope;
    const breaks: Scope[] = [];
    scope.loops = [...loops, { break: breaks, continue: [] }];
    const output =
      node.type === "While"
        ? this.repeat(node.body, scope, () => this.walker.tested(node.clause, scope), isLedByRead(node))
        : node.type === "ArithmeticFor"
          ? this.counted(node, scope)
          : this.listed(node, scope);
    scope.loops = loops;
    mayHaveLeftAt(scope, breaks);
    return breaks.length > 0 ? this.line.doubted(output) : output;
  }

  private hasRoom(round: number): boolean {
    return round < LIMITS.rounds && this.line.steps <= LIMITS.fullSteps;
  }

  private round(body: CompoundList, scope: Scope): Output {
    this.line.step();
    const { status } = scope;
    const output = this.walker.node(body, scope);
    const skips = scope.loops.at(-1)?.continue.splice(0) ?? [];
    mayHaveLeftAt(scope, skips);
    // `break` and `continue` may skip any part of a round.
    scope.status = knowing(regardless(status));
    return skips.length > 0 ? this.line.doubted(output) : output;
  }

  /**
   * An unknown number of rounds. There is one for each line that is read from a known input, and for each parameter
   * that is shifted. Then there are more until all that they change has become unknown.
   */
  private repeat(body: CompoundList, scope: Scope, start: () => void, byLine = false): Output {
    const { line } = this;
    const { inputs } = line;
    const outputs: Output[] = [];
    for (let again = true; again; ) {
      const [count, earlier, unread] = [scope.parameters?.length ?? 0, inputs.last, inputs.unread(scope.stdin)];
      start();
      const read = inputs.last === earlier ? undefined : inputs.last;
      const before = certainty(scope);
      const status = knowing(regardless(scope.status));
      const [inside, past] = [scope.fork({ status }), scope.fork({ status })];
      outputs.push(this.walker.optional(() => this.round(body, inside)));
      const { parameters } = inside;
      const isSure = byLine && read?.isWhole;
      join(scope, isSure ? [inside] : [inside, Object.assign(past, { parameters })]);
      const rest = inputs.unread(read?.input ?? scope.stdin);
      const left = parameters?.length ?? 0;
      if (read || rest !== unread) again = rest !== "" && outputs.length <= LIMITS.rounds;
      else again = (left < count ? left > 1 : certainty(scope) !== before) && this.hasRoom(outputs.length);
      if (isSure && !again) start();
    }
    return line.doubted(joined([...outputs, () => line.holes.make("")]));
  }

  private counted({ initialize, test, update, body }: ArithmeticFor, scope: Scope): Output {
    const { walker } = this;
    const outputs: Output[] = [];
    walker.expander(scope).number(initialize);
    for (;;) {
      const goesOn = this.hasRoom(outputs.length) ? walker.expander(scope).number(test) : undefined;
      if (goesOn === 0) return joined(outputs);
      if (goesOn === undefined) break;
      outputs.push(walker.optional(() => this.round(body, scope)));
      walker.expander(scope).number(update);
    }
    const skipped = scope.fork();
    walker.expander(scope).number(update);
    join(scope, [scope.fork(), skipped]);
    return joined([...outputs, this.repeat(body, scope, () => walker.expander(scope).number(test))]);
  }

  private listed({ type, name, wordlist, body }: For | Select, scope: Scope): Output {
    const { line } = this;
    const expander = this.walker.expander(scope);
    const values = wordlist?.flatMap((word) => expander.fields(word)) ??
      scope.parameters?.slice(1) ?? [line.holes.make("$@")];
    if (type === "Select") {
      line.giveUp("value", `$${name.value}`);
      scope.assign("REPLY", undefined);
    }
    const outputs: Output[] = [];
    for (const [round, value] of values.entries()) {
      // The rest of a long loop is one round, over a value that stands for all of the remaining files.
      const isRest = !this.hasRoom(round) && round < values.length - 1;
      const rest = isRest ? values.slice(round).flatMap((each) => line.targets(each, scope.cwd) ?? []) : [];
      const own = [isRest ? line.holes.make(`$${name.value}`, rest, () => values.slice(round)) : value];
      if (scope.variables.get(name.value)?.traits === "n")
        scope.variables.set(name.value, { values: own, traits: "n" });
      else scope.assign(name.value, own);
      if (!isRest && isKnown(value)) {
        outputs.push(this.round(body, scope));
        continue;
      }
      // An unknown word is any number of rounds, so what one of them changes isn't sure in it or after it.
      const skipped = scope.fork();
      outputs.push(this.round(body, scope));
      if (scope.changedSince(skipped)) line.giveUp("value", `$${name.value}`);
      if (isRest) break;
    }
    return joined(outputs);
  }
}
