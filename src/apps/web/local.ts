import { createEngine, type Engine, type EngineOptions } from "../../api/index.ts";
import { InputError } from "../../core/errors.ts";
import { cached } from "../../core/memo.ts";
import { isSameToken } from "../http/access.ts";
import { findProject } from "./projects.ts";
import type { Backend } from "./route.ts";
import { changeRoutes } from "./routes/changes.ts";
import { healthRoutes } from "./routes/health.ts";
import { historyRoutes } from "./routes/history.ts";
import { inboxRoutes } from "./routes/inbox.ts";
import { playgroundRoutes } from "./routes/playground.ts";
import { reversalRoutes } from "./routes/reversals.ts";
import { ruleRoutes } from "./routes/rules.ts";
import { settingRoutes } from "./routes/settings.ts";

/** Every project on this machine, for whoever has the token. */
export async function localBackend(token: string, options: EngineOptions = {}): Promise<Backend & { close(): void }> {
  const home = createEngine(options);
  const others = new Map<string, Engine>();
  const projects = () => home.insights.projects();
  const engineAt = (cwd: string) => cached(others, cwd, () => createEngine({ ...options, cwd }));
  const engineOf = async ({ project }: { project?: string }) => {
    if (project === undefined) return home;
    const found = await findProject(projects, project);
    if (!found) throw new InputError("This is about one project, so name one.");
    return engineAt(found.id);
  };
  const insight = await home.insights.history();
  return {
    routes: [
      ...historyRoutes({ insight, projects, score: ({ id }) => engineAt(id).insights.score() }),
      ...[healthRoutes, inboxRoutes, ruleRoutes, playgroundRoutes, settingRoutes, changeRoutes, reversalRoutes].flatMap(
        (routes) => routes(engineOf),
      ),
    ],
    authenticate: (given) => (isSameToken(given, token) ? { name: "", role: "admin" } : undefined),
    subscribe(listener) {
      const watching = home.insights.watch(listener).catch(() => undefined);
      return () => watching.then((stop) => stop?.());
    },
    close() {
      for (const engine of [home, ...others.values()]) engine.close();
    },
  };
}
