import * as z from "zod";
import type { Engine } from "../../../api/index.ts";
import { BUILD } from "../../../core/build.ts";
import { HOOK_STATES, isWorking } from "../../../setup/hook-state.ts";
import type { EngineOf } from "../projects.ts";
import { type Route, route } from "../route.ts";
import { circuit, override, problem, reading, trying } from "./schemas.ts";

const host = z.object({
  host: z.string(),
  title: z.string(),
  state: z.enum(HOOK_STATES),
  installed: z.boolean(),
  obstacle: z.string().optional(),
  last_called: z.string().nullable(),
});
const finding = z.object({ level: z.enum(["problem", "warning"]), message: z.string(), fix: z.string() });
const diagnosis = z.object({
  ok: z.boolean(),
  hosts: z.array(host.extend({ probe: z.string(), findings: z.array(finding) })),
  findings: z.array(finding),
});
const health = z.object({
  status: z
    .enum(["healthy", "degraded", "off"])
    .describe("`off`: no agent calls the hook. `degraded`: a rule file is broken, or a hook has a problem"),
  version: z.string(),
  uptime: z.number(),
  timestamp: z.string(),
});

async function healthOf(engine: Engine) {
  const { hosts, problems } = await engine.insights.overview();
  const states = hosts.map(({ state }) => state).filter((state) => state !== "not installed");
  const isOn = states.some((state) => isWorking(state) || state === "partial");
  const isSound = states.every(isWorking) && problems.every(({ harmless }) => harmless);
  const status = !isOn ? "off" : isSound ? "healthy" : "degraded";
  const timestamp = new Date().toISOString();
  return { status, version: BUILD.version, uptime: process.uptime(), timestamp, hosts, problems } as const;
}

export function healthRoutes(engineOf: EngineOf): Route[] {
  const detailed = (path: string) =>
    route({
      ...reading,
      path,
      summary: "Whether the rules are enforced, with each agent's hook and each broken file",
      reply: health.extend({ hosts: z.array(host), problems: z.array(problem) }),
      handle: async ({ query }) => healthOf(await engineOf(query)),
    });
  const doctor = (how: typeof reading | typeof trying, path: string) =>
    route({
      ...how,
      path,
      summary: "Tries each installed hook, as `constraints doctor` does",
      reply: diagnosis,
      handle: async ({ query }) => (await engineOf(query)).doctor(),
    });
  return [
    route({
      ...reading,
      path: "/api/health",
      summary: "503 if enforcement is off. Without a token, it is about the project where the server was started",
      access: "public",
      bare: "application/json",
      reply: health,
      handle: async ({ query, principal, context }) => {
        const { hosts, problems, ...state } = await healthOf(await engineOf(principal ? query : {}));
        return context.json(state, state.status === "off" ? 503 : 200);
      },
    }),
    detailed("/api/system-health"),
    detailed("/api/health-verifier/status"),
    doctor(reading, "/api/health-verifier/report"),
    doctor(trying, "/api/health-verifier/verify"),
    route({
      ...reading,
      path: "/api/problems",
      summary: "What is wrong with the rule files and configs",
      reply: z.array(problem),
      handle: async ({ query }) => (await engineOf(query)).insights.problems(),
    }),
    route({
      ...reading,
      path: "/api/counting",
      summary: "How far the totals have got through this machine's history. Routes that give totals wait for the rest",
      reply: z.object({ counted: z.int(), events: z.int() }),
      handle: async () => (await engineOf({})).insights.counting(),
    }),
    route({
      ...reading,
      path: "/api/overview",
      summary: "Circuits, reviews that are due, overrides, hooks and broken files",
      reply: z.object({
        circuits: z.array(circuit.extend({ constraint_id: z.string(), statement: z.string() })),
        reviews: z.array(z.object({ constraint_id: z.string(), statement: z.string(), due_in_days: z.int() })),
        overrides: z.array(override),
        hosts: z.array(host),
        problems: z.array(problem),
        rules: z.object({ in_force: z.int(), drafts: z.int() }),
      }),
      handle: async ({ query }) => (await engineOf(query)).insights.overview(),
    }),
  ];
}
