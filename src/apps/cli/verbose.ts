import { Option } from "commander";
import { startDebugging } from "../../project/debug.ts";

/** Constraint Monitor's commands all take it. It does what `LOG_LEVEL=debug` does. */
export const verbose = () => new Option("--verbose").hideHelp().argParser(() => Boolean(startDebugging()));
