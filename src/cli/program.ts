import { Command, CommanderError } from "commander";
import { BUILD } from "../core/build.ts";
import { messageOf } from "../core/errors.ts";
import { debug } from "../engine/debug.ts";
import { Engine } from "../engine/engine.ts";
import type { Register } from "./command.ts";
import { exitWhenUnread, writeOut } from "./stdio.ts";

/** Setting up all the commands takes as long as one of these does, so each is set up alone. */
const EVERYDAY = new Map<string | undefined, () => Promise<Register[]>>([
  ["check", async () => [(await import("./commands/check.ts")).check]],
  ["status", async () => [(await import("./commands/status.ts")).status]],
  ["list", async () => [(await import("./commands/list.ts")).list]],
  ["get", async () => (await import("./commands/memory/index.ts")).memory],
]);

async function commandsFor(name: string | undefined): Promise<Record<string, Register[]>> {
  const own = await EVERYDAY.get(name)?.();
  return own ? { "Commands:": own } : (await import("./commands/index.ts")).GROUPS;
}

/** Exit 0: fine. 1: a violation or a failed check. 2: wrong usage or bad input. */
export async function main(argv: string[], program: string): Promise<void> {
  // These stream their output.
  if (argv[2] === "mcp" || argv.includes("--batch")) exitWhenUnread();
  const engine = new Engine();
  const root = new Command("constraints")
    .description("Makes AI coding agents keep a project's rules.")
    .version(BUILD.version)
    .enablePositionalOptions()
    .helpCommand(false)
    .configureOutput({ writeOut })
    .exitOverride();
  for (const [heading, commands] of Object.entries(await commandsFor(argv[2]))) {
    root.commandsGroup(heading);
    for (const register of commands) register(root, { engine, program });
  }
  root.showHelpAfterError(`Sub-commands: ${root.commands.map((command) => command.name()).join(", ")}`);
  try {
    await root.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      debug("failed", { at: (error as Error).stack?.split("\n    at ").slice(1, 4).join(" < ") });
      console.error(`error: ${messageOf(error)}`);
    }
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  } finally {
    engine.close();
  }
}
