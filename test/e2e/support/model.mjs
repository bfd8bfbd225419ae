import * as anthropic from "./anthropic-model.mjs";
import * as google from "./google-model.mjs";
import * as openai from "./openai-model.mjs";

/** One scripted model, in whichever wire format the client speaks. */
export function respond(request, calls, response) {
  if (request.path === "/v1/responses") return openai.respond(request, calls, response);
  if (request.path.endsWith(":streamGenerateContent")) return google.respond(request, calls, response);
  return anthropic.respond(request, calls, response);
}
