import { Readable } from "node:stream";
import * as z from "zod";
import type { DayScore } from "../../../core/rule/compliance.ts";
import { listScore } from "../../../core/rule/compliance.ts";
import type { HistoryQueries, HistoryScope } from "../../../features/insights/types.ts";
import { csvOf } from "../csv.ts";
import { findProject, type ProjectSummary } from "../projects.ts";
import { type Route, route, WithMeta } from "../route.ts";
import { dayScore, inProject, response, severity, severityCounts, stop, text } from "./schemas.ts";

export interface HistorySource {
  insight: HistoryQueries;
  projects(): Promise<ProjectSummary[]>;
  /** For a backend that knows the project's rules. */
  score?(project: ProjectSummary): Promise<DayScore>;
  /** Events have a person, so they can be filtered by one. */
  people?: boolean;
}

const filters = {
  rule: text(500).optional(),
  session: text(500).optional(),
  severity: severity.optional(),
  response: response.optional(),
  search: text(200).optional(),
};
const limit = z.coerce.number().int().min(1).max(1000).default(50);
const cursor = z.string().regex(/^\d{1,15}-\d{1,15}$/, "must be the `next` of an earlier page");
const project = z.object({ id: z.string(), name: z.string(), repository: z.string(), current: z.boolean().optional() });

/** The routes that read recorded events. The project `*` is all of them. */
export function historyRoutes(source: HistorySource): Route[] {
  const { insight } = source;
  const person = source.people ? text(500) : z.never("only a hub knows people");
  const scoped = inProject.extend({ person: person.optional() });
  const scopeOf = async (query: z.output<typeof scoped>): Promise<HistoryScope & { project?: ProjectSummary }> => {
    const project = await findProject(source.projects, query.project);
    return { project, repository: project?.repository, person: query.person };
  };
  const scoreOf = ({ project, ...scope }: Awaited<ReturnType<typeof scopeOf>>) =>
    project && source.score ? source.score(project) : insight.score(scope);
  const viewing = { method: "GET", access: "viewer" } as const;
  return [
    route({
      ...viewing,
      path: "/api/projects",
      summary: "The projects",
      reply: z.object({ projects: z.array(project), currentProject: z.string().optional() }),
      handle: async () => {
        const projects = await source.projects();
        return { projects, currentProject: projects.find(({ current }) => current)?.name };
      },
    }),
    route({
      ...viewing,
      path: "/api/score",
      summary: "The compliance score, and the terms of its formula",
      query: scoped,
      reply: dayScore,
      handle: async ({ query }) => scoreOf(await scopeOf(query)),
    }),
    route({
      ...viewing,
      path: "/api/status",
      summary: "Constraint Monitor's status",
      query: scoped,
      reply: dayScore.extend({
        trajectory: z.string().describe("The last 24 hours' violations against those of the 24 before"),
        interventions: z.int().describe("Violations over all time"),
        healthy: z.boolean().describe("The risk is low or medium"),
        last_updated: z.string(),
      }),
      handle: async ({ query }) => {
        const scope = await scopeOf(query);
        const score = await scoreOf(scope);
        const { critical, important, minor } = await insight.severities(scope);
        return {
          ...score,
          trajectory: await insight.trajectory(scope),
          interventions: critical + important + minor,
          healthy: score.risk_level === "low" || score.risk_level === "medium",
          last_updated: new Date().toISOString(),
        };
      },
    }),
    route({
      ...viewing,
      path: "/api/trends",
      summary: "Violations over time, by severity and by rule",
      query: scoped.extend({ days: z.coerce.number().int().min(1).max(90).default(30) }),
      reply: z.object({
        span: z.enum(["hour", "day"]),
        buckets: z.array(severityCounts.extend({ start: z.string(), rules: z.array(z.int()) })),
        rules: z.array(z.object({ constraint_id: z.string(), count: z.int() })),
      }),
      handle: async ({ query }) => insight.trends(await scopeOf(query), query.days),
    }),
    route({
      ...viewing,
      path: "/api/feed/rules",
      summary: "The ids of the rules that have ever been broken, the most broken first",
      query: scoped,
      reply: z.array(z.string()),
      handle: async ({ query }) => {
        const tally = await insight.tally(await scopeOf(query), "violation");
        return [...tally].sort(([, one], [, other]) => other.count - one.count).map(([id]) => id);
      },
    }),
    route({
      ...viewing,
      path: "/api/feed",
      summary: "Stops, newest first. A filtered page may be short: go on while there is a `next`",
      query: scoped.extend({ ...filters, limit, cursor: cursor.optional() }),
      reply: z.object({ stops: z.array(stop), next: z.string().optional() }),
      handle: async ({ query }) => insight.feed({ ...query, ...(await scopeOf(query)) }),
    }),
    route({
      ...viewing,
      path: "/api/feed.csv",
      summary: "Every stop that the filters find, as CSV",
      query: scoped.extend(filters),
      bare: "text/csv",
      reply: z.string(),
      handle: async ({ query }) => {
        const pages = Readable.from(csvOf(insight, { ...query, ...(await scopeOf(query)) }), { objectMode: false });
        return new Response(Readable.toWeb(pages) as ReadableStream, {
          headers: {
            "content-type": "text/csv; charset=utf-8",
            "content-disposition": 'attachment; filename="stops.csv"',
          },
        });
      },
    }),
    route({
      ...viewing,
      path: "/api/violations",
      summary: "The newest violations, with Constraint Monitor's totals in `meta`",
      query: scoped.extend({ limit, session: filters.session, rule: filters.rule }),
      reply: z.array(stop.extend({ detected_at: z.string() })),
      handle: async ({ query }) => {
        const scope = await scopeOf(query);
        const { stops } = await insight.feed({ ...query, ...scope });
        const violations = stops.map((each) => ({ ...each, detected_at: each.timestamp }));
        const { active_violations: active_count } = await scoreOf(scope);
        const severity_breakdown = await insight.severities(scope);
        const total_count = Object.values(severity_breakdown).reduce((sum, count) => sum + count);
        const most_recent = violations[0] ?? null;
        return new WithMeta(violations, {
          total: violations.length,
          live_session: {
            active_count,
            compliance_score: listScore(stops),
            trends: await insight.trajectory(scope),
            most_recent,
          },
          statistics: { total_count, severity_breakdown },
        });
      },
    }),
  ];
}
