import type { Host } from "./host.ts";
import { type Fields, fieldsOf, unpacked } from "./payload.ts";
import type { CallResult } from "./steps.ts";
import { clipped } from "./steps.ts";

/** What a command printed, if the host's payload after the call says. */
export function printedBy(host: Host, payload: Fields): Pick<CallResult, "output" | "exitCode"> {
  const result = payload.tool_response ?? payload.toolResult ?? payload.tool_result ?? unpacked(payload.tool_output);
  const { stderr, stdout, output } = fieldsOf(result);
  const parts = [
    payload.error,
    payload.error_message,
    result,
    stdout,
    stderr,
    output,
    host.outputOf?.(fieldsOf(result)),
  ];
  const text = parts.flatMap((part) => (part && typeof part === "string" ? clipped(part) : [])).join("\n");
  const [heading = "", code] = /^Exit code (\d+)\n?/.exec(text) ?? [];
  return { output: text.slice(heading.length), exitCode: code ? Number(code) : undefined };
}
