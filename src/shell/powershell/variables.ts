import { dirname } from "../../core/paths.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";
import { environmentValue, setEnvironment } from "../windows/environment.ts";
import { itemsOf, textOf, type Value } from "./values.ts";

const ENVIRONMENT = /^env:/i;
const QUALIFIER = /^(script|global|local|private|using|variable):/i;

/** The dollar keeps PowerShell's variables apart from those of the environment, which the same map holds. */
export function keyOf(name: string): string {
  return `$${name.replace(QUALIFIER, "").toLowerCase()}`.replace(/^\$psitem$/, "$$_");
}

function automatic(key: string, { cwd, parameters }: Scope, { facts }: Line): Value | undefined {
  const script = parameters?.[0];
  const values: Record<string, Value | undefined> = {
    $true: "True",
    $false: "False",
    $null: [],
    $home: facts.home,
    $pwd: cwd,
    $psscriptroot: script && dirname(script),
    $pscommandpath: script,
    $profile: `${facts.home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1`,
  };
  return values[key];
}

/** What the line has stored under the name, if it is known. */
export function stored(name: string, scope: Scope): Value | undefined {
  const { values, traits } = scope.variables.get(keyOf(name)) ?? {};
  return values?.length === 1 && traits !== "a" ? values[0] : values;
}

export function readVariable(name: string, scope: Scope, line: Line): Value {
  if (ENVIRONMENT.test(name)) return environmentValue(name.slice(4), scope, line) ?? line.holes.make(`$${name}`);
  const key = keyOf(name);
  if (scope.variables.get(key)?.unsure && key !== "$lastexitcode") line.giveUp("value", `$${name}`);
  return stored(name, scope) ?? automatic(key, scope, line) ?? line.holes.make(`$${name}`);
}

/** Inside a function, an assignment makes a variable of its own, unless the name says otherwise. */
export function writeVariable(name: string, value: Value, scope: Scope): void {
  const key = keyOf(name);
  if (ENVIRONMENT.test(name)) setEnvironment(name.slice(4), textOf(value), scope);
  else if (key !== "$null") {
    if (!/^(script|global):/i.test(name)) scope.shadow(key);
    scope.variables.set(key, { values: itemsOf(value), traits: Array.isArray(value) ? "a" : undefined });
  }
}
