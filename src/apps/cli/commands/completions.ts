import type { Command } from "commander";
import { type Common, define, oneOf, print, type Register } from "../command.ts";

const PROGRAMS = ["constraints", "ce"];

/** The words that may follow each path of sub-commands. */
function wordsOf(command: Command, path: string[] = []): [path: string, words: string[]][] {
  const options = command.options.flatMap(({ long }) => long ?? []);
  const choices = command.registeredArguments.flatMap(
    ({ argChoices, description }) => argChoices ?? (/^\w+(, \w+)+$/.test(description) ? description.split(", ") : []),
  );
  // A command whose last word is one of a few lists them at the end of its description.
  const listed = /: (\w+(?:, \w+)+)$/.exec(command.description())?.[1]?.split(", ") ?? [];
  const own = [...command.commands.map((each) => each.name()), ...choices, ...listed, ...options, "--help"];
  return [[path.join(" "), own], ...command.commands.flatMap((each) => wordsOf(each, [...path, each.name()]))];
}

type Table = ReturnType<typeof wordsOf>;

/** Longer sub-command paths are tried first. If no word matches, file names are completed. */
function bash(table: Table): string {
  const cases = table
    .toReversed()
    .map(([path, words]) => `    "${path && `${path} `}"*) words="${words.join(" ")}" ;;`);
  return [
    "_constraints() {",
    "  local words",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: shell text
    '  case "${COMP_WORDS[*]:1:COMP_CWORD-1} " in',
    ...cases,
    "  esac",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: shell text
    '  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))',
    "}",
    `complete -o default -F _constraints ${PROGRAMS.join(" ")}`,
  ].join("\n");
}

function fish(table: Table): string {
  const lines = table.flatMap(([path, words]) => {
    const seen = path
      ? path
          .split(" ")
          .map((word) => `__fish_seen_subcommand_from ${word}`)
          .join("; and ")
      : "__fish_use_subcommand";
    return `complete -c constraints -n '${seen}' -a '${words.join(" ")}'`;
  });
  return [...lines, "complete -c ce --wraps constraints"].join("\n");
}

const SCRIPTS = {
  bash,
  zsh: (table: Table) =>
    `autoload -Uz bashcompinit && bashcompinit\n${bash(table).replace("[*]:1:COMP_CWORD-1}", "[*]:1:$((COMP_CWORD-1))}")}`,
  fish,
};
const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];

export const completions: Register = (parent) => {
  define(parent, "completions", "anyone", "print a script that completes commands and options in your shell", [
    "completions bash > ~/.local/share/bash-completion/completions/constraints",
    "completions zsh > ~/.constraints.zsh    # and source it in .zshrc, after compinit",
    "completions fish > ~/.config/fish/completions/constraints.fish",
  ])
    .argument("<shell>", SHELLS.join(", "), oneOf(SHELLS))
    .action((shell: (typeof SHELLS)[number], options: Common) => {
      const script = SCRIPTS[shell](wordsOf(parent));
      print(options, { shell, script }, () => [script]);
    });
};
