import type { Row } from "../row.ts";
import type { Data } from "../setup/data.ts";
import { stoppedRow } from "../setup/judge.ts";
import { replayRealCommands } from "../setup/replay.ts";

export async function real(data: Data): Promise<Row[]> {
  const judgement = await replayRealCommands(data);
  const { ours, peer } = judgement;
  return [
    {
      ...stoppedRow("Real commands stopped", judgement),
      target: "≤ 0.5× as many",
      met: ours.stopped.length <= peer.stopped / 2,
      misses: ours.stopped,
    },
  ];
}
