// Runs inside the namespace, where Vitest can't reach: serves a mock model, runs the client, and prints what happened.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";

const { model, port, calls, before, command } = await json(process.stdin);
const { respond } = await import(model);

const requests = [];
const server = createServer(async (incoming, response) => {
  const request = { path: incoming.url.split("?")[0], body: JSON.parse((await text(incoming)) || "{}") };
  requests.push(request);
  respond(request, calls, response);
});
await once(server.listen(port, "127.0.0.1"), "listening");

if (before) execFileSync(before[0], before.slice(1), { stdio: ["ignore", 2, 2] });

const client = spawn(command[0], command.slice(1), { stdio: ["ignore", "pipe", "inherit"] });
const [output, [status]] = await Promise.all([text(client.stdout), once(client, "close")]);

server.close();
server.closeAllConnections();
console.log(JSON.stringify({ status, output, requests }));
