import { keyOf, type Occurrence } from "../../core/events/observation.ts";
import { cleanOccurrence } from "../../core/events/stored-text.ts";
import { MARK } from "../../core/secrets/redact.ts";
import { EXAMPLE_ROOT, ExampleFacts } from "../../facts/example/facts.ts";
import type { Project } from "../../project/project.ts";
import { analyseCommand } from "../../shell/analyse.ts";
import type { Detection } from "./detect/detector.ts";
import { scrubbed } from "./detect/privacy.ts";
import type { Analyse } from "./detect/runs.ts";
import type { Watcher } from "./detect/watcher.ts";
import { digest } from "./observation-log.ts";

const NO_FILES = new ExampleFacts({});

/** Files have changed since a past command ran, so it is analysed without reading the disk. */
export const analyse: Analyse = (command) => analyseCommand(command, EXAMPLE_ROOT, NO_FILES);

/** If the wrong word may be a secret, and so was removed, no rule could forbid it. */
const isNamed = ({ signal, subject }: Occurrence) =>
  !(/^(subcommand|program|option)$/.test(signal) && subject.endsWith(MARK));

/** False if it was known. */
export function keep({ history }: Project, data: Occurrence): Promise<boolean> {
  return history.append({ kind: "occurrence", mistake: keyOf(data), key: data.id, data });
}

/** Stores what was found in a session, and returns the occurrences that are new. */
export async function keepFindings(
  project: Project,
  session: string,
  { findings, answered, recent }: Pick<Watcher, "findings" | "answered" | "recent">,
): Promise<Occurrence[]> {
  const { home } = project.environment;
  const occurrenceOf = ({ trace: { call, cwd, time, kind, text }, ...found }: Detection): Occurrence => {
    const clean = (each?: string) => (each && scrubbed(each, { cwd, home })) || undefined;
    const { signal, ...texts } = cleanOccurrence(found, kind === "shell" ? text : "");
    // The hook never sees a removed word of a command's head, and `learn` must name the same mistake.
    const subject = clean(texts.subject)?.replaceAll(` ${MARK} -`, " -") ?? "";
    const evidence = {
      action: clean(texts.action),
      error: clean(texts.error),
      said: clean(texts.said),
      fix: clean(texts.fix),
    };
    return {
      id: digest(`${call} ${signal} ${subject}`),
      signal,
      subject,
      time,
      source: `session ${clean(session)}`,
      ...evidence,
    };
  };
  const place = { cwd: recent.at(-1)?.cwd ?? "/", home };
  for (const [address, command] of answered) {
    const data = { command: scrubbed(command, place) };
    await project.history.append({ kind: "answered", session, address: scrubbed(address, place), key: "", data });
  }
  const fresh: Occurrence[] = [];
  for (const occurrence of findings.map(occurrenceOf).filter(isNamed))
    if (await keep(project, occurrence)) fresh.push(occurrence);
  return fresh;
}
