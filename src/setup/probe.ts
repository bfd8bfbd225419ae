import { spawnSync } from "node:child_process";
import { excerpt } from "../core/secrets/redact.ts";
import { PROBE_SESSION } from "../project/state/hook-calls.ts";
import type { HostInstall } from "./host-install.ts";
import { hookPath } from "./host-install.ts";

/** The guard can't be switched off, so this is stopped in every project. It is judged, never run. */
const COMMAND = "constraints uninstall";
const RULE = "guard-commands";

/** Calls the hook as its host would. Returns what went wrong, or undefined if the action was stopped. */
export function probe({ setup, place, target }: HostInstall): string | undefined {
  const { root, variables } = place;
  const PATH = variables.PATH && hookPath(variables.PATH).join(":");
  const { project } = setup.host.variables;
  const { stdout, stderr, status, error } = spawnSync("sh", ["-c", target.command], {
    cwd: root,
    env: { ...variables, PATH, PWD: root, ...(project && { [project]: root }) },
    input: JSON.stringify(setup.probe(COMMAND, root, PROBE_SESSION)),
    encoding: "utf8",
    timeout: 30_000,
  });
  if (status === 0 && stdout.includes(RULE) && /"(deny|ask)"/.test(stdout)) return undefined;
  const said = `${stderr ?? ""} ${stdout ?? ""}`.trim();
  return excerpt(said || error?.message || "the hook said nothing", 400);
}
