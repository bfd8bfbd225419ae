import * as anthropic from "./anthropic-model.mjs";
import * as google from "./google-model.mjs";
import * as openai from "./openai-model.mjs";

/**
 * One scripted model, in whichever wire format the client speaks.
 * A call with `forTask` is made only by a sub-agent: in a conversation that has that text, and not the main `prompt`.
 */
export function respond(request, script, response) {
  const text = JSON.stringify(request.body);
  const isSubAgent = script.some(({ forTask, prompt }) => forTask && text.includes(forTask) && !text.includes(prompt));
  const calls = script.filter(({ forTask }) => Boolean(forTask) === isSubAgent);
  if (request.path === "/v1/responses") return openai.respond(request, calls, response);
  if (request.path.endsWith(":streamGenerateContent")) return google.respond(request, calls, response);
  return anthropic.respond(request, calls, response);
}
