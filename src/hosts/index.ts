import { InputError } from "../core/errors.ts";
import { suggestion } from "../core/nearest.ts";
import { claude } from "./claude/index.ts";
import type { Host } from "./host.ts";

export const HOSTS: Host[] = [claude];

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (!host)
    throw new InputError(
      `Unknown host "${name}". ${suggestion(
        name,
        HOSTS.map((each) => each.name),
      )}`,
    );
  return host;
}
