import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

export interface CrowdJob {
  command: string;
  /** Each agent's payloads, which it sends one after another with no pause. */
  agents: string[][];
}

const job: CrowdJob = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const times: number[] = [];

async function agent(payloads: string[]): Promise<void> {
  for (const payload of payloads) {
    const start = performance.now();
    const child = spawn("sh", ["-c", job.command], { stdio: ["pipe", "ignore", "inherit"] });
    child.stdin.end(payload);
    const [status] = await once(child, "exit");
    if (status !== 0) throw new Error(`The hook ended with ${status}`);
    times.push(performance.now() - start);
  }
}

await Promise.all(job.agents.map(agent));
console.log(JSON.stringify(times));
