import { stops } from "../core/verdict/verdict.ts";
import { FEEDBACK } from "./event.ts";
import type { Answer, Host, Moment } from "./host.ts";
import type { Fields } from "./payload.ts";

const CANNOT_ASK = "It was not run. Ask the person, and retry it unchanged once they have typed: ce allow";

export function joined(separator: string, ...texts: (string | undefined)[]): string | undefined {
  return texts.filter(Boolean).join(separator) || undefined;
}

/** Puts messages for the person in the host's field for them or, if it has none, in the text for the agent. */
export function addressed({ reason, notice, echo, ...rest }: Answer, { can }: Host): Answer {
  if (can.tell) return { ...rest, reason, notice: joined("\n", notice, echo) };
  return { ...rest, reason: joined("\n\n", reason, notice && `Tell the person: ${notice}`) };
}

export function silenceOf({ needsReply }: Host): string {
  return needsReply ? "{}" : "";
}

/** The hook's whole output. If the host can't do what the answer asks, the nearest safe alternative is used. */
export function replyOf(host: Host, given: Answer, moment: Moment, payload: Fields = {}): string {
  const answer = addressed(given, host);
  if (answer.verdict === "ask" && moment === "before" && (!host.can.ask || host.dropsAsk?.(payload))) {
    answer.verdict = "deny";
    answer.reason = joined("\n\n", answer.reason, CANNOT_ASK);
  }
  if (moment !== "before") answer.reason = joined("\n\n", answer.briefing, answer.reason);
  if (moment === "finish") answer.reason = stops(answer.verdict) ? FEEDBACK + answer.reason : undefined;
  const text = JSON.stringify(host.reply(answer, moment, payload));
  return text === "{}" ? silenceOf(host) : text;
}
