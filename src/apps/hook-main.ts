// The hook and the daemon have a bundle of their own, without the command line's code: they run before every action.

const [command, ...args] = process.argv.slice(2);

if (command === "hook") import("./cli/hook.ts").then(({ hook }) => hook(args, __filename));
else import("./daemon/server.ts").then(({ serve }) => serve(args[0] as string, __filename));
