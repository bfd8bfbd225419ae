import { SeverityNumber } from "@opentelemetry/api-logs";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { LoggerProvider, type ReadableLogRecord } from "@opentelemetry/sdk-logs";
import { BUILD } from "../../core/build.ts";
import type { SharedEvent } from "./protocol.ts";

export interface Collector {
  url: string;
  headers?: Record<string, string>;
  repository: string;
}

const SEVERITY = { deny: "ERROR", ask: "WARN", warn: "WARN", log: "INFO" } as const;

/** Sends events as OTLP log records. Resolves with the failure, if there was one: an HTTP status is its `code`. */
export async function exportEvents(
  { url, headers, repository }: Collector,
  events: SharedEvent[],
): Promise<(Error & { code?: unknown }) | undefined> {
  // The SDK's processors drop what they fail to send, and the outbox must hear of it.
  const records: ReadableLogRecord[] = [];
  const logger = new LoggerProvider({
    resource: resourceFromAttributes({
      "service.name": "constraint-engine",
      "service.version": BUILD.version,
      "vcs.repository.name": repository,
    }),
    processors: [{ onEmit: (record) => records.push(record), forceFlush: async () => {}, shutdown: async () => {} }],
  }).getLogger("constraint-engine", BUILD.version);
  for (const event of events) {
    const { id, time, kind, session, rule, data } = event;
    const severityText = event.kind === "violation" ? SEVERITY[event.data.response] : "INFO";
    const fields = Object.entries({ id: rule, ...data }).map(([key, value]) => [`constraint.${key}`, value]);
    logger.emit({
      eventName: `constraint.${kind}`,
      timestamp: new Date(time),
      severityText,
      severityNumber: SeverityNumber[severityText],
      body: event.kind === "violation" ? event.data.statement : event.data.reason,
      attributes: Object.fromEntries(
        [["log.record.uid", id], ["session.id", session], ...fields].filter(([, value]) => value !== undefined),
      ),
    });
  }
  const exporter = new OTLPLogExporter({ url, headers });
  try {
    return await new Promise((resolve) =>
      exporter.export(records, ({ code, error }) => resolve(code ? (error ?? new Error("it failed")) : undefined)),
    );
  } finally {
    await exporter.shutdown();
  }
}
