import { memo } from "../../core/memo.ts";
import { stops } from "../../core/verdict/verdict.ts";
import type { Listener } from "../../project/listener.ts";
import type { Project } from "../../project/project.ts";
import type { Runtime } from "../../project/runtime.ts";
import { BackgroundSync } from "./background-sync.ts";

const syncOf = memo((runtime: Runtime) => {
  const sync = new BackgroundSync(runtime.stateFolder, runtime.shared);
  runtime.onClose.push(() => sync.close());
  return sync;
});

export const team: Listener<Project> = {
  onOpen({ runtime, repository, root, environment, rules }) {
    if (rules.team.joined) syncOf(runtime).attend(repository, root, environment, rules.team.joined);
  },
  onRecord: ({ runtime, repository }, kind) => syncOf(runtime).recorded(repository, kind),
  async onHookCall(project, { event, moment, verdict }) {
    if (!project.rules.team.joined || stops(verdict) || !["start", "prompt", "finish"].includes(moment))
      return undefined;
    return { notices: await (await import("./news.ts")).teamNews(project, event.caller) };
  },
  async diagnose(project) {
    return (await import("./news.ts")).stalledSyncs(project).map((text) => ({
      level: "warning",
      message: `Sharing has stopped: ${text}`,
      fix: "Run: constraints team sync",
    }));
  },
};
