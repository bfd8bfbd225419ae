import { count, duration, type Row, speedRow } from "../row.ts";
import { FORBIDDEN_COMMAND } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { USUAL, withFullProject } from "../setup/full-project.ts";
import { bash, payload } from "../setup/payload.ts";
import { PEER_HOOK } from "../setup/peer.ts";
import { raceHooks } from "../setup/race.ts";
import { seeded, shuffled } from "../setup/random.ts";
import { relocate } from "../setup/relocate.ts";

import { timeInterleaved } from "../setup/timing.ts";
import { runWorker } from "../setup/worker.ts";
import type { CrowdJob } from "../workers/crowd.ts";

const AGENTS = 8;
const CALLS = 200;

/** The hook with every feature on: for one agent, and for eight at once. */
export function crowd(data: Data): Promise<Row[]> {
  return withFullProject(USUAL, data, (project) => {
    const { hookCommand } = project;
    const calls = relocate(project, shuffled(data.real, seeded(3)).slice(0, AGENTS * CALLS)).map(({ command }) =>
      bash(command),
    );
    return withDaemon(project, () => {
      const measure = "Whole hook, daemon up, every feature on";
      const alone = raceHooks(project, {
        measure,
        hookCommand,
        calls: calls.slice(0, 230),
        warmUp: 30,
        timesFaster: 10,
        forbiddenByProject: bash(FORBIDDEN_COMMAND),
      });
      const agents = Array.from({ length: AGENTS }, (_, nth) =>
        calls.slice(nth * CALLS, (nth + 1) * CALLS).map((call) => payload(project, call, `agent-${nth}`)),
      );
      const times = runWorker<CrowdJob, number[]>(project, "crowd", { command: hookCommand, agents }).sort(
        (a, b) => a - b,
      );
      const at = (fraction: number) => times[Math.floor(times.length * fraction)] ?? Number.NaN;
      const { peer } = timeInterleaved(project, { peer: ["sh", "-c", PEER_HOOK] }, agents[0]?.slice(0, 30) ?? [], 5);
      const row = speedRow(
        `The same with ${AGENTS} agents at once: our p99, against the peer's median for one`,
        at(0.99),
        peer.median,
        2,
      );
      return [
        alone,
        { ...row, note: `${count(times.length)} calls with no pause between them; median ${duration(at(0.5))}.` },
      ];
    });
  });
}
