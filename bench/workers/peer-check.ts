import { readFileSync } from "node:fs";

export interface PeerJob {
  api: string;
  commands: string[];
}

export interface PeerResult {
  stopped: number;
  ms: number;
}

const job: PeerJob = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const { checkCommand }: typeof import("cc-safety-net/api") = await import(job.api);
const cwd = process.cwd();

const start = performance.now();
const stopped = job.commands.filter((command) => checkCommand({ command, cwd }).kind === "deny").length;
const result: PeerResult = { stopped, ms: performance.now() - start };
console.log(JSON.stringify(result));
