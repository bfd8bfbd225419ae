import { resolvePath } from "../../core/paths.ts";
import type { Call } from "../call.ts";
import { LIMITS } from "../limits.ts";
import { runTasks } from "./enter.ts";
import { stemOf } from "./make-variables.ts";
import { Makefile, type MakeRule } from "./makefile.ts";
import { type TaskPlan, wordsOf } from "./plan.ts";

export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** One run of `make` in a folder. */
class MakeRun {
  private readonly plan: TaskPlan;
  private readonly cwd: string;
  private readonly makefile: Makefile;
  private readonly included = new Set<string>();
  private patterns?: MakeRule[];
  /** How many targets each recipe has made. */
  private readonly uses = new Map<string, number>();

  constructor(plan: TaskPlan, cwd: string, defaults: Record<string, string>, given: Record<string, string>) {
    this.plan = plan;
    this.cwd = cwd;
    this.makefile = new Makefile(plan.spend, (name) => this.read(name));
    for (const [name, value] of Object.entries({ ...defaults, ...given }))
      this.makefile.variables.values.set(name, value.replaceAll("$", "$$$$"));
    for (const name of Object.keys(given)) {
      this.makefile.fixed.add(name);
      this.makefile.exported.add(name);
    }
  }

  read(name: string): void {
    const file = resolvePath(this.cwd, name);
    // An included `.env` holds secrets, which a refusal must not quote.
    if (this.included.has(file) || /(^|[/.])env(\.(?!mk)[^/]*)?$/.test(name)) return;
    this.included.add(file);
    if (this.plan.files.kind(file) !== "file") return;
    this.makefile.variables.values.set("MAKEFILE_LIST", [...this.included].join(" "));
    this.makefile.read(this.plan.text(file), file);
  }

  run(goals: string[]): void {
    const { rules, variables } = this.makefile;
    const first = variables.decide("$(.DEFAULT_GOAL)") || [...rules.keys()].find((name) => !/^\.|%/.test(name));
    for (const goal of goals.length > 0 ? goals : wordsOf(first ?? ""))
      if (!this.target(goal, {}, true)) this.plan.unresolved.push(`no rule for ${goal} is written out`);
  }

  /** The pattern rule that makes a target. One that fits every name is tried only for a goal. */
  private patternFor(name: string, isGoal: boolean): MakeRule | undefined {
    this.patterns ??= [...this.makefile.rules.values()].filter(
      (rule) => rule.name.includes("%") && rule.lines.length > 0,
    );
    this.plan.spend(this.patterns.length / 100);
    return this.patterns.find((rule) => (isGoal || rule.name !== "%") && stemOf(rule.name, name) !== undefined);
  }

  private target(name: string, inherited: Record<string, string>, isGoal = false): boolean {
    const { plan, makefile } = this;
    const { rules, variables } = makefile;
    const own = rules.get(name);
    const exists = () => !rules.get(".PHONY")?.needs.includes(name) && plan.files.kind(resolvePath(this.cwd, name));
    const rule = own?.lines.length ? own : (this.patternFor(name, isGoal && !own) ?? own);
    if (!rule) return false;
    const stem = stemOf(rule.name, name) ?? "";
    const needs = [...new Set([...rule.needs.map((need) => need.replace("%", stem)), ...(own?.needs ?? [])])];
    // A file that exists and depends on nothing is up to date.
    if (needs.length === 0 && exists()) return true;
    // Further files that the same recipe makes only repeat its commands.
    const recipe = rule.lines.join("\n");
    const uses = this.uses.set(recipe, (this.uses.get(recipe) ?? 0) + 1).get(recipe) ?? 0;
    const isRepeat = !isGoal && uses > (/\.\w+$/.test(name) ? LIMITS.counted : LIMITS.rounds);
    if (isRepeat && !own) return true;
    plan.task(name, name, () => {
      const locals = { ...inherited };
      for (const [key, value] of own?.variables ?? []) locals[key] = variables.expand(value, locals);
      for (const need of needs) this.target(need, locals);
      if (!isRepeat) this.recipe(rule, { ...locals, "@": name, "*": stem, "<": needs[0] ?? "", "^": needs.join(" ") });
    });
    return true;
  }

  private recipe({ lines, file }: MakeRule, locals: Record<string, string>): void {
    const { rules, variables, exported } = this.makefile;
    if (lines.length === 0) return;
    const { computed } = variables;
    const scripts = lines.map((line) => variables.expand(line, locals).replace(/^[ \t@+-]+/gm, ""));
    if (variables.computed > computed) this.plan.unresolved.push(`Make computes a part of ${locals["@"]}`);
    const values = [...exported].map((name) => [name, variables.expand(`$(${name})`, locals)] as const);
    const env = Object.fromEntries(values.filter(([, value]) => !value.includes("$")));
    const shells = (texts: string[]) => (rules.has(".ONESHELL") ? [texts.join("\n")] : texts);
    for (const [at, script] of shells(scripts).entries())
      this.plan.add({ file, cwd: this.cwd, script, template: shells(lines)[at], env });
  }
}

export function make(call: Call): void {
  for (const folder of call.values("-C")) call.moveTo(folder);
  if (call.has("-n", "--recon", "-q", "--question", "-t", "--touch", "-v", "--version")) return;
  const assignments = call.operands.filter((word) => word.includes("="));
  const goals = call.operands.filter((word) => !word.includes("=") && !/^\d+$/.test(word));
  runTasks(call, (plan, cwd) => {
    const builtIn = { MAKE: "make", RM: "rm -f", CURDIR: cwd, PWD: cwd, MAKECMDGOALS: goals.join(" "), MAKEFLAGS: "" };
    const given = Object.fromEntries(assignments.map((word) => word.split(/:?=(.*)/s)));
    const run = new MakeRun(plan, cwd, { ...call.scope.env, ...builtIn }, given);
    const named = call.values("-f", "--file", "--makefile");
    for (const file of named.length > 0 ? named : [plan.find(cwd, MAKEFILES) ?? "Makefile"]) run.read(file);
    run.run(goals);
  });
}
