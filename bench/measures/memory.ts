import { readFileSync } from "node:fs";
import { parseAddress } from "../../src/apps/daemon/address.ts";
import { DaemonClient } from "../../src/apps/daemon/client.ts";
import { count, type Row } from "../row.ts";
import { FORBIDDEN_COMMAND, projectRules } from "../rules/project.ts";
import { residentMb, withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { install } from "../setup/install.ts";
import { bash, payload, requireDenial } from "../setup/payload.ts";
import { cycled } from "../setup/random.ts";
import { relocate } from "../setup/relocate.ts";
import { inSandbox } from "../setup/sandbox.ts";

const CALLS = 100_000;
const CHECKPOINTS = [1000, 10_000, 25_000, CALLS / 2, 75_000, CALLS];
const LIMIT_MB = 75;
/** "Flat" allows this much growth over the second half, for the garbage collector's swings. */
const GROWTH_PERCENT = 5;

export function memory(data: Data): Promise<Row[]> {
  return inSandbox((sandbox) => {
    install(sandbox, projectRules(100));
    const commands = relocate(sandbox, data.real);
    return withDaemon(sandbox, async (daemon) => {
      const address = parseAddress(readFileSync(daemon.file, "utf8"));
      // Each call has a connection of its own, as it does from bash.
      const ask = async (text: string) => {
        const client = address && (await DaemonClient.connect(address));
        if (!client) throw new Error("The daemon didn't answer.");
        return client.call("claude", sandbox.project, text, sandbox.env).finally(() => client.close());
      };
      const readings = new Map<number, number>();
      const tally = { sent: 0, objections: 0, handedOver: 0 };
      const callUntil = async (checkpoint: number): Promise<void> => {
        while (tally.sent < checkpoint) {
          // Fresh session ids on each pass over the data, so that state kept for each session shows as growth.
          const pass = Math.floor(tally.sent / commands.length);
          const { command, session } = cycled(commands, tally.sent++);
          const reply = await ask(payload(sandbox, bash(command), `${session}-${pass}`));
          if (reply === undefined) tally.handedOver++;
          else if (reply !== "") tally.objections++;
        }
      };
      for (const checkpoint of CHECKPOINTS) {
        // Two callers keep the daemon busy while this process prepares a call.
        await Promise.all([callUntil(checkpoint), callUntil(checkpoint)]);
        readings.set(checkpoint, residentMb(sandbox, daemon.pid));
        requireDenial("The daemon", await ask(payload(sandbox, bash(FORBIDDEN_COMMAND))));
      }
      return [memoryRow(readings, tally.objections, tally.handedOver)];
    });
  });
}

function memoryRow(readings: Map<number, number>, objections: number, handedOver: number): Row {
  const [halfway = Number.NaN, last = Number.NaN] = [readings.get(CALLS / 2), readings.get(CALLS)];
  const growth = 100 * (last / halfway - 1);
  const series = [...readings].map(([calls, mb]) => `${mb.toFixed(1)} MB at ${count(calls)}`).join(", ");
  return {
    measure: `Daemon's resident memory after ${count(CALLS)} calls`,
    ours: `${last.toFixed(1)} MB, ${growth < 0 ? "" : "+"}${growth.toFixed(1)}% since halfway`,
    target: `≤ ${LIMIT_MB} MB, ≤ +${GROWTH_PERCENT}%`,
    met: last <= LIMIT_MB && growth <= GROWTH_PERCENT,
    note: `${series}. ${count(objections)} calls drew an objection; ${count(handedOver)} were handed over to Node.`,
  };
}
