import type { Program, Programs } from "../call.ts";

/** These options name a file that is only read, or left out. */
const SETTINGS = /^-(c|-?(.*config.*|.*ignore.*|.*exclude|skip|plugin|settings.*|style|stdin-file.*|cache-location))$/;
const ONLY_REPORTS = ["--check", "--check-only", "--diff", "--dry-run", "--no-fix"];

/** A program that rewrites the files it is given, when it has one of these options or sub-commands, or always. */
function formatter(...triggers: string[]): Program {
  return {
    run(call) {
      const command = call.commands[0] ?? call.operands[0] ?? "";
      const writes = triggers.length === 0 || call.has(...triggers) || triggers.includes(command);
      if (!writes || call.has(...ONLY_REPORTS)) return;
      const settings = call.options.filter(({ names }) => names.some((name) => SETTINGS.test(name)));
      for (const word of call.operands) {
        // Which files it takes from a whole project depends on its own settings.
        if (call.files.path(word) === call.scope.cwd || settings.some(({ value }) => value === word)) continue;
        if (!call.files.kind(word) && !call.line.holes.targets(word)) continue;
        const first = call.line.effects.length;
        // A folder's own settings may leave out parts of it, so only a rule on the whole folder is sure to be broken.
        const isFolder = call.files.kind(word) === "folder";
        call.files.write(isFolder ? `${word}/${call.line.holes.make("*")}` : word, { inPlace: true });
        for (const effect of call.line.effects.slice(first)) if (effect.kind === "edit") effect.formats = true;
      }
    },
  };
}

export const formatters: Programs = {
  "prettier gofmt gofumpt goimports shfmt": formatter("--write", "-w"),
  "eslint stylelint oxlint standard markdownlint": formatter("--fix"),
  biome: formatter("--write", "--fix", "--apply", "--apply-unsafe"),
  ruff: formatter("format", "--fix"),
  "black isort rustfmt stylua swiftformat mdformat": formatter(),
  "clang-format autopep8 autoflake yapf": formatter("-i", "--in-place"),
  "rubocop standardrb": formatter("-a", "-A", "--autocorrect", "--autocorrect-all", "--fix"),
  "dprint taplo": formatter("fmt"),
  "php-cs-fixer sqlfluff": formatter("fix"),
};
