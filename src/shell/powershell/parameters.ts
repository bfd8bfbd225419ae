import type { Argument } from "./interpreter.ts";
import { itemsOf, textOf, truthOf, type Value } from "./values.ts";

export interface Parameter {
  /** Its name, then its aliases, in lower case. */
  names: string[];
  isSwitch: boolean;
  isPositional: boolean;
}

/** Reads a list such as `<Path> LiteralPath|LP= Force`: one that may be given by position, one by name, and a switch. */
export function parametersOf(notation: string): Parameter[] {
  return (notation.toLowerCase().match(/\S+/g) ?? []).map((word) => ({
    names: word.replace(/[<>=]/g, "").split("|"),
    isSwitch: !/[>=]$/.test(word),
    isPositional: word[0] === "<",
  }));
}

const COMMON =
  "ErrorAction|EA= WarningAction|WA= InformationAction|InfA= ProgressAction|ProgA= ErrorVariable|EV= WarningVariable|WV= OutVariable|OV= PipelineVariable|PV= OutBuffer|OB= Verbose|VB Debug|DB WhatIf|WI Confirm|CF";

/** A name may be cut short, as long as it fits one parameter alone. */
function parameterNamed(typed: string, own: Parameter[]): Parameter | undefined {
  const common = parametersOf(COMMON);
  const exact = [...own, ...common].find(({ names }) => names.includes(typed));
  const [fitting] = [own, common]
    .map((list) => list.filter(({ names }) => names.some((name) => name.startsWith(typed))))
    .filter((list) => list.length > 0);
  return exact ?? (fitting?.length === 1 ? fitting[0] : undefined);
}

/** A command's arguments, by the parameters that they are given to. */
export class BoundArguments {
  /** The arguments that no parameter takes. */
  readonly rest: Value[] = [];
  /** Whether every name fits a parameter. */
  fits = true;
  private readonly values = new Map<string, Value>();

  constructor(parameters: Parameter[], args: Argument[]) {
    const unnamed: Value[] = [];
    for (let index = 0; index < args.length; index++) {
      const { name, value, bare } = args[index] as Argument;
      if (name === undefined) {
        if (bare && /^-[-\w]/.test(textOf(value)) && !/^-\d+$/.test(textOf(value))) this.fits = false;
        if (!bare || value !== "--") unnamed.push(value ?? []);
        continue;
      }
      const parameter = parameterNamed(name.toLowerCase(), parameters);
      if (!parameter) this.fits = false;
      else {
        const takesNext = !parameter.isSwitch && value === undefined && args[index + 1]?.name === undefined;
        this.values.set(parameter.names[0] ?? "", takesNext ? (args[++index]?.value ?? []) : (value ?? "True"));
      }
    }
    const isGiven = (name: string) => this.values.has(name) || this.values.has(`literal${name.replace("file", "")}`);
    const open = parameters.filter(({ isPositional, names }) => isPositional && !isGiven(names[0] ?? ""));
    for (const [index, value] of unnamed.entries()) {
      const name = open[index]?.names[0];
      if (name) this.values.set(name, value);
      else this.rest.push(value);
    }
  }

  get(name: string): Value | undefined {
    return this.values.get(name);
  }

  items(name: string): string[] {
    return itemsOf(this.get(name));
  }

  text(name: string): string | undefined {
    return this.values.has(name) ? textOf(this.get(name)) : undefined;
  }

  /** The switch is on, or may be. */
  has(name: string): boolean {
    return truthOf(this.get(name) ?? []) !== false;
  }

  /** The full names of the parameters that were given. */
  names(): string[] {
    return [...this.values.keys()];
  }
}
