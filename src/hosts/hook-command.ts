export const CLIENT = "constraints-hook";

/** An agent may act on this, and the package's name in the npm registry isn't ours. */
export const INSTALL = "Install it from its source, as its README says (it is not in the npm registry)";

export const MISSING = `Constraint Engine is not installed or cannot start, so the rules of this project are not enforced. ${INSTALL}, or remove its hooks.`;

/** A command without the advice that it gives when the package is missing, whose wording changes nothing that it does. */
export function withoutAdvice(command: string): string {
  return command.replace(/(?<=are not enforced\.)[\w ,.()-]*/g, "");
}

export interface CommandOptions {
  /** The variable that holds the project's folder, if the host doesn't run its hooks there. */
  projectVariable?: string;
  /** One more folder that may hold the client, in shell syntax. */
  lastResort?: string;
}

/**
 * The command that a host's settings hold. It is the same on every machine, so it can be committed. It tries the
 * project's install, a global one, then the install of the checkout that this worktree was made from, each through
 * Node alone where there is no bash. If none is there it gives the `missing` reply and exits 0, as some hosts block
 * every call when a hook fails.
 */
export function hookCommand(route: string, missing: string, options: CommandOptions = {}): string {
  const project = options.projectVariable ? `\${${options.projectVariable}:-.}` : ".";
  const places = [
    `"${project}/node_modules/.bin/${CLIENT}"`,
    CLIENT,
    `"$(git rev-parse --git-common-dir 2>/dev/null)/../node_modules/.bin/${CLIENT}"`,
    ...(options.lastResort ? [`"${options.lastResort}/${CLIENT}"`] : []),
  ];
  const attempt = [
    'command -v "$1" >/dev/null || return 0',
    `command -v bash >/dev/null && exec "$1" ${route}`,
    `"\${1%-hook}" hook ${route} && exit`,
  ];
  return [
    `ce_run() { ${attempt.join("; ")}; }`,
    ...places.map((place) => `ce_run ${place}`),
    missing ? `echo '${missing}'` : `echo '${MISSING}' >&2`,
  ].join("; ");
}

/** For hosts that take a separate command for Windows. npm's `.cmd` shims are tried in the same order. */
export function powershellCommand(route: string, missing: string): string {
  const programs = "'./node_modules/.bin/constraints.cmd', 'constraints.cmd'";
  const attempt = `if (Get-Command $p -ErrorAction SilentlyContinue) { & $p hook ${route}; if ($LASTEXITCODE -eq 0) { exit 0 } }`;
  return `foreach ($p in ${programs}) { ${attempt} }; Write-Output '${missing}'; exit 0`;
}
