import { Command, CommanderError } from "commander";
import { Engine } from "../../api/engine.ts";
import { BUILD } from "../../core/build.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { debug } from "../../project/debug.ts";
import type { CommandContext } from "./command.ts";
import { GROUPS } from "./commands/index.ts";
import { exitWhenUnread, writeOut } from "./stdio.ts";
import { showingProgress } from "./terminal.ts";

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    throw new InputError("The current folder no longer exists. Change to another.");
  }
}

export function commandTree(session: CommandContext): Command {
  const root = new Command("constraints")
    .description("Makes AI coding agents keep a project's rules.")
    .version(BUILD.version)
    .enablePositionalOptions()
    .helpCommand(false)
    .configureOutput({ writeOut })
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    root.commandsGroup(heading);
    for (const register of commands) register(root, session);
  }
  return root.showHelpAfterError(`Sub-commands: ${root.commands.map((command) => command.name()).join(", ")}`);
}

/** Exit 0: fine. 1: a violation or a failed check. 2: wrong usage or bad input. */
export async function main(argv: string[], program: string): Promise<void> {
  // These stream their output.
  if (argv[2] === "mcp" || argv.includes("--batch")) exitWhenUnread();
  let engine: Engine | undefined;
  try {
    engine = new Engine({ cwd: currentFolder() });
    await commandTree({ engine: showingProgress(engine), program }).parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      debug("failed", { at: (error as Error).stack?.split("\n    at ").slice(1, 4).join(" < ") });
      console.error(`error: ${messageOf(error)}`);
    }
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  } finally {
    engine?.close();
  }
}
