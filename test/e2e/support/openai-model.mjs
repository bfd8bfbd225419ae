const answer = (text) => ({
  type: "message",
  role: "assistant",
  id: "msg_done",
  content: [{ type: "output_text", text }],
});

/** A tool whose input is text, as a patch is, is a custom tool. */
function itemFor({ id, name, namespace, input }) {
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: id, name, input }
    : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

/** Answers a Responses API request with the first scripted call that the conversation doesn't hold yet. */
export function respond({ body, reply = "Done." }, calls, response) {
  const made = new Set(body.input.map((item) => item.call_id));
  const call = calls.find(({ id }) => !made.has(id));
  const item = call ? { id: `item_${call.id}`, ...itemFor(call) } : answer(reply);
  const id = `resp_${crypto.randomUUID()}`;
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, status: "completed", output: [item], usage } },
  ]) {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}
