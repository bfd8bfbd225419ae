import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Option } from "commander";
import { Engine } from "../../../../api/engine.ts";
import { InputError } from "../../../../core/errors.ts";
import { type Common, define, print, type Register } from "../../command.ts";

interface Options extends Common {
  http?: boolean;
  proxy?: boolean;
  port?: string;
  host?: string;
  project?: string;
}

export const mcp: Register = (parent) => {
  define(
    parent,
    "mcp",
    "anyone",
    "serve this project's rules to an MCP client, on standard input and output or over HTTP",
    ["mcp", "mcp --http --port 3849", "mcp --proxy"],
  )
    .option("--http", "serve Streamable HTTP at /mcp, and /sse, /messages and /health")
    .option("--port <n>", "with --http (default: CONSTRAINT_MONITOR_SSE_PORT, .env.ports, or 3849)")
    .option("--host <address>", "with --http; any but loopback needs CONSTRAINT_MCP_TOKEN (default: 127.0.0.1)")
    .option("--project <folder>", "the project to serve (default: the one that holds the current folder)")
    .addOption(
      new Option("--proxy", "bridge standard input and output to CONSTRAINT_MONITOR_SSE_URL").conflicts([
        "http",
        "project",
      ]),
    )
    .action(async (options: Options) => {
      if (!options.http && (options.port ?? options.host) !== undefined)
        throw new InputError("--port and --host go with --http.");
      const cwd = resolve(options.project ?? ".");
      if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${cwd} isn't a folder.`);
      // The server keeps running after this command's own engine is closed, so it needs another.
      const engine = new Engine({ cwd });
      if (!options.http && !options.proxy) return (await import("../../../mcp/mcp-stdio.bundle.ts")).serveStdio(engine);
      const { serveHttp, serveProxy } = await import("../../../mcp/mcp-network.bundle.ts");
      const { parsePort, portOf } = await import("../../../http/ports.ts");
      const token = process.env.CONSTRAINT_MCP_TOKEN?.trim() || undefined;
      if (options.proxy)
        return serveProxy(process.env.CONSTRAINT_MONITOR_SSE_URL?.trim() || `http://127.0.0.1:${portOf("mcp")}`, token);
      const port = options.port === undefined ? portOf("mcp", cwd) : parsePort(options.port, "--port");
      const places = await serveHttp(engine, { port, host: options.host?.trim() || undefined, token });
      print(options, places, () => [
        `MCP server for ${cwd}`,
        `  Streamable HTTP: ${places.url}`,
        `  SSE: ${places.sse}`,
      ]);
    });
};
