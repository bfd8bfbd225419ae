import { BUILD } from "../core/build.ts";
import { debug } from "../project/debug.ts";

const [command, ...args] = process.argv.slice(2);

// The hook and the daemon skip the argument parser: they run before every action.
if (command === "hook" && args[0]) import("./cli/hook.ts").then(({ hook }) => hook(args, __filename));
else if (command === "serve" && args[0])
  import("./daemon/server.ts").then(({ serve }) => serve(args[0] as string, __filename));
else {
  // The arguments may hold anything, so only the command's name is logged.
  debug("started", { command: /^[a-z]+$/.exec(command ?? "")?.[0], version: BUILD.version, node: process.version });
  process.once("exit", (status) => debug("ended", { status, ms: Math.round(process.uptime() * 1000) }));
  import("./cli/program.ts").then(({ main }) => main(process.argv, __filename));
}
