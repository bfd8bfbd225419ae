import { join } from "node:path";
import { type Row, speedRow } from "../row.ts";
import { FORBIDDEN_COMMAND } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import type { Data } from "../setup/data.ts";
import { payload } from "../setup/payload.ts";
import { PEER_HOOK } from "../setup/peer.ts";
import { inSandbox, put } from "../setup/sandbox.ts";
import { summarise } from "../setup/timing.ts";
import { runWorker } from "../setup/worker.ts";
import type { PluginJob, PluginResult } from "../workers/plugin-timer.ts";
import { prepare } from "./hook.ts";

const TITLES = { opencode: "OpenCode", openclaw: "OpenClaw" };
const WARM_UP = 30;

/** A tool call through each plugin, which is loaded into Node as its agent would load it. */
export function plugins(data: Data): Promise<Row[]> {
  return inSandbox(async (sandbox) => {
    // The build generates this file, and the benchmark checks for a build only after its imports.
    const { default: sources } = await import("../../src/hosts/plugins.generated.json", { with: { type: "json" } });
    const calls = prepare(sandbox, data, 100, 130).calls.map((call) => ({
      command: call.tool_input.command ?? "",
      peerInput: payload(sandbox, call),
    }));
    const rowOf = (host: PluginJob["host"]): Row => {
      const file = put(join(sandbox.root, `${host}.mjs`), sources[host]);
      const job = { host, file, peerHook: PEER_HOOK, forbidden: FORBIDDEN_COMMAND, calls };
      const { ours, peer } = runWorker<PluginJob, PluginResult>(sandbox, "plugin-timer", job);
      const median = (times: number[]) => summarise(times.slice(WARM_UP)).median;
      return speedRow(`${TITLES[host]}'s plugin, daemon up, packs + 100 rules`, median(ours), median(peer), 25);
    };
    return withDaemon(sandbox, () => [rowOf("opencode"), rowOf("openclaw")]);
  });
}
