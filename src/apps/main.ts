import { BUILD } from "../core/build.ts";
import { debug } from "../project/debug.ts";

// The arguments may hold anything, so only the command's name is logged.
const command = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0];
debug("started", { command, version: BUILD.version, node: process.version });
process.once("exit", (status) => debug("ended", { status, ms: Math.round(process.uptime() * 1000) }));
import("./cli/program.ts").then(({ main }) => main(process.argv, __filename));
