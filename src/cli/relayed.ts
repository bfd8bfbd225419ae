import { Engine } from "../engine/engine.ts";
import type { Runtime } from "../engine/runtime.ts";
import { runCommand } from "./program.ts";
import type { Relayed } from "./relay.ts";
import { captured } from "./stdio.ts";

/** Runs a caller's command in the daemon. On any error the caller runs it again, and so reports that itself. */
export async function answerRelayed(runtime: Runtime, cwd: string, payload: string, program: string): Promise<string> {
  const { argv, variables }: Relayed = JSON.parse(payload);
  const engine = new Engine({ cwd, env: variables }, runtime.calledWith(variables));
  return JSON.stringify(await captured(() => runCommand(argv, { engine, program, variables })));
}
