/** Answers a Messages API request with the first scripted call that the conversation doesn't hold yet. */
export function respond({ path, body, reply = "Done.", insists = false }, calls, response) {
  if (path !== "/v1/messages") return response.writeHead(404).end();
  const made = new Set(body.messages.flatMap(({ content }) => content).map((block) => block.id));
  // The client's side requests, such as for a title, offer no tools. A model that `insists` calls one anyway.
  const call = body.tools?.length || insists ? calls.find(({ id }) => !made.has(id)) : undefined;
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events(body.model, call ? toolUse(call) : answer(reply))) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

const answer = (text) => ({ block: { type: "text", text: "" }, delta: { type: "text_delta", text }, stop: "end_turn" });

function toolUse({ id, name, input }) {
  return {
    block: { type: "tool_use", id, name, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    stop: "tool_use",
  };
}

function events(model, { block, delta, stop }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage },
    { type: "message_stop" },
  ];
}
