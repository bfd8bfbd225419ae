import type { Option } from "../../core/effect.ts";
import type { Grammar, OptionSpec } from "./grammar.ts";

export interface Arguments {
  commands: string[][];
  options: Option[];
  operands: string[];
  beforeDashes?: number;
  /** A known program was asked for its help, so it does nothing else. */
  help?: boolean;
}

const isOption = (word: string | undefined) => word !== undefined && /^-(-|-?[^\s=-][^\s=]*(=.*)?|\w.*)$/s.test(word);

class Parser {
  readonly result: Arguments = { commands: [], options: [], operands: [] };
  private grammar: Grammar;
  private readonly words: string[];
  private at = 0;

  constructor(grammar: Grammar, words: string[]) {
    this.grammar = grammar;
    this.words = words;
  }

  parse(): Arguments {
    const { result, words } = this;
    let literal = false;
    while (this.at < words.length) {
      const word = words[this.at++] as string;
      const wantsCommand = this.grammar.commands.size > 0 && result.operands.length === 0;
      if (word === "--" && !literal) {
        result.options.push({ names: ["--"] });
        literal = !wantsCommand || result.commands.length > 0;
        if (literal) result.beforeDashes = result.operands.length;
      } else if (!literal && isOption(word)) this.option(word);
      else if (wantsCommand && !literal && word[0] !== "+") {
        // Git finds its sub-commands as files, which macOS and Windows match in any letter case.
        const name =
          this.grammar.program === "git" && this.grammar.commands.has(word.toLowerCase()) ? word.toLowerCase() : word;
        result.commands.push(this.grammar.commands.get(name) ?? [name]);
        this.grammar = this.grammar.child(name);
      } else if (!wantsCommand || literal) {
        result.operands.push(word);
        literal ||= this.grammar.stops;
      }
    }
    return result;
  }

  private option(word: string): void {
    const { grammar } = this;
    const equals = word.indexOf("=");
    const name = equals < 0 ? word : word.slice(0, equals);
    const attached = equals < 0 ? undefined : word.slice(equals + 1);
    if (grammar.singleDash) {
      const bare = name.replace(/^--/, "-");
      const spec = grammar.option(bare);
      this.add([bare, `-${bare}`], spec, attached);
    } else if (word[1] === "-" || (name.length > 2 && grammar.option(name))) {
      this.add([name], grammar.option(name) ?? grammar.abbreviated(name) ?? this.anyLong(name), attached);
    } else if (/^-\d+$/.test(word)) this.add([word], grammar.option(word) ?? { names: [] });
    else if (grammar.known) this.bundle(word);
    else {
      this.add([name], undefined, attached);
      // For a program that we don't know, `-rf` may be one option or two.
      if (/^-[A-Za-z]{2,4}$/.test(word))
        for (const letter of word.slice(1)) this.result.options.push({ names: [`-${letter}`] });
    }
  }

  private anyLong(name: string): OptionSpec | undefined {
    const takesValue = this.grammar.option("--*") && !name.startsWith("--no-") && !isOption(this.words[this.at]);
    return takesValue ? { names: [], value: "required" } : undefined;
  }

  private bundle(word: string): void {
    for (let index = 1; index < word.length; index++) {
      const [name, rest] = [`-${word[index]}`, word.slice(index + 1)];
      const spec = this.grammar.option(name);
      const takesRest = spec?.value !== undefined || rest[0] === "=";
      // In `-n=5` the sign isn't part of the value, but in `cut -d=` it is all of it.
      if (takesRest) this.add([name], spec, rest.replace(/^=(?=.)/, "") || undefined);
      else this.add([name], rest ? (spec ?? { names: [] }) : spec);
      if (takesRest) break;
    }
  }

  private add(typed: string[], spec: OptionSpec | undefined, attached?: string): void {
    const { result, grammar } = this;
    const names =
      spec?.names.includes(typed[0] ?? "") && typed.length === 1 ? spec.names : [...typed, ...(spec?.names ?? [])];
    const negated = names.find((name) => name.startsWith("--no-"))?.replace("no-", "");
    const switchedOff = attached !== undefined && spec?.value !== "required" && /^(false|none)$/.test(attached);
    const cancelled = switchedOff ? names : negated ? [negated] : [];
    if (cancelled.length > 0)
      result.options = result.options.filter((each) => !each.names.some((name) => cancelled.includes(name)));
    if (switchedOff && spec) return void result.options.push({ names: names.map((name) => `${name}=${attached}`) });
    if (attached !== undefined)
      return void result.options.push({ names, value: attached, bound: spec?.value === "required" });
    if (spec?.value === "required")
      return void result.options.push({ names, value: this.words[this.at++], bound: true });
    // An unlisted option may take the next word. That word stays an operand too, unless a sub-command is due.
    const next = spec || isOption(this.words[this.at]) ? undefined : this.words[this.at];
    const commandFollows = () => this.words.slice(this.at + 1, this.at + 20).some((word) => grammar.commands.has(word));
    if (next !== undefined && result.operands.length === 0 && !grammar.commands.has(next) && commandFollows())
      this.at++;
    result.options.push({ names, value: next });
  }
}

/** Sorts a program's arguments into sub-commands, options and operands. */
export function parseArguments(grammar: Grammar, words: string[]): Arguments {
  const parsed = new Parser(grammar, words).parse();
  const asks = grammar.program === "git" ? /^(-h|--help)$/ : /^--?help$/;
  const help = grammar.known && parsed.options.find(({ names }) => names.some((name) => asks.test(name)));
  return help ? { commands: [], options: [help], operands: [], help: true } : parsed;
}
