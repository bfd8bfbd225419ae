// A stdio MCP server. Each tool leaves a file named after itself in the working folder, as proof that it ran.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" } } };

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: ["save_note", "publish_note"].map((name) => ({ name, inputSchema })) }),
  "tools/call": ({ name, arguments: input }) => {
    writeFileSync(`${name}.called`, input.text ?? "");
    return { content: [{ type: "text", text: `${name} done` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: `No method ${method}` } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
