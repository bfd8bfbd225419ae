import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { JUDGED, OBJECTS, secluded } from "./project.ts";

function bodyFor(path, text) {
  if (path.endsWith("/messages")) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    return { type: "message", content: [{ type: "text", text }], stop_reason: "end_turn", usage };
  }
  if (path.endsWith(":generateContent"))
    return { candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }] };
  return { choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }] };
}

/** Speaks each provider's protocol on loopback. `reply` is the model's text, or a function that handles the response. */
export async function mockApi(reply = OBJECTS) {
  const api = { reply, requests: [], url: "" };
  const server = createServer(async (request, response) => {
    api.requests.push({ path: request.url, headers: request.headers, body: await json(request) });
    const say = (text) => response.end(JSON.stringify(bodyFor(request.url, text)));
    response.setHeader("content-type", "application/json");
    if (typeof api.reply === "function") api.reply(response, say);
    else say(api.reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  api.url = `http://127.0.0.1:${server.address().port}/v1`;
  return api;
}

export const fails = (status, body) => (response) =>
  response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));

/** A trusted project whose judge is a mock. `sent` gives the data of the last question. */
export async function judged({ reply = OBJECTS, model = {}, rules = { small: JUDGED }, ...options } = {}) {
  const api = await mockApi(reply);
  const project = secluded({ rules, ...options });
  project.configure({ provider: "openai-compatible", name: "mock", base_url: api.url, ...model });
  await project.engine.trust(true);
  return { project, api, sent: () => JSON.parse(api.requests.at(-1).body.messages.at(-1).content) };
}
