import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { excerpt } from "../../core/secrets/redact.ts";
import { debug } from "../../project/debug.ts";
import { MOST_BYTES } from "./identity.ts";

/** The process ends when its input does, once the pending calls are answered. */
export async function overStdio(server: Server): Promise<void> {
  // A parser's own message quotes the line, which may hold a secret.
  server.onerror = ({ name, message }) =>
    console.error(`error: ${/Syntax|Zod/.test(name) ? "a line of input isn't a JSON-RPC message." : excerpt(message)}`);
  // The transport closes itself only on a message past the limit, and the client must not be left waiting.
  server.onclose = () => {
    console.error("A message may be 10 MB at most, so the server has stopped.");
    process.exit(2);
  };
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_BYTES }));
  debug("mcp serving", { transport: "stdio" });
}
