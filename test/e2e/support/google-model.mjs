/** Answers a Gemini API request with the next scripted call. Calls have no ids here, so they are counted. */
export function respond({ body }, calls, response) {
  const made = body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionCall).length;
  const call = body.tools?.length ? calls[made] : undefined;
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
  const chunk = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
  };
  response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`);
}
