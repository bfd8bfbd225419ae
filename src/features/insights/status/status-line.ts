import { messageOf } from "../../../core/errors.ts";
import { inForce } from "../../../core/rule/constraint.ts";
import { excerpt } from "../../../core/secrets/redact.ts";
import { stops } from "../../../core/verdict/verdict.ts";
import { listed } from "../../../core/verdict/violation.ts";
import { ADVISER } from "../../../enforce/check.ts";
import { attempt } from "../../../facts/disk.ts";
import { type Fields, fieldsOf, numberIn, optional, parsePayload } from "../../../hosts/payload.ts";
import { debug } from "../../../project/debug.ts";
import { type Open, type Opener, Project } from "../../../project/project.ts";
import { lastCall } from "../../../project/state/hook-calls.ts";
import { obstacleIn } from "../../../setup/enforcement.ts";
import { complianceOf } from "./compliance.ts";
import { cachedFigure } from "./figures-cache.ts";
import { openCircuits } from "./summary.ts";

const COLORS = { red: 31, green: 32, yellow: 33, cyan: 36 };
const HOUR = 3_600_000;
/** Past this, the line says "99+", so its cost doesn't grow with the history. */
const MOST_STOPS = 99;
/** File times are coarse, and a session's first hook call is at its very start. */
const SLACK_MS = 60_000;

export interface StatusLine {
  text: string;
  color: keyof typeof COLORS;
  tooltip: string;
  enforcing: boolean;
  /** In percent, over the last 24 hours. Like the next two, absent when the history isn't read. */
  score?: number;
  /** In the last hour. */
  stops?: number;
  open_circuits?: string[];
}

const counted = (number: number, noun: string) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function off(reason: string): StatusLine {
  const text = `⚠️ Rules OFF: ${reason}. Run: constraints doctor`;
  return { text, color: "red", tooltip: "No action is being checked.", enforcing: false };
}

/** The hook is called at each prompt, so a session that has reached the model must have called it. */
function isUncalled(project: Project, session: Fields): boolean {
  const cost = fieldsOf(session.cost);
  const age = numberIn(cost, "total_duration_ms");
  if (age === undefined || !numberIn(cost, "total_api_duration_ms")) return false;
  return Number(lastCall(project, "claude") ?? 0) < project.runtime.now() - age - SLACK_MS;
}

async function figuresOf(project: Project) {
  const since = project.runtime.now() - HOUR;
  const recent = await project.history.events({ kind: "violation", since, limit: 2 * MOST_STOPS });
  // One action may break several rules, and a check by hand stops nothing.
  const stopped = recent.filter(({ data }) => stops(data.response) && data.host !== undefined && data.host !== ADVISER);
  return {
    score: Math.round((await complianceOf(project)).compliance_score * 10),
    stops: new Set(stopped.map(({ id, data }) => data.call ?? id)).size,
    open_circuits: await openCircuits(project),
    isPartial: recent.length === 2 * MOST_STOPS,
  };
}

function warningsOf(project: Project): string[] {
  const { own, problems, constraints } = project.rules;
  const written = own.constraints.some(inForce);
  const allOff = written && !constraints.some(({ origin }) => origin === "project");
  return [
    ...(allOff ? ["project rules OFF"] : []),
    ...(problems.length > 0 ? [counted(problems.length, "rule problem")] : []),
  ];
}

/** `payload` is what Claude Code sends its status line. Without one, the line is about the project that holds `cwd`. */
export async function statusLine(open: Open, payload: string): Promise<StatusLine> {
  const session = attempt(() => parsePayload(payload)) ?? {};
  const start = optional(fieldsOf(session.workspace), "project_dir");
  const project = await open(undefined, start ?? optional(session, "cwd"));
  const root = start ? project.world.disk.real(start) : project.root;
  const obstacle = obstacleIn(project, { root, id: optional(session, "session_id") });
  if (obstacle) return off(obstacle);
  if (isUncalled(project, session)) return off("this session hasn't called the hook");

  const warnings = warningsOf(project);
  const read = await project.history.tolerate(cachedFigure(project, "status line", () => figuresOf(project)));
  if (!read) {
    const text = ["🛡️ Rules on", "history unavailable", ...warnings].join(" · ");
    return { text, color: "yellow", tooltip: [...project.history.failures].join(" "), enforcing: true };
  }
  const { isPartial, ...figures } = read;
  const { score, stops: stopped, open_circuits: circuits } = figures;
  const shownStops =
    isPartial || stopped > MOST_STOPS ? `${Math.min(stopped, MOST_STOPS)}+ stops` : counted(stopped, "stop");
  const parts = [
    `🛡️ ${score}%`,
    ...(stopped > 0 ? [`${shownStops} in the last hour`] : []),
    ...(circuits.length > 0 ? [`circuit open: ${excerpt(listed(circuits, 2), 80)}`] : []),
    ...warnings,
  ];
  const isAlarming = stopped > 5 || circuits.length + warnings.length > 0;
  return {
    text: parts.join(" · "),
    color: isAlarming ? "red" : stopped > 0 || score < 70 ? "yellow" : score < 90 ? "cyan" : "green",
    tooltip: `Compliance over the last 24 hours is ${score}%. For more, run: constraints status`,
    enforcing: true,
    ...figures,
  };
}

function colored({ text, color }: StatusLine): string {
  return `\x1b[${COLORS[color]}m${text}\x1b[0m`;
}

/** Never fails: a blank line would look as if all were well. */
export async function statusLineReply(opener: Opener, payload: string): Promise<string> {
  const open: Open = (states, cwd) => Project.open(opener, cwd, states);
  const line = await statusLine(open, payload).catch((error) => {
    debug("status line failed", { error: messageOf(error) });
    return off("the rules can't be loaded");
  });
  return colored(line);
}
