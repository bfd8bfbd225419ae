import { cached, memo } from "../core/memo.ts";
import { isWithin, join, within } from "../core/paths.ts";
import { LOG_FOLDER } from "../core/rule/config.ts";
import type { LiveFacts } from "../facts/live-facts.ts";
import { LiveHistory } from "../facts/live-history.ts";
import { SessionFiles } from "../facts/session-files.ts";
import { GUARDED } from "../hosts/index.ts";
import { belongsToRules } from "../rules/load/folder.ts";
import type { Project } from "./project.ts";

/** These change as rules and hosts are used, not as the project's work does, so they void no evidence. */
const OUR_FILES = [
  LOG_FOLDER,
  ".learnings",
  ...GUARDED.flatMap(({ files }) => files.filter((file) => file.includes(".local."))),
];

/** What one agent session knows of the disk and of its own past. */
export interface SessionFacts {
  facts: LiveFacts;
  history: LiveHistory;
}

function isOurs({ folder, rulesRoot, rules }: Project): (path: string) => boolean {
  const folders = OUR_FILES.map((each) => join(folder, each));
  const directory = within(rulesRoot, rules.own.directory);
  const rulesFolder = directory ? join(folder, directory) : undefined;
  return (path) =>
    folders.some((each) => isWithin(each, path)) || (rulesFolder !== undefined && belongsToRules(rulesFolder, path));
}

const sessionsOf = memo((_: Project) => new Map<string | undefined, SessionFacts>());

/** Each answer is worked out once for an open project. */
export function sessionFacts(project: Project, session: string | undefined): SessionFacts {
  const { world, history, root } = project;
  const edits = async () => project.listeners.find(({ agentEdits }) => agentEdits)?.agentEdits?.(project);
  const loadFiles = async () =>
    new SessionFiles(
      await history.events({ kind: "files", session }),
      await history.events({ kind: "command", session }),
      await edits(),
    );
  return cached(sessionsOf(project), session, () => ({
    facts: project.facts(() =>
      session === undefined ? undefined : world.fetched.get(`session\0${session}`, loadFiles),
    ),
    history: new LiveHistory({
      world,
      root,
      session,
      events: (query) => history.events(query).catch((error) => Promise.reject(history.report(error))),
      edits,
      isOurs: isOurs(project),
    }),
  }));
}
