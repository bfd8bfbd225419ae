import { setTimeout } from "node:timers/promises";
import { stateFolderOf } from "../../../project/own-folders.ts";
import { askDaemon, type DaemonStatus, spawnDaemon } from "../../daemon/control.ts";
import { type Common, define, oneOf, print, type Register } from "../command.ts";

const VERBS = ["start", "stop", "status"] as const;

async function start(stateFolder: string, program: string): Promise<DaemonStatus> {
  let status = await askDaemon(stateFolder, "status");
  if (!status.running) await spawnDaemon(stateFolder, program);
  for (let waited = 0; !status.running; waited += 10) {
    if (waited > 5_000)
      throw new Error(
        `the daemon didn't start. Check that ${stateFolder} can be written. Hooks work without it, more slowly.`,
      );
    await setTimeout(10);
    status = await askDaemon(stateFolder, "status");
  }
  return status;
}

export const daemon: Register = (parent, { program }) => {
  define(
    parent,
    "daemon",
    "anyone",
    "control the background process that makes hooks fast (hooks start it themselves)",
    ["daemon status", "daemon stop"],
  )
    .argument("<verb>", VERBS.join(", "), oneOf(VERBS))
    .action(async (verb: (typeof VERBS)[number], options: Common) => {
      const stateFolder = stateFolderOf(process.env);
      const status = verb === "start" ? await start(stateFolder, program) : await askDaemon(stateFolder, verb);
      if (verb === "stop" && status.running)
        return print(options, { running: false, file: status.file }, () => ["Daemon stopped."]);
      print(options, status, () => [
        status.running ? `Daemon running: pid ${status.pid}, port ${status.port}.` : "Daemon not running.",
      ]);
    });
};
