import type { AuditReport } from "../../../features/audit/report.ts";
import { type Remark, remarksOf } from "./remarks.ts";
import { summaryLines } from "./text.ts";

const escaped = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);

function annotation({ level, rule, file, line, message }: Remark): string {
  const properties = Object.entries({ file, line: file && line, title: rule }).flatMap(([name, value]) =>
    value ? `${name}=${escaped(String(value), /[%\r\n:,]/g)}` : [],
  );
  return `::${level === "note" ? "notice" : level} ${properties.join(",")}::${escaped(message, /[%\r\n]/g)}`;
}

/** The runner obeys any line of the log that looks like a command, so a project's text is only ever printed escaped. */
export function githubLines(report: AuditReport): string[] {
  return [...remarksOf(report).map(annotation), ...summaryLines(report)];
}
