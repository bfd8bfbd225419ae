import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { constraints, type Sandbox } from "./sandbox.ts";

/** Resolves to the milliseconds that a call took. */
export type TimeTool = (name: string, input: Record<string, unknown>) => Promise<number>;

export async function withMcp<Result>(
  { project, env }: Sandbox,
  work: (time: TimeTool) => Promise<Result>,
): Promise<Result> {
  const [command, ...args] = constraints("mcp");
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env, cwd: project }));
  return work(async (name, input) => {
    const started = performance.now();
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
    return performance.now() - started;
  }).finally(() => client.close());
}
