import { SeverityNumber } from "@opentelemetry/api-logs";
import { JsonLogsSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { LoggerProvider, type ReadableLogRecord } from "@opentelemetry/sdk-logs";
import { BUILD } from "../../core/build.ts";
import type { SharedEvent } from "./protocol.ts";

const SEVERITY = { deny: "ERROR", ask: "WARN", warn: "WARN", log: "INFO" } as const;

/** The JSON body of an OTLP request that holds the events as log records. */
export function logsRequest(repository: string, events: SharedEvent[]): string {
  // The SDK only builds the records: its exporters drop what they fail to send, and use no proxy.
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
  return new TextDecoder().decode(JsonLogsSerializer.serializeRequest(records));
}
