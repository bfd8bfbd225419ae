import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { memo } from "../../../core/memo.ts";
import { attempt } from "../../../facts/disk.ts";
import { readIfThere } from "../../../files/text.ts";
import type { Project } from "../../../project/project.ts";
import { folderOf, HOOKIFY, instructionFiles } from "../import/instruction-files.ts";
import { frontMatterOf, parseInstructions } from "../import/instructions.ts";
import { outlineOf } from "../outline.ts";

/** A command that the project tells people and agents to run. */
export interface PrescribedCommand {
  command: string;
  /** The file that has it, with the line if that is known. */
  source: string;
  /** Where it runs, from the project's root. */
  folder: string;
}

interface Workflow {
  on?: unknown;
  jobs?: Record<string, { steps?: { run?: unknown; "working-directory"?: unknown }[] } | null>;
}

const MOST_COMMANDS = 500;
const WORKFLOWS = ".github/workflows";
const CHECKS = ["test", "lint", "typecheck", "format", "build"] as const;
/** Text with one of these words may quote a command in order to forbid it. */
const MAY_FORBID =
  /\b(never|not?|avoid|without|instead|rather|over|only|ask|unless|bad|wrong|incorrect|forbid\w*|prohibit\w*|ban(ned)?|block\w*|danger\w*|destructive|deprecated|approval|permission|confirm\w*)\b|n.t\b|\bdont|[\u274c\u{1f6ab}\u26d4\u2717\u2718]/iu;
const SHELL_FENCE = /^\s*(```|~~~)\s*(sh|bash|zsh|shell|console)?\s*$/;
/** CI also sets up its machine and publishes, which says nothing of what an agent may do. */
const ONLY_FOR_CI = /\b(install|add|sudo|curl|wget|git|gh|publish|deploy|release|push|apply|upload|login|rm)\b|\$|<</;

function inCodeBlock(lines: string[], start: number): { command: string; line: number }[] {
  const found: { command: string; line: number }[] = [];
  let isWarning = false;
  for (let at = start; at < lines.length && !/^\s*(```|~~~)/.test(lines[at] ?? ""); at++) {
    const [command = "", comment] = (lines[at] ?? "").trim().split(/(?:^|\s)#(.*)/);
    if (!command && comment !== undefined) isWarning = MAY_FORBID.test(comment);
    else if (command && !isWarning && !MAY_FORBID.test(comment ?? ""))
      found.push({ command: command.replace(/^\$ /, "").trim(), line: at + 1 });
  }
  return found;
}

function inInstructions(root: string, file: string): PrescribedCommand[] {
  const text = readIfThere(join(root, file), 1);
  const lines = frontMatterOf(text).body.split("\n");
  return parseInstructions(text).passages.flatMap(({ line, text, leads, block }, at, all) => {
    const previous = block ? (all[at - 1]?.text ?? "") : "";
    // A whole sentence that quotes its own command isn't about the block below it.
    const introduction = /`.*\.$/.test(previous) ? "" : previous;
    if (MAY_FORBID.test([introduction, ...leads, text.replace(/`[^`]*`/g, "")].join(" "))) return [];
    const spans = block ? [] : [...text.matchAll(/`([^`]+)`/g)].map(([, command = ""]) => ({ command, line }));
    // A single word in backticks is more often a name than a command.
    const found = SHELL_FENCE.test(text)
      ? inCodeBlock(lines, line)
      : spans.filter(({ command }) => /^[a-z.][\w./=-]* /.test(command));
    return found.map(({ command, line }) => ({ command, source: `${file}:${line}`, folder: folderOf(file) }));
  });
}

function inWorkflow(root: string, file: string): PrescribedCommand[] {
  const { on, jobs }: Workflow = parse(readIfThere(join(root, file), 1), { logLevel: "error" });
  if (!JSON.stringify(on).includes("pull_request")) return [];
  return Object.values(jobs ?? {})
    .flatMap((job) => job?.steps ?? [])
    .flatMap(({ run, "working-directory": folder }) =>
      (typeof run === "string" && !run.includes("<<") ? run.replaceAll("\\\n", " ").split("\n") : [])
        .map((line) => line.trim())
        .filter((command) => /^[\w.]/.test(command) && !ONLY_FOR_CI.test(command))
        .map((command) => ({ command, source: file, folder: typeof folder === "string" ? folder : "" })),
    );
}

/** The commands that the instruction files recommend, the project's tasks for its checks, and what CI runs on a pull request. */
export const prescribedCommands = memo(async (project: Project): Promise<PrescribedCommand[]> => {
  const { root } = project;
  const [files, outline] = await Promise.all([instructionFiles(project, []), outlineOf(project, "", [])]);
  const workflows = (attempt(() => readdirSync(join(root, WORKFLOWS))) ?? []).filter((name) => /\.ya?ml$/.test(name));
  // A file that can't be read prescribes nothing. `import` reports it.
  const all = [
    ...CHECKS.flatMap((role) => outline.commandsFor(role).slice(0, 1)).map((command) => ({
      command,
      source: "the project's tasks",
      folder: "",
    })),
    ...files.flatMap((file) => (HOOKIFY.test(file) ? [] : (attempt(() => inInstructions(root, file)) ?? []))),
    ...workflows.flatMap((name) => attempt(() => inWorkflow(root, `${WORKFLOWS}/${name}`)) ?? []),
  ];
  return [...new Map(all.map((each) => [`${each.folder}\0${each.command}`, each])).values()].slice(0, MOST_COMMANDS);
});
