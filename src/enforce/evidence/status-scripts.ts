import { FUNCTION_NAME, SHELL_PREFIX } from "../../core/evidence/reported-command.ts";
import { quoted } from "../../shell/quote.ts";

// The shell code that reports a required command's exit status. It runs in bash 3.2 and later, and in zsh. It starts no
// program of ours and prints nothing, so it does no harm once the package or the state folder is gone.

/** One line for a file that the host's shell reads before each command. */
export function startupLine(sessionScript: string): string {
  return `if [ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ] && [ -r ${quoted(sessionScript)} ]; then . ${quoted(sessionScript)}; fi\n`;
}

/** The file that BASH_ENV and ZDOTDIR lead to. It takes both away again, and reads the person's own `.zshenv`. */
export function environmentScript(folder: string, sessionScript: string): string {
  return `if [ "\${BASH_ENV-}" = ${quoted(`${folder}/.zshenv`)} ]; then unset BASH_ENV; fi
if [ "\${ZDOTDIR-}" = ${quoted(folder)} ]; then
  unset ZDOTDIR
  if [ -n "\${ZSH_VERSION-}" ] && [ -r ~/.zshenv ]; then . ~/.zshenv; fi
fi
${startupLine(sessionScript)}`;
}

/** Loads the script of each call that is waiting. It lies in the folder itself, so the glob always matches, as zsh needs. */
export function sessionScript(folder: string): string {
  return `${SHELL_PREFIX}_load() {
  local file
  for file in ${quoted(folder)}/*.sh; do
    case $file in *.call.sh) . "$file" 2>/dev/null ;; esac
  done
  return 0
}
${SHELL_PREFIX}_load
`;
}

/**
 * A shell takes a call's report by creating the file, in the first place that a sandbox lets it write to. Once a later
 * call has begun, a report that is taken stays with its shell. Until then it doesn't, because a host may start a shell
 * of its own first. A name that the person has given to an alias or a function is left alone.
 */
const FUNCTIONS = `${SHELL_PREFIX}_take() {
  local file latest="$1"
  shift
  for file; do [ -e "$latest" ] || [ ! -e "$file" ] || return 1; done
  for file; do
    (umask 077 && printf '' >>"$file") && ${SHELL_PREFIX}_reports+=("$file") && return 0
  done
  return 1
}
${SHELL_PREFIX}_is_program() {
  case $(command -v -- "$1") in '' | /* | ./* | ../*) return 0 ;; "$1") case $1 in */*) return 0 ;; esac ;; esac
  return 1
}
${SHELL_PREFIX}_run() {
  local ${SHELL_PREFIX}_status=0 ${SHELL_PREFIX}_file
  command "$@" || ${SHELL_PREFIX}_status=$?
  for ${SHELL_PREFIX}_file in "\${${SHELL_PREFIX}_reports[@]}"; do
    [ ! -e "$${SHELL_PREFIX}_file" ] || printf '%s\\0' "$${SHELL_PREFIX}_status" "$PWD" "$#" "$@" >>"$${SHELL_PREFIX}_file" || :
  done 2>/dev/null
  return "$${SHELL_PREFIX}_status"
}`;

/** Puts a function in front of each program, for one call. `latestMarker` exists until the next call begins. */
export function callScript(programs: string[], latestMarker: string, reportFiles: string[]): string {
  const definitions = [...new Set(programs)]
    .filter((name) => FUNCTION_NAME.test(name))
    .map(
      (name) => `${SHELL_PREFIX}_is_program ${name} && eval 'function ${name} { ${SHELL_PREFIX}_run ${name} "$@"; }'`,
    );
  return [
    FUNCTIONS,
    `${SHELL_PREFIX}_take ${[latestMarker, ...reportFiles].map(quoted).join(" ")} || return 0`,
    ...definitions,
    "",
  ].join("\n");
}

export interface StatusReport {
  status: number;
  cwd: string;
  argv: string[];
}

/** What the functions wrote. Reading stops at the first record that isn't whole. */
export function parseReports(text: string): StatusReport[] {
  const fields = text.split("\0").slice(0, -1);
  const reports: StatusReport[] = [];
  for (let at = 0; at < fields.length; ) {
    const [status = "", cwd = "", count = ""] = fields.slice(at, at + 3);
    const end = at + 3 + Number(count);
    if (!/^\d+$/.test(status) || !/^\d+$/.test(count) || end > fields.length) break;
    reports.push({ status: Number(status), cwd, argv: fields.slice(at + 3, end) });
    at = end;
  }
  return reports;
}
