import type { Occurrence, Trace } from "../../core/events/observation.ts";
import { cached } from "../../core/memo.ts";
import { describeProblem, STATES } from "../../core/rule/constraint.ts";
import { Project } from "../../project/project.ts";
import { RECENT_STEPS, Watcher } from "./detect/watcher.ts";
import { analyse, keepFindings } from "./findings.ts";
import { ObservationLog } from "./observation-log.ts";
import { saveAndDraft } from "./observations.ts";
import type { Generated } from "./types.ts";

/** How many steps are gone over: in the middle of a turn, and at its end. */
const WINDOW = { step: 2 * RECENT_STEPS, turn: 10 * RECENT_STEPS };

function logOf(project: Project): Promise<ObservationLog> {
  return Project.open(project, project.root, STATES).then((opened) => ObservationLog.open(opened, "undrafted"));
}

const announcement = ({ observation, id, statement }: Generated) =>
  `${observation} has the evidence for a rule, so ${id} was drafted: "${statement}". It isn't in force. ` +
  `To try it on past sessions: constraints backtest ${id}. To activate it: constraints lifecycle ${id} active`;

/** Teammates' counts may have arrived through git since the last session. */
export async function catchUp(project: Project): Promise<string[]> {
  const log = await logOf(project);
  const drafts = await saveAndDraft(log, log.groups, { inHook: true, write: false });
  return [...log.problems.map(describeProblem), ...drafts.map(announcement)];
}

/** Whether a prompt may correct what the agent has just done. */
export async function corrects({ history }: Project, session: string, agent: string, prompt: Trace): Promise<boolean> {
  const events = await history.events({ kind: "trace", session, agent, limit: RECENT_STEPS });
  const watcher = new Watcher(analyse);
  watcher.recent.push(...events.reverse().map(({ data }) => data));
  return watcher.mayShowMistake(prompt);
}

/** Goes over one agent's latest steps or, at the end of a turn, over every agent's. What is found again counts once. */
export async function lookBack(project: Project, session: string, agent?: string): Promise<string[]> {
  const limit = agent === undefined ? WINDOW.turn : WINDOW.step;
  const events = (await project.history.events({ kind: "trace", session, agent, limit })).reverse();
  // In a full window, the steps before the first ones are missing, so findings about those are ignored.
  const unsure = new Set<Trace>(events.slice(0, events.length < limit ? 0 : RECENT_STEPS).map(({ data }) => data));
  const watchers = new Map<string | undefined, Watcher>();
  for (const event of events) cached(watchers, event.agent, () => new Watcher(analyse)).see(event.data);
  const fresh: Occurrence[] = [];
  for (const watcher of watchers.values()) {
    if (agent === undefined) watcher.endTurn();
    const findings = watcher.findings.filter(({ trace }) => !unsure.has(trace));
    fresh.push(...(await keepFindings(project, session, { ...watcher, findings })));
  }
  if (fresh.length === 0) return [];
  const log = await logOf(project);
  const groups = log.groups.filter(({ occurrences }) =>
    occurrences.some(({ id }) => fresh.some((each) => each.id === id)),
  );
  const recurred = groups.filter(({ files, occurrences }) => files.length === 0 && occurrences.length > 1);
  const drafts = await saveAndDraft(log, groups, { inHook: true });
  return [
    ...recurred.map(({ id, pattern }) => `a mistake has recurred: ${pattern} (${id}). To review it: constraints learn`),
    ...drafts.map(announcement),
  ];
}
