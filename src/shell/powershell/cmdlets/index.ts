import type { Cmdlet } from "./cmdlet.ts";
import { files } from "./files.ts";
import { listings } from "./listings.ts";
import { pipeline } from "./pipeline.ts";
import { running } from "./running.ts";

/** By PowerShell's naming rules, a cmdlet with one of these verbs changes nothing. */
const HARMLESS =
  /^((get|test|format|convertto|convertfrom|write|measure|compare|group|resolve|wait|receive)-(?!volume)[a-z]+|out-(host|default)|start-sleep|clear-host|set-strictmode|new-(guid|timespan))$/;
const HARMLESS_ALIASES = /^(ft|fl|fw|oh|gm|gcm|gp|group|compare|cls|clear)$/;

let table: Map<string, [name: string, cmdlet: Cmdlet]> | undefined;

/** The cmdlet that a name or an alias in lower case stands for, with its full name. */
export function cmdletNamed(typed: string): [name: string, cmdlet: Cmdlet] | undefined {
  table ??= new Map(
    Object.entries({ ...files, ...listings, ...pipeline, ...running }).flatMap(([key, cmdlet]) => {
      const names = key.split(" ");
      return names.map((name): [string, [string, Cmdlet]] => [name, [names[0] ?? "", cmdlet]]);
    }),
  );
  return table.get(typed) ?? (HARMLESS.test(typed) || HARMLESS_ALIASES.test(typed) ? [typed, {}] : undefined);
}
