/** Undefined for text that isn't JSON. */
export function parseJson<Value = unknown>(text: string): Value | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The object that a text ends with, where a line starts it. Programs print warnings first, and models print prose. */
export function finalObject<Value = unknown>(text: string): Value | undefined {
  for (const { index } of text.matchAll(/^[ \t]*\{/gm)) {
    const value = parseJson<Value>(text.slice(index));
    if (value) return value;
  }
  return undefined;
}

/** The object that a model gave as its answer. One in the middle of a sentence may be a quote, so it doesn't count. */
export function answerIn(reply: string): Record<string, unknown> | undefined {
  const text = reply.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, "").trim();
  const fenced = [...text.matchAll(/^```(?:json)?\s*(\{.*?\})\s*```$/gims)].at(-1)?.[1];
  return finalObject(text) ?? finalObject(fenced ?? "");
}

export function jsonLines<Value>(text: string): Value[] {
  return text.split("\n").flatMap((line) => parseJson<Value>(line) ?? []);
}
