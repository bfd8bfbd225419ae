import { FORBIDDEN_COMMAND } from "../rules/project.ts";
import { withDashboard } from "../setup/dashboard.ts";
import type { FullProject } from "../setup/full-project.ts";
import { withMcp } from "../setup/mcp.ts";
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
  workers: (round) => ({ name: `worker${round}` }),
  "workers/{name}": () => ({ description: "Reads" }),
};

async function medianOf(time: (round: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await time(round));
  return summarise(times.slice(1)).median;
}

/** Every route in the OpenAPI document. */
export function timeRoutes(project: FullProject): Promise<Timings> {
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
      const filled = (round: number) =>
        path
          .replace("observations/{id}", `observations/${project.observation}`)
          .replace("{id}", RULE)
          .replace("{name}", `worker${round}`);
      timings[`\`${method} /api/${path}\``] = await medianOf((round) =>
        time(
          filled(round) + (QUERIES[path] ?? ""),
          method === "POST" ? (BODIES[path]?.(round) ?? {}) : undefined,
          method,
        ),
      );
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
