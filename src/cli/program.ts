import { Command, CommanderError } from "commander";
import { BUILD } from "../core/build.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { debug } from "../engine/debug.ts";
import { Engine } from "../engine/engine.ts";
import { currentFolder } from "../engine/environment.ts";
import type { Register, Session } from "./command.ts";
import { EVERYDAY } from "./relay.ts";
import { exitWhenUnread, writeOut } from "./stdio.ts";
import { showingProgress } from "./terminal.ts";

/** Setting up all the commands takes as long as one of these does, so each is set up alone. */
const ALONE: Record<(typeof EVERYDAY)[number], () => Promise<Register[]>> = {
  check: async () => [(await import("./commands/check.ts")).check],
  status: async () => [(await import("./commands/status.ts")).status],
  list: async () => [(await import("./commands/list.ts")).list],
  get: async () => [(await import("./commands/memory/entries.ts")).get],
};

async function commandsFor(typed: string | undefined): Promise<Record<string, Register[]>> {
  const name = EVERYDAY.find((each) => each === typed);
  return name ? { "Commands:": await ALONE[name]() } : (await import("./commands/index.ts")).GROUPS;
}

export async function runCommand(argv: string[], session: Session): Promise<void> {
  const root = new Command("constraints")
    .description("Makes AI coding agents keep a project's rules.")
    .version(BUILD.version)
    .enablePositionalOptions()
    .helpCommand(false)
    .configureOutput({ writeOut })
    .exitOverride();
  for (const [heading, commands] of Object.entries(await commandsFor(argv[2]))) {
    root.commandsGroup(heading);
    for (const register of commands) register(root, session);
  }
  root.showHelpAfterError(`Sub-commands: ${root.commands.map((command) => command.name()).join(", ")}`);
  await root.parseAsync(argv);
}

/** Exit 0: fine. 1: a violation or a failed check. 2: wrong usage or bad input. */
export async function main(argv: string[], program: string): Promise<void> {
  // These stream their output.
  if (argv[2] === "mcp" || argv.includes("--batch")) exitWhenUnread();
  let engine: Engine | undefined;
  try {
    const cwd = currentFolder();
    if (cwd === undefined) throw new InputError("The current folder no longer exists. Change to another.");
    engine = new Engine({ cwd });
    const isQuick = EVERYDAY.some((name) => name === argv[2]);
    await runCommand(argv, { engine: showingProgress(engine, isQuick), program, variables: process.env });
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
