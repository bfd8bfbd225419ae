import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export interface PluginJob {
  host: "opencode" | "openclaw";
  file: string;
  peerHook: string;
  forbidden: string;
  calls: { command: string; peerInput: string }[];
}

/** The time of each call, in milliseconds. */
export type PluginResult = Record<"ours" | "peer", number[]>;

/** Resolves to whether the plugin stops the command. */
type Stops = (command: string) => Promise<boolean>;

const job: PluginJob = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const plugin = await import(pathToFileURL(job.file).href);

async function asOpenCode(): Promise<Stops> {
  const hooks = await plugin.ConstraintEngine({ directory: process.cwd() });
  return (command) =>
    hooks["tool.execute.before"](
      { tool: "bash", sessionID: "bench", callID: randomUUID() },
      { args: { command } },
    ).then(
      () => false,
      () => true,
    );
}

function asOpenClaw(): Stops {
  type Handler = (event: object, context: object) => Promise<unknown>;
  const handlers = new Map<string, Handler>();
  plugin.default.register({ on: (name: string, handler: Handler) => handlers.set(name, handler) });
  const context = { sessionKey: "bench", workspaceDir: process.cwd() };
  return async (command) => {
    const event = { toolName: "exec", params: { command }, toolCallId: randomUUID() };
    return Boolean(await handlers.get("before_tool_call")?.(event, context));
  };
}

async function timeOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const stops = job.host === "opencode" ? await asOpenCode() : asOpenClaw();
if (!(await stops(job.forbidden))) throw new Error("The plugin didn't stop a forbidden command.");
const result: PluginResult = { ours: [], peer: [] };
for (const { command, peerInput } of job.calls) {
  result.ours.push(await timeOf(() => stops(command)));
  result.peer.push(await timeOf(() => spawnSync("sh", ["-c", job.peerHook], { input: peerInput })));
}
console.log(JSON.stringify(result));
