import { type Fields, fieldsOf, optional } from "../payload.ts";
import { lastRecord } from "../transcript-tail.ts";

/** Copilot writes its transcript about 100 ms after an event. */
const WAIT = { stepMs: 20, steps: 25 };

const isMessage = ({ type, agentId }: Fields) => !agentId && (type === "assistant.message" || type === "user.message");

/** Undefined if the transcript ends in a prompt or a tool call, since the turn's last answer is then still missing. */
export function closingMessageIn(transcript: string | undefined): string | undefined {
  const { type, data } = lastRecord(transcript, isMessage);
  const callsTools = [fieldsOf(data).toolRequests ?? []].flat().length > 0;
  return type === "assistant.message" && !callsTools ? (optional(fieldsOf(data), "content") ?? "") : undefined;
}

export async function untilSaved(transcript: string | undefined): Promise<void> {
  if (transcript === undefined) return;
  for (let step = 0; step < WAIT.steps && closingMessageIn(transcript) === undefined; step++)
    await new Promise((resolve) => setTimeout(resolve, WAIT.stepMs));
}
