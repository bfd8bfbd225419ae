import { cached, memoText } from "../../core/memo.ts";
import { indexOutside, MakeVariables, splitArguments } from "./make-variables.ts";
import { type TaskDefinition, wordsOf, workLimit } from "./plan.ts";

export interface MakeRule extends TaskDefinition {
  file: string;
  /** The variables that are set for this target alone, unexpanded. */
  variables: [string, string][];
}

/** One `ifeq` or the like. A branch whose condition can't be computed is read, and so are those after it. */
interface Conditional {
  active: boolean;
  taken: boolean;
}

const ASSIGNMENT = /^((?:(?:export|override|private) +)*)([^\s:#=?+!]+)\s*(:{0,3}|[?+!])=(.*)$/s;

const linesOf = memoText((text) => text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/));

/** The rules and variables of a Makefile and of those that it includes. */
export class Makefile {
  readonly rules = new Map<string, MakeRule>();
  readonly variables = new MakeVariables();
  readonly exported = new Set<string>();
  /** Variables from the command line, which the file can't change. */
  readonly fixed = new Set<string>();
  private readonly include: (name: string) => void;
  private readonly spend: (amount?: number) => void;
  private current: MakeRule[] = [];
  /** The rules whose recipe the next recipe line replaces. */
  private replaced: MakeRule[] = [];

  constructor(spend: (amount?: number) => void, include: (name: string) => void) {
    this.include = include;
    this.spend = spend;
  }

  read(text: string, file: string): void {
    const conditionals: Conditional[] = [];
    let defining: { name: string; lines: string[] } | undefined;
    for (const raw of linesOf(text)) {
      const active = conditionals.at(-1)?.active ?? true;
      const line = raw.replace(/(?<!\\)#.*/s, "").trim();
      if (defining && line !== "endef") defining.lines.push(raw);
      else if (defining) {
        if (active) this.assign(defining.name, "", defining.lines.join("\n"));
        defining = undefined;
      } else if (raw[0] === "\t" && this.current.length > 0) {
        if (active) this.addLine(raw.trim(), file);
      } else if (/^(ifn?eq|ifn?def|else|endif)(?![\w-])/.test(line)) this.branch(line, conditionals);
      else if (/^(export |override )?define /.test(line))
        defining = { name: /define +([^\s:=]*)/.exec(line)?.[1] ?? "", lines: [] };
      else if (active && line !== "") this.statement(line, file);
    }
  }

  private addLine(line: string, file: string): void {
    for (const rule of this.replaced.splice(0)) Object.assign(rule, { lines: [], file });
    this.spend(this.current.length - 1);
    for (const rule of this.current) rule.lines.push(line);
  }

  private branch(line: string, conditionals: Conditional[]): void {
    const earlier = line[0] === "e" ? conditionals.pop() : undefined;
    if (line.startsWith("endif")) return;
    const isReached = (conditionals.at(-1)?.active ?? true) && !earlier?.taken;
    const holds = isReached && this.holds(line.replace(/^else\s*/, ""));
    conditionals.push({ active: holds !== false, taken: earlier?.taken || holds === true });
  }

  private holds(condition: string): boolean | undefined {
    const [, not, kind, rest = ""] = /^if(n?)(eq|def)\s*(.*)/s.exec(condition) ?? [];
    if (!kind) return true;
    const { variables } = this;
    if (kind === "def") return Boolean(variables.values.get(variables.decide(rest) ?? "")) === !not;
    const sides = rest[0] === "(" ? splitArguments(rest.slice(1, -1)) : rest.slice(1, -1).split(/["'] +["']/);
    const [left, right] = sides.map((side) => variables.decide(side));
    return left === undefined || right === undefined ? undefined : (left === right) === !not;
  }

  private assign(name: string, operator: string, value: string): void {
    const { values } = this.variables;
    const old = values.get(name);
    if (this.fixed.has(name) || (operator === "?" && old !== undefined)) return;
    if (operator === "+") values.set(name, old ? `${old} ${value}` : value);
    else if (operator === "!") values.set(name, `$(shell ${value})`);
    // Values are expanded only when they are used, so one that builds on itself needs its old text now.
    else values.set(name, value.includes(`$(${name})`) ? value.replace(`$(${name})`, () => old ?? "") : value);
  }

  private statement(line: string, file: string): void {
    this.current = [];
    const [, modifiers, name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    const [, directive, operands = ""] = /^(-?include|sinclude|export)\s(.*)/s.exec(line) ?? [];
    if (name !== undefined) {
      if (modifiers?.includes("export")) this.exported.add(name);
      this.assign(name, operator, value.trim());
    } else if (directive === "export") for (const each of wordsOf(operands)) this.exported.add(each);
    else if (directive) for (const each of wordsOf(this.variables.expand(operands))) this.include(each);
    else this.rule(line, file);
  }

  private rule(line: string, file: string): void {
    const colon = indexOutside(line, ":");
    if (colon < 0) return;
    const isDouble = line[colon + 1] === ":";
    const [after = "", recipe] = line.slice(colon + (isDouble ? 2 : 1)).split(/;(.*)/s);
    const rules = wordsOf(this.variables.expand(line.slice(0, colon))).map((name) =>
      cached(this.rules, name, () => ({ name, needs: [], lines: [], file, variables: [] })),
    );
    const [, modifiers, name, , value = ""] = ASSIGNMENT.exec(after.trim()) ?? [];
    if (name !== undefined) {
      if (modifiers?.includes("export")) this.exported.add(name);
      if (!this.fixed.has(name)) for (const rule of rules) rule.variables.push([name, value.trim()]);
      return;
    }
    const needs = wordsOf(this.variables.expand(after)).filter((word) => word !== "|");
    this.spend(Math.max(rules.length - 1, 0) * needs.length);
    for (const rule of rules) for (const need of needs) rule.needs.push(need);
    this.current = rules;
    this.replaced = isDouble ? [] : [...rules];
    if (recipe !== undefined) this.addLine(recipe.trim(), file);
  }
}

/** A Makefile's own targets that a person may ask for, with their recipes as they are written. */
export function makeTargets(text: string): TaskDefinition[] {
  const makefile = new Makefile(workLimit(), () => {});
  makefile.read(text, "Makefile");
  return [...makefile.rules.values()]
    .filter(({ name }) => /^[A-Za-z][\w-]*$/.test(name))
    .map(({ name, needs, lines }) => ({
      name,
      needs: needs.filter((need) => /^[\w-]+$/.test(need)),
      lines: lines.map((line) => line.replace(/^@/, "")).filter((line) => /^[^#]/.test(line)),
    }));
}
