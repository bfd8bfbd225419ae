import { count, type Row, speedRow } from "../row.ts";
import type { Data } from "../setup/data.ts";
import { replayRealCommands } from "../setup/replay.ts";

export async function batch(data: Data): Promise<Row[]> {
  const { total, ours, peer } = await replayRealCommands(data);
  const row = speedRow(`\`check --batch\` over ${count(total)} real commands`, ours.ms, peer.ms, 5);
  return [{ ...row, note: "our whole process, against the peer's `checkCommand` loop alone." }];
}
