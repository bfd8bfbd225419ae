import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { routesOf } from "../../src/apps/web/api.ts";
import { localBackend } from "../../src/apps/web/local.ts";
import { envelope } from "../../src/apps/web/openapi.ts";
import { machine } from "../install/machine.ts";
import { scratch } from "../support/scratch.ts";
import { busyProject } from "./busy.ts";
import { dashboardIn } from "./support.ts";

const MONITOR = `# Ours
constraints:
  - id: no-eval # keep
    pattern: 'eval\\('
    message: No eval
    severity: critical
    group: safety
`;
const EVAL = { content: "eval(x)", filePath: "a.js" };

test("each GET route is in the OpenAPI document, and answers as its schema says", async () => {
  const project = await busyProject();
  const { send } = await dashboardIn(project);
  const backend = await localBackend("", { cwd: project.root, env: project.env });
  backend.close();
  const { paths } = await (await send("openapi.json")).json();
  const [call] = await project.engine.changes.list();
  for (const { method, path, reply, bare } of routesOf(backend)) {
    expect(paths[path.replace(/:(\w+)/, "{$1}")]).toHaveProperty(method.toLowerCase());
    if (method !== "GET") continue;
    const text = await (await send(path.slice(5).replace(":id", "use-pnpm").replace(":call", call.id))).text();
    const { error } = (bare ? reply : envelope(reply)).safeParse(bare === "text/csv" ? text : JSON.parse(text));
    expect([path, error?.message]).toEqual([path, undefined]);
  }
});

test("Constraint Monitor's routes list, check, toggle and record", async () => {
  const project = scratch({ files: { ".constraint-monitor.yaml": MONITOR } });
  const { call } = await dashboardIn(project);
  const rule = {
    id: "no-eval",
    groupId: "safety",
    pattern: "eval\\(",
    message: "No eval",
    severity: "critical",
    enabled: true,
  };
  expect((await call("constraints")).data[0]).toEqual(rule);
  expect((await call("constraints?grouped=true")).data.constraints[0]).toEqual({
    group: { id: "safety", name: "safety" },
    constraints: [rule],
  });
  expect((await call("constraints/check", EVAL)).data).toMatchObject({
    compliance: 0,
    risk: "critical",
    violations: [{ matches: 1 }],
  });

  expect((await call("constraints/no-eval/toggle", { enabled: false })).data).toEqual({
    id: "no-eval",
    enabled: false,
  });
  expect(project.read(".constraint-monitor.yaml")).toBe(`${MONITOR}    enabled: false\n`);
  expect((await call("constraints/check", EVAL)).data.violations).toEqual([]);
  expect((await call("constraints/no-eval/toggle", { enabled: true })).data.enabled).toBe(true);

  const violations = [{ constraint_id: "no-eval", message: "token=abcdef123456", severity: "critical" }];
  expect((await call("violations", { violations, project: "project", tool: "Write" })).data).toEqual({ recorded: 1 });
  expect(await call("violations?limit=5")).toMatchObject({
    data: [{ constraint_id: "no-eval", message: "token=[redacted]" }],
    meta: { total: 1, live_session: { active_count: 1 }, statistics: { severity_breakdown: { critical: 1 } } },
  });
  const { compliance_score } = await project.engine.status();
  expect((await call("status")).data).toMatchObject({ compliance_score, active_violations: 1, risk_level: "critical" });
});

test("groups have their ids, and posted violations keep their time and can be posted again", async () => {
  const more = "  - { id: loose, pattern: x, message: X }\nconstraint_groups: [{ id: safety, name: Stay safe }]\n";
  const { call } = await dashboardIn(scratch({ files: { ".constraint-monitor.yaml": MONITOR + more } }));
  expect((await call("constraints?grouped=true")).data.constraints.slice(0, 2)).toMatchObject([
    { group: { id: "safety", name: "Stay safe" }, constraints: [{ groupId: "safety" }] },
    { group: { id: "ungrouped" }, constraints: [{ groupId: "ungrouped" }] },
  ]);
  const detected_at = new Date(Date.now() - 3 * 86_400_000).toISOString();
  const violations = ["error", "info"].map((severity) => ({ constraint_id: "old", severity, detected_at }));
  await call("violations", { violations });
  const { data, meta } = await call("violations");
  expect([data[0].detected_at, meta.live_session]).toMatchObject([
    detected_at,
    { active_count: 0, compliance_score: 9 },
  ]);
  await call("violations", { violations: data });
  expect((await call("violations")).data.map(({ level }) => level)).toEqual(["error", "info", "info", "error"]);
});

