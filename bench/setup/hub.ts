import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { SharedEvent } from "../../src/features/team/protocol.ts";
import { constraints } from "./sandbox.ts";

export interface HubProcess {
  url: string;
  process: ChildProcess;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Runs the built `constraints team serve`. */
export async function spawnHub(database: string, home: string, port = 0): Promise<HubProcess> {
  const [program, ...args] = constraints("team", "serve", "--port", String(port), "--json");
  const child = spawn(program, args, { env: { HOME: home, CONSTRAINT_TEAM_DATABASE: database } });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "exit").then(() => void process.off("exit", kill));
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const [output] = (await Promise.race([once(child.stdout, "data"), exited])) ?? [];
  if (!output) throw new Error(`The hub didn't start: ${errors}`);
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  return { url: JSON.parse(output).url, process: child, stop };
}

/** A violation of one of 20 rules, as a machine would send it. */
export function sampleViolation(id: string, nth: number, time = Date.now()): SharedEvent {
  const rule = (nth * nth + (nth >> 3)) % 20;
  const severity = (["critical", "important", "minor"] as const)[rule % 3] ?? "minor";
  const statement = `Never force-push a branch that others build on (${rule})`;
  return {
    id,
    time,
    kind: "violation",
    session: String(nth >> 4).padStart(32, "5e55"),
    rule: `CON-20260210-${100 + rule}`,
    data: { statement, severity, response: "deny", verdict: "deny", host: "claude", action: "git push --force …" },
  };
}
