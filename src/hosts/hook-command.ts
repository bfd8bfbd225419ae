export const CLIENT = "constraints-hook";

const MISSING =
  "Constraint Engine is not installed, so the rules of this project are not enforced. Install the npm package constraint-engine, or remove its hooks.";

/**
 * The command that a host's settings hold. It is the same on every machine, so it can be committed. It tries the
 * project's install, a global one, then the install of the checkout that this worktree was made from.
 */
export function hookCommand(host: string, projectVariable: string): string {
  const run = `[ -x "$h" ] && exec "$h" ${host}`;
  return [
    `h="\${${projectVariable}:-.}/node_modules/.bin/${CLIENT}"; ${run}`,
    `command -v ${CLIENT} >/dev/null && exec ${CLIENT} ${host}`,
    `h="$(git rev-parse --git-common-dir 2>/dev/null)/../node_modules/.bin/${CLIENT}"; ${run}`,
    `echo '${JSON.stringify({ systemMessage: MISSING })}'`,
  ].join("; ");
}
