import { Option } from "commander";

/** Constraint Monitor's commands all take it, so scripts written for them may pass it. It changes nothing. */
export const verbose = () => new Option("--verbose").hideHelp();
