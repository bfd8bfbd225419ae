import { sameList, sameValue, type Variable } from "./expansion/variable.ts";
import type { Scope } from "./scope.ts";
import type { StatusFacts } from "./success.ts";
import { eitherStatus, regardless } from "./success.ts";

const CARRIED = [
  "cwd",
  "cwdGlob",
  "alternates",
  "previous",
  "pushed",
  "variables",
  "env",
  "functions",
  "settings",
  "unsure",
  "channels",
  "stdin",
] as const;

function take<Field extends keyof Scope>(scope: Scope, from: Scope, field: Field): void {
  scope[field] = from[field];
}

export function common(a: ReadonlySet<string>, b: ReadonlySet<string>): ReadonlySet<string> {
  return a === b ? a : new Set([...a].filter((setting) => b.has(setting)));
}

/** Continues after branches, any one of which may have run. What they disagree on becomes unknown. */
export function join(scope: Scope, branches: Scope[]): void {
  scope.status = eitherStatus(branches.map(({ status }) => status));
  scope.lastArgument = undefined;
  const [first, ...others] = branches.filter(({ status }) => regardless(status) !== "never");
  if (!first) return;
  for (const field of CARRIED) take(scope, first, field);
  if (others.every(({ parameters }) => sameList(parameters, first.parameters))) scope.parameters = first.parameters;
  else scope.doubt("parameters");
  for (const other of others) merge(scope, other, (mine) => ({ traits: mine.traits, unsure: true }));
}

/** The shell may have got here from one of these points instead. Its values are kept, as the likely ones. */
export function mayHaveLeftAt(scope: Scope, points: Scope[]): void {
  for (const other of points) {
    if (!sameList(other.parameters, scope.parameters)) scope.doubt("parameters");
    merge(scope, other, (mine) => ({ ...mine, unsure: true }));
  }
}

function eitherFunctions(one: Scope["functions"], other: Scope["functions"]): Scope["functions"] {
  const functions = new Map(one);
  for (const name of new Set([...one.keys(), ...other.keys()])) {
    if (one.get(name) === other.get(name)) continue;
    functions.set(name, [...new Set([one, other].flatMap((each) => each.get(name) ?? [undefined]))]);
  }
  return functions;
}

function merge(scope: Scope, other: Scope, differing: (mine: Variable) => Variable): void {
  const { variables, functions, settings } = scope;
  if (other.cwd !== scope.cwd || other.alternates.length > 0) scope.mayAlsoBeIn([other.cwd, ...other.alternates]);
  if (other.cwdGlob !== scope.cwdGlob) scope.cwdGlob = undefined;
  if (other.previous !== scope.previous) scope.previous = undefined;
  if (!sameList(other.pushed, scope.pushed)) scope.pushed = [];
  if (other.env !== scope.env) scope.env = { ...other.env, ...scope.env };
  if (other.channels !== scope.channels) scope.channels = new Map([...other.channels, ...scope.channels]);
  for (const what of other.unsure) scope.doubt(what);
  scope.settings = common(settings, other.settings);
  if (scope.settings.size < Math.max(settings.size, other.settings.size)) scope.doubt("settings");
  if (functions !== other.functions) scope.functions = eitherFunctions(functions, other.functions);
  for (const name of other.variables.keys()) if (!variables.has(name)) variables.set(name, {});
  for (const [name, mine] of variables) {
    const theirs = other.variables.get(name);
    if (mine === theirs) continue;
    if (!sameValue(mine, theirs)) variables.set(name, differing(mine));
    else if (theirs?.unsure) variables.set(name, theirs);
  }
}

/** Runs the traps, and gives the status of the whole process, whichever way it ends. */
export function endProcess(scope: Scope): StatusFacts {
  mayHaveLeftAt(scope, scope.endings);
  for (const trap of scope.traps.splice(0)) trap(scope);
  return eitherStatus([scope.status, ...scope.exits]);
}
