import { printedIn } from "./gemini/sessions.ts";
import { type Fields, fieldsOf, unpacked } from "./payload.ts";
import type { Ending } from "./steps.ts";
import { clipped } from "./steps.ts";

/** What a command printed, from any host's payload after it. The OpenCode and OpenClaw plugins send none. */
export function printedBy(payload: Fields): Pick<Ending, "output" | "exitCode"> {
  const result = payload.tool_response ?? payload.toolResult ?? payload.tool_result ?? unpacked(payload.tool_output);
  const { stderr, stdout, output, llmContent, textResultForLlm, text_result_for_llm } = fieldsOf(result);
  const gemini = typeof llmContent === "string" ? printedIn(llmContent) : undefined;
  const parts = [
    payload.error,
    payload.error_message,
    result,
    stdout,
    stderr,
    output,
    gemini,
    textResultForLlm,
    text_result_for_llm,
  ];
  const text = parts.flatMap((part) => (part && typeof part === "string" ? clipped(part) : [])).join("\n");
  const [heading = "", code] = /^Exit code (\d+)\n?/.exec(text) ?? [];
  return { output: text.slice(heading.length), exitCode: code ? Number(code) : undefined };
}
