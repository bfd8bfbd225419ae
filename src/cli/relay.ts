import { callDaemon, readAddress } from "../engine/daemon-address.ts";
import { currentFolder, stateFolderOf, type Variables } from "../engine/environment.ts";
import { type Output, writeOut } from "./stdio.ts";

export interface Relayed {
  argv: string[];
  variables: Variables;
}

export const EVERYDAY = ["check", "status", "list", "get"] as const;

/** These read the caller's input, or write to its terminal. */
const NEEDS_OWN_PROCESS = /^(--(batch|file|verbose|help)\b|-h$)/;

/**
 * Has a running daemon answer an everyday command, since it has the code and the rules loaded already.
 * Otherwise `runHere` does, and no daemon is started.
 */
export function relay({ argv, variables }: Relayed, runHere: () => void): void {
  const isWanted =
    EVERYDAY.some((name) => name === argv[2]) &&
    variables.CONSTRAINT_ENGINE_DAEMON !== "off" &&
    !variables.LOG_LEVEL &&
    !argv.some((word) => NEEDS_OWN_PROCESS.test(word));
  const address = isWanted ? readAddress(stateFolderOf(variables)) : undefined;
  const cwd = address && currentFolder();
  if (!address || !cwd) return void runHere();
  callDaemon(address, "command", JSON.stringify({ argv, variables }), cwd).then((answer) => {
    if (answer === undefined) return runHere();
    const { out, errors, status }: Output = JSON.parse(answer);
    if (errors) process.stderr.write(errors);
    writeOut(out);
    process.exitCode = status;
  });
}
