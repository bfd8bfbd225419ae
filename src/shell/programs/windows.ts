import type { Behaviour, Call, Programs } from "../call.ts";

const QUOTED_OR_NOT = /("[^"]*"|'[^']*')|[^"']+/g;

/**
 * PowerShell or cmd text, near enough to bash for its commands to be found: a backslash is no escape there, and
 * brackets only group commands. What is in them counts as run.
 */
export function fromWindowsShell(text: string): string {
  return text.replace(/`\r?\n/g, " ").replace(QUOTED_OR_NOT, (part, quoted?: string) => {
    const plain = part
      .replaceAll("\\", "/")
      .replace(/`/g, "")
      .replace(/\$(env:USERPROFILE|home)\b|%USERPROFILE%/gi, "$HOME")
      .replace(/\$null\b/gi, "/dev/null");
    // A backslash doesn't escape the closing quote, so `"rd /s \"a\""` names the drive's root, and then `a`.
    if (quoted) return quoted.endsWith(' \\"') ? `${plain} ` : plain;
    return plain
      .replace(/(^|[;&|\n])(\s{0,9})rmdir\b/gi, "$1$2rd")
      .replace(/\$env:(\w+)\s*=\s*/gi, "export $1=")
      .replace(/[$@]?\(|[){}]|\$\w+\s*=/g, "\n: ; ")
      .replace(/(^|[;\n]\s*)(&\s|(if|else(if)?|for(each)?|while|do|function|try|catch|finally)\b)/gi, "$1 ");
  });
}

const shell: Behaviour = (call) => {
  const start = call.args.findIndex((word) => /^(-c(ommand)?|\/\/?[ck])$/i.test(word));
  const encoded = call.args[call.args.findIndex((word) => /^-e(c|nc\w*)?$/i.test(word)) + 1 || call.args.length];
  const text =
    start >= 0 ? call.args.slice(start + 1).join(" ") : encoded && Buffer.from(encoded, "base64").toString("utf16le");
  // These shells have their own rules for an exit status, so it proves nothing of what they ran.
  if (text) call.shell(fromWindowsShell(text));
};

const TAKES_VALUE =
  /^-(path|literalpath|filepath|destination|newname|value|encoding|erroraction|ea|itemtype|filter|include|exclude|tail|totalcount)$/i;

/** A cmdlet's arguments: its paths in order, whether named or not, and the text that it is given. */
function argumentsOf({ args }: Call): { paths: string[]; value?: string; has(name: RegExp): boolean } {
  const nameOf = (index: number) =>
    TAKES_VALUE.test(args[index - 1] ?? "") ? (args[index - 1] ?? "").toLowerCase() : "";
  const isSwitch = (word: string) => /^-\w|^\/[a-z]$/i.test(word);
  const paths = args.filter((word, index) => !isSwitch(word) && /^$|path$|destination|newname/.test(nameOf(index)));
  return {
    paths,
    value: args.find((_, index) => nameOf(index) === "-value"),
    has: (name) => args.some((word) => name.test(word)),
  };
}

const remove: Behaviour = (call) => {
  const { paths, has } = argumentsOf(call);
  if (has(/^-whatif$/i)) return;
  call.exec([
    "rm",
    ...(has(/^(-r(ec\w*)?|\/s)$/i) ? ["-r"] : []),
    ...paths.flatMap((path) => path.split(",")).filter(Boolean),
  ]);
};

const write: Behaviour = (call) => {
  const {
    paths: [path = "", given],
    value,
    has,
  } = argumentsOf(call);
  call.files.write(path, {
    text: value ?? given ?? call.stdin(),
    append: call.name === "add-content" || has(/^-append$/i),
  });
};

/** A cmdlet that does what a Unix program does, and so also counts as that program. */
const like = (program: string): Programs[string] => ({
  run: (call) => call.exec([program, ...argumentsOf(call).paths]),
});

export const windows: Programs = {
  "powershell pwsh cmd": { run: shell },
  "remove-item ri del erase rd": { run: remove },
  "set-content add-content out-file": { run: write },
  "get-content gc": like("cat"),
  "copy-item copy": like("cp"),
  "move-item move rename-item ren": like("mv"),
  "new-item": like("touch"),
  "write-output": like("echo"),
  "set-location sl chdir": {
    run: (call) =>
      call.here((scope) =>
        call.line.runner.command(call.line, ["cd", ...argumentsOf(call).paths], scope, call.effect.source),
      ),
  },
};
