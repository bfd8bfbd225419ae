// Runs inside a network namespace: serves one mock model to agents and judges, runs a command, and prints what happened.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { respond } from "../../e2e/support/anthropic-model.mjs";

const { port, command, calls, reply, refusal } = await json(process.stdin);

function eventsFor(path) {
  if (path.endsWith("/responses")) {
    const item = { type: "message", role: "assistant", id: "m", content: [{ type: "output_text", text: reply }] };
    return [
      { type: "response.created", response: { id: "r" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "r" } },
    ];
  }
  if (path.endsWith(":streamGenerateContent"))
    return [{ candidates: [{ content: { role: "model", parts: [{ text: reply }] }, finishReason: "STOP" }] }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: "message_start", message: { id: "m", type: "message", role: "assistant", content: [], usage } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: reply } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

const [questions, others] = [[], []];
const server = createServer(async (request, response) => {
  const [path] = request.url.split("?");
  const raw = await text(request);
  const body = JSON.parse(raw || "{}");
  const isQuestion = raw.includes("You check one action of a coding agent");
  (isQuestion ? questions : others).push(body);
  if (!isQuestion) return respond({ path, body }, calls, response);
  if (refusal) {
    const error = { type: "invalid_request_error", code: 400, message: refusal };
    return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of eventsFor(path))
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  response.end();
});
await once(server.listen(port, "127.0.0.1"), "listening");

execFile("sh", ["-c", command], (_, stdout, stderr) => {
  server.close().closeAllConnections();
  console.log(JSON.stringify({ stdout, stderr, questions, others }));
}).stdin.end();
