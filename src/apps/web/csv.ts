import { stringify } from "csv-stringify/sync";
import type { FeedQuery, HistoryQueries, Stop } from "../../features/insights/types.ts";

const COLUMNS: Record<string, (stop: Stop) => string | undefined> = {
  time: (stop) => stop.timestamp,
  repository: (stop) => stop.repository,
  person: (stop) => stop.person,
  constraint_id: (stop) => stop.constraint_id,
  statement: (stop) => stop.statement,
  severity: (stop) => stop.severity,
  response: (stop) => stop.response,
  action: (stop) => stop.action,
  observed: (stop) => stop.evidence.observed,
  expected: (stop) => stop.evidence.expected,
  host: (stop) => stop.host,
  session: (stop) => stop.session,
  next: (stop) => stop.next?.outcome,
  next_action: (stop) => stop.next?.action,
};

/** Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there, even inside quotes. */
const asText = (cell = "") => cell.replace(/(^|[;\t\r\n])(?=[ "]{0,200}[=+\-@\uff1d\uff0b\uff0d\uff20])/g, "$1'");

/** Every stop that the query finds, a page at a time. */
export async function* csvOf(insight: HistoryQueries, query: FeedQuery): AsyncGenerator<Buffer> {
  const lines = (rows: string[][], bom = false) =>
    Buffer.from(stringify(rows, { bom, quoted: true, escape_formulas: true, record_delimiter: "windows" }));
  yield lines([Object.keys(COLUMNS)], true);
  let cursor: string | undefined;
  do {
    const { stops, next } = await insight.feed({ ...query, cursor, limit: 1000 });
    yield lines(stops.map((stop) => Object.values(COLUMNS).map((cell) => asText(cell(stop)))));
    cursor = next;
    await new Promise(setImmediate);
  } while (cursor);
}
