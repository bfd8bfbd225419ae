import { availableParallelism, cpus } from "node:os";
import type { Row } from "./row.ts";
import { PEER_NAME } from "./setup/peer.ts";

export function formatTable(rows: Row[]): string {
  const cpu = cpus()[0]?.model.trim() ?? "unknown CPU";
  const notes = rows.filter((row) => row.note).map((row) => `- ${row.measure}: ${row.note}`);
  return [
    `Node ${process.versions.node}, ${process.platform}, ${cpu}, ${availableParallelism()} cores. Peer: ${PEER_NAME}.`,
    "",
    "| Measure | Ours | Peer | Ratio | Target | Result |",
    "|---|---|---|---|---|---|",
    ...rows.map(formatRow),
    ...(notes.length > 0 ? ["", ...notes] : []),
    ...rows.flatMap(({ table }) => (table ? ["", ...table] : [])),
  ].join("\n");
}

function formatRow({ measure, ours, peer, ratio, target, met }: Row): string {
  const result = met === undefined ? undefined : met ? "met" : "**missed**";
  return `| ${[measure, ours, peer, ratio, target, result].map((cell) => cell ?? "–").join(" | ")} |`;
}

export function formatMisses(rows: Row[]): string {
  return rows
    .flatMap(({ measure, misses }) =>
      misses?.length ? ["", `## ${measure}: ${misses.length} wrong`, "", ...misses.map((miss) => `    ${miss}`)] : [],
    )
    .join("\n");
}
