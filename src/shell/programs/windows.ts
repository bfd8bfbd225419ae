import { basename } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown } from "../expansion/holes.ts";
import type { Output, Scope } from "../scope.ts";
import { foundBelow } from "../windows/cmd-commands.ts";
import { matchingPaths, slashed } from "../windows/paths.ts";

/** `-Command` and its kin may be cut short, and may start with a slash. */
const isOption = (word: string, name: string, shortest: number) => {
  const typed = /^(?:--?|\/)(\w+)$/.exec(word)?.[1]?.toLowerCase() ?? "";
  return typed.length >= shortest && name.startsWith(typed);
};
const WITH_VALUE = /^-(ex|ep$|w|o|if$|inp|config|settings|version|psconsole|custom)/i;

/** Runs text in a new PowerShell. A script file's path and arguments are `changes.parameters`. */
function inPowerShell(call: Call, text: string, changes?: Partial<Scope>, label?: string): Output {
  return call.process((scope) => call.line.runner.powershell(call.line, text, scope, label), changes);
}

/** Runs a `.ps1`, `.bat` or `.cmd` file's text in its own shell. */
export function runWindowsScript(call: Call, text: string, path: string, args: string[]): Output {
  const changes = { parameters: [path, ...args] };
  if (/\.ps1$/i.test(path)) return inPowerShell(call, text, changes, basename(path));
  return call.process((scope) => call.line.runner.cmd(call.line, text, scope), changes);
}

const powershell: Behaviour = (call) => {
  const { args, line } = call;
  const file = ([path = "", ...rest]: string[]) => {
    const script = slashed(path, call.scope, line);
    return call.exec([script.includes("/") || !isKnown(script) ? script : `./${script}`, ...rest]);
  };
  for (let at = 0; at < args.length; at++) {
    const [word = "", next = ""] = args.slice(at, at + 2);
    if (word === "-" || (next === "-" && /^-[cf]/i.test(word))) break;
    if (isOption(word, "command", 1)) return inPowerShell(call, args.slice(at + 1).join(" "));
    if (isOption(word, "file", 1)) return file(args.slice(at + 1));
    if (isOption(word, "encodedcommand", 1) || /^-ec$/i.test(word))
      return inPowerShell(call, isKnown(next) ? Buffer.from(next, "base64").toString("utf16le") : next);
    if (/^-(wd|wo\w*)$/i.test(word)) call.moveTo(slashed(next, call.scope, line));
    if (WITH_VALUE.test(word)) at++;
    // Without an option, `pwsh` takes a file and Windows PowerShell a command.
    else if (word[0] !== "-")
      return call.name === "pwsh" ? file(args.slice(at)) : inPowerShell(call, args.slice(at).join(" "));
  }
  return call.scope.stdin && inPowerShell(call, call.stdin(), { stdin: undefined });
};

const cmd: Behaviour = (call) => {
  const start = call.args.findIndex((word) => /^\/\/?[ck]$/i.test(word));
  const words = call.args.slice(start + 1);
  // The caller quotes each word that has a space, and cmd takes the quotes off one that holds a whole command.
  const isWhole = (word: string, index: number) => index === 0 && !/^[a-z]:[\\/].*\.(exe|cmd|bat)$/i.test(word);
  const typed = words.map((word, index) => (/\s/.test(word) && !isWhole(word, index) ? `"${word}"` : word)).join(" ");
  const text = start >= 0 ? typed.replace(/^"(".*)"$/s, "$1") : call.scope.stdin && call.stdin();
  return text ? call.process((scope) => call.line.runner.cmd(call.line, text, scope)) : undefined;
};

const robocopy: Behaviour = (call) => {
  const has = (pattern: RegExp) => call.args.some((word) => pattern.test(word));
  const [from, to] = call.args.map((word) => slashed(word, call.scope, call.line));
  if (!from || !to || has(/^\/l$/i)) return;
  // A mirror loses whatever its source doesn't have.
  if (has(/^\/(mir|purge)$/i) && call.files.kind(to))
    call.files.remove(foundBelow(to, call.scope, call.line), { recursive: true });
  call.files.transfer([from], to, { into: false, move: has(/^\/move?$/i) });
};

/** Spaces separate the words to look for, unless `/c:` gives them as one text. */
const findstr: Behaviour = (call) => {
  const phrases = call.args.flatMap((word) => /^\/c:(.*)/is.exec(word)?.[1] ?? []);
  const words = call.args.filter((word) => !/^\/([a-z]{1,3}|[a-z]:.*)$/is.test(word));
  const patterns = phrases.length > 0 ? phrases : (words.shift() ?? "").split(" ");
  const has = (letter: string) =>
    call.args.some((word) => /^\/[a-z]{1,3}$/i.test(word) && word.toLowerCase().includes(letter));
  const flags = Object.entries({ i: "-i", v: "-v", m: "-l" }).flatMap(([letter, flag]) => (has(letter) ? flag : []));
  const paths = words.flatMap((word) =>
    has("s")
      ? foundBelow(slashed(word, call.scope, call.line), call.scope, call.line)
      : matchingPaths(word, call.scope, call.line),
  );
  return call.exec(["grep", ...flags, ...patterns.flatMap((pattern) => ["-e", pattern]), "--", ...paths]);
};

/** A host may give a cmdlet to PowerShell without saying that this is its shell. */
const cmdlet: Behaviour = (call) => {
  const words = call.args.map((word) => (/^-\w+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`));
  return call.here((scope) => call.line.runner.powershell(call.line, [call.name, ...words].join(" "), scope));
};

export const windows: Programs = {
  "powershell pwsh": { run: powershell },
  cmd: { run: cmd },
  findstr: { run: findstr },
  robocopy: { run: robocopy },
  "remove-item del erase rd set-content add-content out-file get-content copy-item move-item rename-item new-item set-location":
    { run: cmdlet },
};
