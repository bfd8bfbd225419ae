import { statSync } from "node:fs";
import type { Action } from "../../../core/action.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import type { Step } from "../../../core/transcript.ts";
import type { Project } from "../../../project/project.ts";
import { findTranscripts, readSteps } from "../../../project/transcripts.ts";
import type { AuditProgress } from "../../audit/audit.ts";
import { doesJob, ROLES } from "../roles.ts";
import { type Backtest, Replay } from "./replay.ts";

export interface BacktestOptions {
  /** Transcripts, or folders of them. By default, this project's sessions and its recorded history. */
  paths?: string[];
  /** Replay only the newest transcripts, up to about this size. */
  mostBytes?: number;
  onProgress?: (progress: AuditProgress) => void;
}

export interface BacktestReport extends Backtest {
  /** Transcript lines that were cut short or unknown. */
  skipped: number;
}

const MOST_RECORDED = 50_000;
const RECENT_TRANSCRIPTS = 30;

/** The history holds an action in one line, and never a file's content or a prompt. */
function actionOf(described: string): Action | undefined {
  const [, kind, path = ""] = /^(write|edit|delete|read) (\S+)$/.exec(described) ?? [];
  if (kind === "write") return { kind, path, content: "" };
  if (kind === "edit") return { kind, path, replacements: [] };
  if (kind === "delete" || kind === "read") return { kind, path };
  if (described.startsWith("call ")) return { kind: "call", tool: described.slice(5) };
  return /^(prompt|finish|\w+ audit)$|^(write|edit|delete) /.test(described)
    ? undefined
    : { kind: "shell", command: described.replaceAll(" \u23ce ", "\n") };
}

/** The actions that some rule objected to, in sessions that left no transcript. */
async function recordedSteps(project: Project, known: Set<string>): Promise<Step[]> {
  // A rule can be drafted while the history can't be opened.
  const events =
    (await project.history.tolerate(project.history.events({ kind: "violation", limit: MOST_RECORDED }))) ?? [];
  const steps = new Map<string, Step>();
  for (const { id, time, session = "checks", data } of events.reverse()) {
    const action = known.has(session) ? undefined : actionOf(data.action);
    const outcome = data.verdict === "deny" ? "blocked" : "unknown";
    const step = {
      id,
      time,
      session,
      host: data.host ?? "",
      agent: data.agent,
      cwd: project.root,
      tool: { name: "", input: {} },
    };
    // One action that broke several rules is several events.
    if (action)
      steps.set(`${session} ${data.action} ${Math.round(time / 2000)}`, { ...step, kind: "call", action, outcome });
  }
  return [...steps.values()];
}

function newest(files: string[], mostBytes: number): string[] {
  const all = files.map((file) => ({ file, stats: statSync(file) })).sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  const fitting: string[] = [];
  let room = mostBytes;
  for (const { file, stats } of all) {
    if (room > 0) fitting.push(file);
    room -= stats.size;
  }
  return fitting;
}

/** What each rule would have done in this project's past sessions. They needn't be saved. */
export async function backtest(
  project: Project,
  rules: Constraint[],
  { paths = [], mostBytes, onProgress }: BacktestOptions = {},
): Promise<BacktestReport[]> {
  const replay = new Replay(project, rules);
  const all = await findTranscripts(project, paths);
  const files = mostBytes === undefined ? all : newest(all, mostBytes);
  const [seen, sessions, tally] = [new Set<string>(), new Set<string>(), { skipped: 0 }];
  // A resumed session's transcript repeats the steps before it.
  const isNew = ({ id, time, session }: Step) => sessions.add(session) && seen.size < seen.add(`${id} ${time}`).size;
  for (const [done, file] of files.entries()) {
    onProgress?.({ done, total: files.length, running: ["past sessions"] });
    for await (const steps of readSteps(file, tally)) await replay.take(steps.filter(isNew));
  }
  if (paths.length === 0) await replay.take(await recordedSteps(project, sessions));
  return (await replay.end()).map((result) => ({ ...result, ...tally }));
}

/** The commands with which agents here have lately done a whole job, such as testing, more than once; the commonest first. */
export async function usedCommands(project: Project): Promise<string[]> {
  const files = (await findTranscripts(project)).map((file) => ({ file, time: statSync(file).mtimeMs }));
  const counts = new Map<string, number>();
  for (const { file } of files.sort((a, b) => b.time - a.time).slice(0, RECENT_TRANSCRIPTS))
    for await (const steps of readSteps(file))
      for (const step of steps) {
        const line =
          step.kind === "call" && step.outcome === "ok" && step.action.kind === "shell" ? step.action.command : "";
        for (const part of line.includes("<<") ? [] : line.split(/&&|[;|\n]/)) {
          const command = part
            .replace(/\s\d?>.*/, "")
            .trim()
            .replace(/^(npx|(uv|poetry|pipenv) run|(pnpm|bundle) exec|python3? -m) /, "");
          if (ROLES.some((role) => doesJob(role, command))) counts.set(command, (counts.get(command) ?? 0) + 1);
        }
      }
  return [...counts]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .map(([command]) => command);
}