test("health is 503 while enforcement is off", async () => {
  const project = machine();
  const { call } = await dashboardIn(project);
  expect(await call("health")).toMatchObject({ code: 503, status: "off" });
  await project.engine.init({ hosts: ["claude"] });
  expect(await call("health")).toMatchObject({ code: 200, status: "healthy" });
  project.write({ ".claude/settings.local.json": '{"disableAllHooks": true}' });
  expect(await call("health")).toMatchObject({ code: 503, status: "off" });
});

test("every project on the machine is served, by name or id, and no other folder", async () => {
  const [project, other] = [scratch(), scratch({ rules: { theirs: { when: { run: "make" } } } })];
  const engine = createEngine({ cwd: other.root, env: project.env });
  await engine.check({ kind: "shell", command: "make" });
  engine.close();
  const { call, send, token } = await dashboardIn(project);
  expect((await call("projects")).data.projects.map(({ id }) => id).sort()).toEqual([project.root, other.root].sort());
  expect((await call("feed")).data.stops).toEqual([]);
  const headers = { authorization: `Bearer ${token}`, "x-project-name": other.root };
  expect((await (await send("rules", { headers })).json()).data[0]).toMatchObject({ id: "theirs", violations: 1 });
  expect(await call("rules?project=project")).toMatchObject({ code: 400, message: expect.stringContaining("Several") });
  expect((await call(`rules?project=${project.home}`)).code).toBe(404);
  rmSync(other.root, { recursive: true });
  expect((await call("projects")).data.projects).toHaveLength(1);
  expect((await call("feed?project=*")).data.stops).toHaveLength(1);
});

test("bad input is refused with its cause, and changes nothing", async () => {
  const config = "thresholds: {R: 3\n";
  const project = scratch({ config });
  const { call } = await dashboardIn(project);
  const cases = [
    ["feed?limit=0", undefined, 400, "limit"],
    ["feed?cursor=x", undefined, 400, "cursor"],
    ["feed?search=%00", undefined, 400, "NUL"],
    ["feed?person=ann", undefined, 400, "hub"],
    ["nothing", undefined, 404, "openapi.json"],
    ["constraints/git-force-psh", undefined, 400, "git-force-push"],
    ["constraints/check", "{oops", 400, "isn't JSON"],
    ["constraints/check", "[".repeat(200_000), 400, "isn't JSON"],
    ["constraints/check", { content: 1 }, 400, "content"],
    ["constraints/git-force-push/override", { reason: " " }, 400, "needs a reason"],
    ["constraints/guard-rules/toggle", { enabled: false }, 400, "guard-rules"],
    ["constraints/git-force-push/toggle", { enabled: false }, 400, "constraint-engine.yaml"],
    ["settings", { packs: { guard: false } }, 400, "guard"],
    ["settings", { thresholds: { R: 0 } }, 400, "thresholds.R"],
    ["settings", { thresholds: { R: 4 } }, 400, "constraint-engine.yaml"],
    ["drafts", { text: "---\nwehn: 1\n---\n# A" }, 400, '"when"'],
    ["constraints/check", { content: "a".repeat(2_100_000) }, 413, "2 MB"],
  ];
  for (const [path, body, code, cause] of cases)
    expect({ path, ...(await call(path, body)) }).toEqual({
      path,
      code,
      status: "error",
      message: expect.stringContaining(cause),
    });
  expect(project.read(".claude/constraint-engine.yaml")).toBe(config);
});

test("a body that states no length is limited too", async () => {
  const { api, token } = await dashboardIn(scratch());
  const statusOf = async (content) => {
    const body = new Blob([JSON.stringify({ content })]).stream();
    const headers = { authorization: `Bearer ${token}` };
    return (await fetch(`${api}/constraints/check`, { method: "POST", headers, body, duplex: "half" })).status;
  };
  expect([await statusOf("a"), await statusOf("a".repeat(2_100_000))]).toEqual([200, 413]);
});
