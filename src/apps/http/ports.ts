import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { ancestors } from "../../core/paths.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import type { Variables } from "../../core/variables.ts";
import { decodeText } from "../../files/encoding.ts";

const SERVICES = {
  dashboard: { names: ["CONSTRAINT_DASHBOARD_PORT"], usual: 3030 },
  api: { names: ["CONSTRAINT_API_PORT"], usual: 3031 },
  mcp: { names: ["CONSTRAINT_MONITOR_SSE_PORT", "CONSTRAINT_MONITOR_PORT"], usual: 3849 },
} as const;

export type Service = keyof typeof SERVICES;

/** `where` names the value in an error. 0 stands for any free port. */
export function parsePort(text: string, where: string): number {
  if (/^\d{1,5}$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new InputError(`${where} is "${excerpt(text, 40)}", but a port is a whole number up to 65535.`);
}

/** As in a shell, the last line that sets a name counts. */
function portIn(file: string, names: readonly string[]): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  if (stats.size > 1_000_000) throw new InputError(`${file} is larger than 1 MB.`);
  const lines = decodeText(readFileSync(file)).split(/\r\n?|\n/);
  for (const name of names) {
    const setting = new RegExp(String.raw`^\s*(?:(?:export|set|declare -x)\s+|\$env:)?${name}\s*[=:]([^#]*)`, "i");
    const at = lines.findLastIndex((line) => setting.test(line));
    const value = setting.exec(lines[at] ?? "")?.[1]?.trim();
    if (value) return parsePort(value.replace(/^(["'])(.*)\1$/, "$2"), `${file}:${at + 1}: ${name}`);
  }
  return undefined;
}

/** From the environment, else from the nearest `.env.ports` at or above `cwd` that sets it, else the default. */
export function portOf(service: Service, cwd = process.cwd(), variables: Variables = process.env): number {
  const { names, usual } = SERVICES[service];
  const name = names.find((each) => variables[each]?.trim());
  if (name) return parsePort(variables[name] ?? "", name);
  for (const folder of ancestors(cwd)) {
    const port = portIn(join(folder, ".env.ports"), names);
    if (port !== undefined) return port;
  }
  return usual;
}
