import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { FORBIDDEN_COMMAND } from "../rules/project.ts";
import { withDashboard } from "../setup/dashboard.ts";
import type { FullProject } from "../setup/full-project.ts";
import { withMcp } from "../setup/mcp.ts";
import { constraints, put } from "../setup/sandbox.ts";
import { summarise } from "../setup/timing.ts";
import { DRAFT, RULE, type Timings } from "./timings.ts";

const ROUNDS = 4;
const ACTION = { type: "action", content: FORBIDDEN_COMMAND };
const ENTRY = { scope: "global", key: "tone" };
/** An export's size is the history's, so it is timed for one rule. */
const QUERIES: Record<string, string> = { "feed.csv": `?rule=${RULE}` };

/** The body of each route that needs one. */
const BODIES: Record<string, (round: number) => object> = {
  violations: () => ({ violations: [{ constraint_id: RULE, message: "Reported", severity: "error" }] }),
  drafts: () => ({ text: DRAFT }),
  "constraints/{id}/toggle": () => ({ enabled: true }),
  "constraints/{id}/lifecycle": () => ({ state: "active", reviewed: true }),
  "constraints/{id}/override": () => ({ reason: "timing", duration: "once" }),
  "constraints/check": () => ACTION,
  "playground/action": () => ACTION,
  "playground/rule": () => ({ text: DRAFT }),
  settings: () => ({ thresholds: { R: 3 } }),
  memory: () => ({ ...ENTRY, value: "Plain" }),
  "memory/delete": () => ENTRY,
  "memory/restore": () => ENTRY,
  "constraints/{id}/revoke": () => ({ reason: "timing" }),
  "observations/{id}/mute": () => ({ muted: false }),
  "changes/{call}/undo": () => ({ dryRun: true }),
  workers: (round) => ({ name: `worker${round}` }),
  "workers/{name}": () => ({ description: "Reads" }),
};

/** A route that takes something back needs this other route to be called before each round. */
const TAKES_BACK: Record<string, string> = {
  "constraints/{id}/revoke": "constraints/{id}/override",
  "memory/restore": "memory/delete",
};

/** Has the hook record a call that creates a file, and returns its id. */
function recordCall({ project: cwd, env, hookCommand }: FullProject): string {
  const tool_input = { file_path: join(cwd, "recorded.txt"), content: "One line\n" };
  const send = (hook_event_name: string) => {
    const call = { hook_event_name, session_id: "routes", cwd, tool_use_id: "1", tool_name: "Write", tool_input };
    const options = { cwd, env: { ...env, CONSTRAINT_ENGINE_DAEMON: "off" }, input: JSON.stringify(call) };
    execFileSync("sh", ["-c", hookCommand], options);
  };
  send("PreToolUse");
  put(tool_input.file_path, tool_input.content);
  send("PostToolUse");
  const [program, ...args] = constraints("changes", "--json");
  return JSON.parse(execFileSync(program, args, { cwd, env, encoding: "utf8" }))[0].id;
}

async function medianOf(time: (round: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await time(round));
  return summarise(times.slice(1)).median;
}

/** Every route in the OpenAPI document. */
export function timeRoutes(project: FullProject): Promise<Timings> {
  const call = recordCall(project);
  return withDashboard(project, async ({ api, time }) => {
    const { paths } = (await (await fetch(`${api}/openapi.json`)).json()) as { paths: Record<string, object> };
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path.slice("/api/".length)] as const),
    );
    const timings: Timings = {};
    // A dismissed observation is no longer eligible.
    const lateness = ([method, path]: readonly string[]) =>
      Number(method !== "GET") + Number(path?.endsWith("dismiss"));
    for (const [method, path] of routes.sort((a, b) => lateness(a) - lateness(b))) {
      const request = (route: string, round: number) =>
        time(
          route
            .replace("observations/{id}", `observations/${project.observation}`)
            .replace("{id}", RULE)
            .replace("{call}", call)
            .replace("{name}", `worker${round}`) + (QUERIES[route] ?? ""),
          method === "POST" ? (BODIES[route]?.(round) ?? {}) : undefined,
          method,
        );
      timings[`\`${method} /api/${path}\``] = await medianOf(async (round) => {
        const earlier = TAKES_BACK[path];
        if (earlier) await request(earlier, round);
        return request(path, round);
      });
    }
    return timings;
  });
}

export function timeTools(project: FullProject): Promise<Timings> {
  const inputs: Record<string, (round: number) => Record<string, unknown>> = {
    check_constraints: () => ACTION,
    get_constraint_status: () => ({}),
    get_violation_history: () => ({}),
    update_constraints: (round) => ({
      constraints: [{ id: `no-call-${round}`, pattern: `call${round}\\(`, message: "Use its successor" }],
    }),
  };
  return withMcp(project, async (time) => {
    const timings: Timings = {};
    for (const [name, input] of Object.entries(inputs))
      timings[`MCP \`${name}\``] = await medianOf((round) => time(name, input(round)));
    return timings;
  });
}
