import { parseJson } from "./json.ts";

/** The first that matches says what went wrong. */
const CAUSES: [RegExp, string][] = [
  [/insufficient_quota|credit balance|usage limit|hit your limit/i, "is out of credit"],
  // A message about a rate limit often suggests paying for a higher one.
  [/rate.?limit|too many requests|RESOURCE_EXHAUSTED|\bper (minute|day)\b/i, "is over its rate limit or quota"],
  [/credit|billing|payment|\b402\b/i, "is out of credit"],
  [/quota|\b429\b/i, "is over its rate limit or quota"],
  [
    /api.?key|missing environment variable|unauthori[sz]ed|authenticat|auth method|log.?in\b|logged in|\b40[13]\b/i,
    "refused the key or login",
  ],
  [/cannot connect|ECONN|ENOTFOUND|EAI_AGAIN|fetch failed|connection (error|refused)/i, "can't be reached"],
  [/overloaded|unavailable|\b5\d\d\b/i, "is unavailable"],
];

/** Providers and clients wrap a message in JSON, some of them twice. */
function unwrapped(text: string): string {
  const inner = /"message"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1];
  return inner ? unwrapped(parseJson<string>(inner) ?? "") : text;
}

/** Rewords a provider's or client's error, to follow "the model" in a message. */
export function plainCause(said: string): string {
  const cause = CAUSES.find(([pattern]) => pattern.test(said))?.[1] ?? "failed";
  const words = unwrapped(said).trim();
  const isReadable = words !== "" && !/[{<]|\bJSON\b|\n\s+at /.test(words);
  return isReadable ? `${cause} (${words.replace(/\s+/g, " ")})` : cause;
}
