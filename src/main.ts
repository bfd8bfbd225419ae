const [command, ...args] = process.argv.slice(2);

// The hook and the daemon skip the argument parser: they run before every action.
if (command === "hook" && args[0]) import("./cli/hook.ts").then(({ hook }) => hook(args, __filename));
else if (command === "serve" && args[0])
  import("./daemon/server.ts").then(({ serve }) => serve(args[0] as string, __filename));
else import("./cli/program.ts").then(({ main }) => main(process.argv, __filename));
