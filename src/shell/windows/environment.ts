import { parameter } from "../expansion/parameters.ts";
import type { Line } from "../line.ts";
import type { Scope } from "../scope.ts";

/** Windows ignores the case of a variable's name. */
function nameIn({ env }: Scope, typed: string): string | undefined {
  return Object.keys(env).find((name) => name.toUpperCase() === typed.toUpperCase());
}

/** Undefined when it isn't known. */
export function environmentValue(typed: string, scope: Scope, line: Line): string | undefined {
  const { home, temp } = line.facts;
  const folders: Record<string, string> = {
    USERPROFILE: home,
    APPDATA: `${home}/AppData/Roaming`,
    LOCALAPPDATA: `${home}/AppData/Local`,
    TEMP: temp,
    TMP: temp,
  };
  const name = nameIn(scope, typed) ?? typed.toUpperCase();
  return (/^\d/.test(name) ? undefined : parameter(name, scope, line)?.[0]) ?? folders[name];
}

/** An empty value removes the variable. */
export function setEnvironment(typed: string, value: string, scope: Scope): void {
  const name = nameIn(scope, typed) ?? typed;
  scope.assign(name, [value]);
  if (value === "") scope.unexport(name);
  else scope.export(name);
}
