// Runs inside a network namespace: serves a mock model, runs a command on a terminal, and prints what happened.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { respond } from "./model.mjs";

/** `calls` are tool calls that the model tries before each of its `replies`. Each of `keys` is [text to wait for, keys]. */
const { port, command, calls, replies, refusal, keys } = await json(process.stdin);

const requests = [];
const server = createServer(async (incoming, response) => {
  const raw = await text(incoming);
  const request = { path: incoming.url.split("?")[0], body: JSON.parse(raw || "{}") };
  if (!raw.includes("instruction_files")) return response.writeHead(404).end();
  requests.push(request.body);
  if (refusal) {
    const error = { type: "invalid_request_error", message: refusal };
    return response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  }
  const isAnswer = calls.every(({ id }) => raw.includes(id));
  respond(
    { ...request, insists: true, reply: isAnswer ? JSON.stringify(replies.shift()) : undefined },
    calls,
    response,
  );
});
await once(server.listen(port, "127.0.0.1"), "listening");

const child = spawn("script", ["-qec", `stty cols 200 rows 50; ${command}`, "/dev/null"]);
let screen = "";
child.stdout.on("data", (data) => {
  screen += stripVTControlCharacters(String(data));
  if (keys[0] && screen.includes(keys[0][0])) setTimeout((typed) => child.stdin.write(typed), 200, keys.shift()[1]);
});
const [status] = await once(child, "close");
server.close().closeAllConnections();
console.log(JSON.stringify({ status, screen, requests }));
