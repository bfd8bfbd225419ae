import { Command, CommanderError } from "commander";
import { BUILD } from "../core/build.ts";
import { messageOf } from "../core/errors.ts";
import { debug } from "../engine/debug.ts";
import { Engine } from "../engine/engine.ts";
import type { Register } from "./command.ts";
import { add } from "./commands/add.ts";
import { audit } from "./commands/audit.ts";
import { backtest } from "./commands/backtest.ts";
import { check } from "./commands/check.ts";
import { completions } from "./commands/completions.ts";
import { daemon } from "./commands/daemon.ts";
import { dashboard } from "./commands/dashboard/index.ts";
import { approve, circuit, override, threshold } from "./commands/decisions.ts";
import { doctor } from "./commands/doctor.ts";
import { importFiles } from "./commands/import.ts";
import { init, uninstall } from "./commands/init.ts";
import { invariants } from "./commands/invariants/index.ts";
import { learning } from "./commands/learning/index.ts";
import { lifecycle, version } from "./commands/lifecycle.ts";
import { list } from "./commands/list.ts";
import { memory } from "./commands/memory/index.ts";
import { promote } from "./commands/promote.ts";
import { run } from "./commands/run.ts";
import { serving } from "./commands/serving/index.ts";
import { show } from "./commands/show.ts";
import { status } from "./commands/status.ts";
import { team } from "./commands/team/index.ts";
import { test } from "./commands/test.ts";
import { trust } from "./commands/trust.ts";
import { update } from "./commands/update.ts";
import { violations } from "./commands/violations.ts";

const GROUPS: Record<string, Register[]> = {
  "Set up:": [init, doctor, uninstall, trust, daemon, completions],
  "Enforce:": [check, status, list, show, violations, override, approve, run, circuit, audit],
  "Write rules:": [add, importFiles, promote, test, backtest, update, lifecycle, version],
  "Learn:": [...learning, threshold],
  "Remember:": memory,
  "Invariants:": invariants,
  "Serve:": [...dashboard, ...serving, ...team],
};

/** Exit 0: fine. 1: a violation or a failed check. 2: wrong usage or bad input. */
export async function main(argv: string[], program: string): Promise<void> {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on("error", () => process.exit());
  const engine = new Engine();
  const root = new Command("constraints")
    .description("Makes AI coding agents keep a project's rules.")
    .version(BUILD.version)
    .enablePositionalOptions()
    .helpCommand(false)
    .exitOverride();
  for (const [heading, commands] of Object.entries(GROUPS)) {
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
