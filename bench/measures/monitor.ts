import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Row } from "../row.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { install } from "../setup/install.ts";
import { bash } from "../setup/payload.ts";
import { raceHooks } from "../setup/race.ts";
import { seeded, shuffled } from "../setup/random.ts";
import { relocate } from "../setup/relocate.ts";
import { inSandbox, put } from "../setup/sandbox.ts";

const REAL_FILE = "data/formats/constraint-monitor/fwornle__coding.constraint-monitor.yaml";

export function monitor(data: Data): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const hookCommand = install(sandbox, []);
    put(join(sandbox.project, ".constraint-monitor.yaml"), readFileSync(join(data.folder, REAL_FILE), "utf8"));
    const calls = relocate(sandbox, shuffled(data.real, seeded(2)).slice(0, 230)).map(({ command }) => bash(command));
    const race = {
      measure: "Whole hook, daemon up, packs + a real Constraint Monitor file of 31 rules",
      timesFaster: 10,
      hookCommand,
      calls,
      warmUp: 30,
      forbiddenByProject: bash("echo 'console.log(1)' > app.js"),
    };
    return withDaemon(sandbox, () => [raceHooks(sandbox, race)]);
  });
}
