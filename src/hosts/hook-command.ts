// The commands that a host's settings hold. They are the same on every machine, so they can be committed. A settings
// file holds up to nine copies, so they are written tightly. Each one exits 0 even without the package, because some
// hosts block every call when a hook fails. Gemini CLI fills in `$NAME` and `${NAME:-…}` as it loads its settings, so
// a variable that the environment may hold is spelled in another way.

export const CLIENT = "constraints-hook";

/** An agent may act on this, and the package's name in the npm registry isn't ours. */
export const INSTALL = "Install it from its source, as its README says (it is not in the npm registry)";

const NOT_ENFORCED = "so the rules of this project are not enforced.";

export const MISSING = `Constraint Engine is not installed or cannot start, ${NOT_ENFORCED} Get its source from whoever added this hook. It is not in the npm registry.`;

export const GONE = `Constraint Engine is gone or cannot start, ${NOT_ENFORCED}`;

/**
 * The command without its message for a missing package, so that two commands compare equal whatever that message says.
 */
export function withoutAdvice(command: string): string {
  return command.replace(/(?<=are not enforced\.)[\w ,.()-]*/g, "");
}

export interface CommandOptions {
  /** The variable that holds the project's folder, if the host doesn't run its hooks there. */
  projectVariable?: string;
  /** One more folder that may hold the client, in shell syntax. */
  lastResort?: string;
  /** What to print when the package is missing. It has no single quote. */
  missing?: string;
  /** How a POSIX shell prints that. The default is `explained`. */
  printed?: keyof typeof PRINT_MISSING;
}

/** The client's first line. A package manager's or a version manager's wrapper has another, and can't be sourced. */
const SHEBANG = "#!/bin/sh -";

/** Where nvm, asdf, mise and fnm keep each version of Node. */
const NODE_VERSIONS = "~/.nvm/*/*/* ~/.asdf/*/node*/* ~/.local/share/[fm]*/*/*/* ~/Library/App*/fnm/*/*/*";

/** Prints `$2`, reworded if another version of Node has the package. zsh would stop at a glob that matches nothing. */
const SAY_MISSING = [
  `sh -c 'for d in ${NODE_VERSIONS};do [ -e "$d/bin/${CLIENT}" ]&&exit;done'&&`,
  `echo "$2"|sed 's/not installed[^"]*/installed only under another Node version, ${NOT_ENFORCED} Install it under this one./g'||`,
  'echo "$2"',
].join("");

const PRINT_MISSING = {
  plain: 'echo "$2"',
  explained: SAY_MISSING,
  /** Only if a hook was called in the last day, so that someone who never had the package isn't told again and again. */
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell syntax.
  ifLatelyCalled: 'find ${XDG_STATE_HOME-~/.local/state}/constraint-engine/calls -mtime -1|grep -q .&&echo "$2";:',
};

/**
 * Defines `ce ROUTE [MISSING]` for sh, bash and zsh. It tries the project's install, the PATH (`$path` in zsh), then
 * the install of the checkout that this worktree was made from. Sourcing the client saves starting a shell.
 */
function shellFunction({ projectVariable, lastResort, missing, printed = "explained" }: CommandOptions): string {
  const project = projectVariable ? `"\${${projectVariable}:-.}/$n"` : "./$n";
  return [
    "ce(){ IFS=: n=node_modules/.bin",
    `for d in ${project} \${PATH-} \${path-} ""${lastResort ? ` "${lastResort}"` : ""}`,
    `do ce=\${d:=$(git rev-parse --git-common-dir)/../$n}/${CLIENT}`,
    `read l<"$ce"&&{ [ "$l" = '${SHEBANG}' ]&&. "$ce"`,
    '"$ce" $1&&exit',
    "}",
    "done",
    missing ? PRINT_MISSING[printed] : ":",
    "} 2>/dev/null",
  ].join(";");
}

const callOf = (route: string, missing?: string) => `ce ${route}${missing ? ` '${missing}'` : ""}`;

export function shellCommand(route: string, options: CommandOptions = {}): string {
  return `${shellFunction(options)};${callOf(route, options.missing)}`;
}

/**
 * Runs the project's install or a global one, in Windows PowerShell 5.1 and later, and goes on only if it can't. It
 * takes npm's `.cmd` wrapper, since the default policy refuses the `.ps1` one. Type 32 is a program.
 */
function powershellAttempt(route: string, { projectVariable, missing }: CommandOptions, piped = false): string {
  const local = '"./node_modules/.bin/constraints"';
  const path = projectVariable ? `[IO.Path]::Combine($env:${projectVariable},${local})` : local;
  const run = `&$PSItem hook ${route}`;
  return [
    `$n=${path}`,
    `gcm -ea 0 -Type 32 "$n.cmd",constraints.cmd,$n,constraints|%{${piped ? `if($ce){$ce|${run}}else{${run}}` : run}`,
    missing ? "if(!$LASTEXITCODE){exit 0}}" : "exit 0}",
  ].join(";");
}

export function powershellCommand(route: string, options: CommandOptions = {}): string {
  return `${powershellAttempt(route, options)};${options.missing ? `echo '${options.missing}';` : ""}exit 0`;
}

export function cmdCommand(route: string, { missing }: CommandOptions = {}): string {
  const attempts = ["node_modules\\.bin\\", ""].map(
    (folder) => `call ${folder}constraints.cmd hook ${route} 2>nul&(if not errorlevel 1 exit 0)`,
  );
  return [...attempts, ...(missing ? [`echo ${missing}`] : []), "exit 0"].join("&");
}

export interface PortableOptions extends CommandOptions {
  /** The host may use cmd. Quotes may not survive the way there, so it must take plain text as context. */
  cmd?: boolean;
  /** The host may pipe the payload to the command inside PowerShell, as Cursor does. */
  piped?: boolean;
}

/**
 * One command for a host that gives the same text to different shells.
 *
 * After a closing quote, `#` starts a comment in PowerShell and not in sh. So sh reads from the first `#'` to the second
 * as a quoted argument of `set`, while PowerShell runs that part and skips sh's. cmd reads only the first line.
 * In PowerShell, `set` also saves a piped payload as `$ce`. The call comes last, as Cursor appends a here-document.
 */
export function portableCommand(route: string, options: PortableOptions = {}): string {
  const { missing, cmd, piped } = options;
  const otherwise = missing ? "function ce{$args[1];exit 0}" : "exit 0";
  const forCmd = cmd ? ` 2>nul&${cmdCommand(route, { missing: missing && `Tell the person: ${MISSING}` })}` : "";
  return [
    `set 'ce'#'${forCmd}`,
    `${powershellAttempt(route, options, piped)};${otherwise} #';${shellFunction(options)}`,
    callOf(route, missing),
  ].join("\n");
}
