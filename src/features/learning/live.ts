import { existsSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import type { Trace } from "../../core/events/observation.ts";
import { cleanTrace } from "../../core/events/stored-text.ts";
import { join } from "../../core/paths.ts";
import { redact } from "../../core/secrets/redact.ts";
import type { Step } from "../../core/transcript.ts";
import { blockedLogs } from "../../enforce/blocked-log.ts";
import type { HookEvent, Moment } from "../../hosts/host.ts";
import { hostOf } from "../../hosts/index.ts";
import { type Fields, optional } from "../../hosts/payload.ts";
import { printedBy } from "../../hosts/printed.ts";
import type { Project } from "../../project/project.ts";
import { ASKS_CI, seemsFailed, tracesOf } from "./detect/trace.ts";
import { observationsFolder } from "./places.ts";

// Most steps are only noted down. The detectors are loaded, and go over the latest steps, when there may be something to find.

type Event = Exclude<HookEvent, { kind: "other" }>;

/** How many steps back a failure or a correction may still be waiting for its fix. */
const RECENT = 6;
const SETTINGS = [".openclaw/failure-memory.yaml", ".claude/failure-memory.yaml"];

const review = () => import("./review.ts");

function stepOf(event: Exclude<Event, { kind: "start" }>, payload: Fields, session: string, time: number): Step {
  const { action, caller } = event;
  const id = optional(payload, "tool_use_id") ?? caller.callId ?? "";
  const said = { id, host: caller.host ?? "", session, time, cwd: caller.cwd };
  if (action.kind === "prompt") return { ...said, kind: "prompt", text: action.text };
  const ending = event.kind === "after" && {
    outcome: event.outcome,
    ...(action.kind === "shell" && printedBy(hostOf(caller), payload)),
  };
  return { ...said, kind: "call", action, tool: { name: "", input: {} }, outcome: "unknown", ...ending };
}

const keepsOutput = (trace: Trace) => seemsFailed(trace) || ASKS_CI.test(trace.text);

/** Without secrets, and without what no detector would use: a prompt that corrects nothing, and all of an output but its errors. */
async function kept(project: Project, trace: Trace, session: string, agent: string): Promise<Trace> {
  const plain = cleanTrace({ ...trace, output: undefined });
  if (trace.kind === "prompt")
    return plain.text && (await (await review()).corrects(project, session, agent, plain))
      ? plain
      : { ...plain, text: "" };
  if (!keepsOutput(trace)) return plain;
  const { gistOf } = await import("./detect/gist.ts");
  return cleanTrace({ ...trace, output: gistOf({ ...trace, output: redact(trace.output ?? "") }) });
}

/** A command that succeeds may be the fix of a recent failure or correction. */
async function mayBeFix({ history }: Project, trace: Trace, session: string, agent: string): Promise<boolean> {
  if (trace.kind !== "shell" || trace.outcome !== "ok") return false;
  if (keepsOutput(trace)) return true;
  const recent = await history.events({ kind: "trace", session, agent, limit: RECENT - 1 });
  return recent.some(({ data }) => data.output !== undefined || (data.kind === "prompt" && data.text !== ""));
}

/** Our own config comes first, and then the failure-memory skill's file. */
function isSwitchedOff(project: Project): boolean {
  const { disk } = project.world;
  const live = project.rules.own.config.learning?.live ?? project.rules.personal.config.learning?.live;
  if (live !== undefined) return !live;
  // One line is looked for, since a YAML parser takes longer to load than a hook has.
  const file = SETTINGS.map((name) => join(project.rulesRoot, name)).find((each) => disk.kind(each) === "file");
  return file !== undefined && /^[^#\n]*\bauto_detect"?\s*:\s*["']?(false|no|off)\b/im.test(disk.text(file) ?? "");
}

async function watch(project: Project, event: Event, moment: Moment, payload: Fields): Promise<string[]> {
  const { history, runtime } = project;
  const { session, agent = "" } = event.caller;
  if (session === undefined || !(project.hasRules || project.rules.team.joined?.hub) || isSwitchedOff(project))
    return [];
  if (event.kind === "start") return existsSync(observationsFolder(project)) ? (await review()).catchUp(project) : [];
  if (moment === "finish")
    return (await history.last({ kind: "trace", session })) ? (await review()).lookBack(project, session) : [];
  const step = stepOf(event, payload, session, runtime.now());
  const traces = tracesOf(step, project.rootOf(step.cwd) ?? project.root);
  const store = async () => {
    const stored = await Promise.all(traces.map((trace) => kept(project, trace, session, agent)));
    for (const data of stored) await history.append({ kind: "trace", session, agent, data });
    return stored.at(-1);
  };
  const last = traces.at(-1);
  if (!last) return [];
  if (last.kind !== "prompt" && !(await mayBeFix(project, last, session, agent))) {
    await history.later(store);
    return [];
  }
  // A prompt that corrects nothing is stored without its text.
  return (await store())?.text ? (await review()).lookBack(project, session, agent) : [];
}

/** Goes over the files in which earlier versions may have left secrets. It does so again when its notice has expired. */
async function reviewOnce(project: Project): Promise<string[]> {
  const { history } = project;
  const key = `old files in ${project.root}`;
  const hasFiles = existsSync(observationsFolder(project)) || blockedLogs(project.root).length > 0;
  if (!hasFiles || (await history.keyed("notice", key))) return [];
  const notices = (await import("./old-files.ts")).reviewOldFiles(project);
  await history.append({ kind: "notice", key, data: { text: "old files" } });
  return notices;
}

/** Looks for mistakes at any moment but that before a tool call. Returns what the person should hear. It changes no verdict. */
export async function learnLive(project: Project, event: Event, moment: Moment, payload: Fields): Promise<string[]> {
  try {
    const old = event.kind === "start" ? await reviewOnce(project) : [];
    return [...old, ...(await watch(project, event, moment, payload))];
  } catch (error) {
    // A store that fails has been reported already.
    if (project.history.failures.size > 0) return [];
    return (await import("../../project/notices.ts")).notYetTold(project, event.caller, [
      `Nothing was learned: ${messageOf(error)}`,
    ]);
  }
}
