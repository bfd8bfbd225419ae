import { shapeOf, shapeOfStop } from "../secrets/command-shape.ts";
import { conceal, concealAbout } from "../secrets/conceal.ts";
import { redact } from "../secrets/redact.ts";
import type { EventData, EventKind } from "./events.ts";
import { keyOf, type Occurrence, type Trace } from "./observation.ts";

/** How an action that isn't a shell command is described. It holds a path or a tool's name, and no value. */
const NOT_A_COMMAND = /^((write|edit|delete|read|call) [^\s;|&]+(, |$))+$|^(prompt|finish|\w+ audit)$/;

export const shapeOfAction = (action: string): string => (NOT_A_COMMAND.test(action) ? action : shapeOf(action));
const concealAction = (action: string, rule?: string) =>
  NOT_A_COMMAND.test(action) ? action : shapeOfStop(action, rule);

export function cleanTrace(trace: Trace): Trace {
  const { kind, text, output } = trace;
  const stored = kind === "shell" ? shapeOf(text, output) : kind === "prompt" ? conceal(text) : redact(text);
  return { ...trace, text: stored, output: output && concealAbout(output, text, stored) };
}

/** `line` is the whole command line, whose other commands may have values that the error repeats. */
export function cleanOccurrence<Found extends Omit<Occurrence, "id" | "time" | "source">>(
  found: Found,
  line = "",
): Found {
  const { signal, subject, error, said } = found;
  const isAboutFile = signal === "protected" || signal === "reverted";
  const commands = [signal === "protected" ? "" : found.action, found.fix, line].map((each) => each ?? "");
  const shapes = commands.map((each) => shapeOf(each, error));
  const about = (text: string) => concealAbout(text, commands.join("\n"), shapes.join("\n"));
  return {
    ...found,
    subject: isAboutFile ? subject : signal === "address" || signal === "skipped" ? conceal(subject) : about(subject),
    action: shapes[0] || found.action,
    fix: shapes[1] || undefined,
    error: error && about(error),
    said: said && about(said),
  };
}

/** The texts of a stop or an override, as the history and `blocked.log` have them. */
export function cleanStop<Stop extends { action?: string; observed?: string; reason?: string; event?: string }>(
  stop: Stop,
  rule = stop.event === "blocked" ? stop.reason : "",
): Stop {
  const { action: typed = "", observed, reason, event } = stop;
  // Outside its quotes, `observed` names the files and branches that the action would reach.
  const action = concealAction(typed, `${rule} ${observed?.replace(/`.*`/s, "") ?? ""}`);
  return {
    ...stop,
    ...(action && { action }),
    ...(observed && { observed: concealAbout(observed, typed, action) }),
    // The reason in a "blocked" line is the rule's statement.
    ...(reason && event !== "blocked" && { reason: concealAbout(reason, typed, action) }),
  };
}

function cleanRun<Run extends { command: string; why?: string; doubt?: string }>(run: Run): Run {
  const command = shapeOf(run.command);
  const [why, doubt] = [run.why, run.doubt].map((text) => text && concealAbout(text, run.command, command));
  return { ...run, command, why, doubt };
}

/** One for each kind of event that quotes a command, an output or a person. */
const CLEANERS: { [Kind in EventKind]?: (data: EventData[Kind]) => EventData[Kind] } = {
  violation(data) {
    const { action, observed } = cleanStop(
      { action: data.action, observed: data.evidence.observed },
      `${data.statement} ${data.evidence.expected}`,
    );
    const clean = (text?: string) => text && concealAbout(text, data.action, action);
    const offence = data.offence && {
      ...data.offence,
      command: clean(data.offence.command),
      target: clean(data.offence.target),
      line: clean(data.offence.line),
    };
    return { ...data, action, offence, evidence: { ...data.evidence, observed } };
  },
  overridden: cleanStop,
  allowance: cleanStop,
  override: cleanStop,
  revoked: cleanStop,
  change: cleanStop,
  judgement: cleanStop,
  notice: ({ text }) => ({ text: conceal(text) }),
  // The other lines of a warning are the rule's own words.
  postponed: ({ text }) => ({ text: text.replace(/^Found: .*/gm, conceal) }),
  // Invariants compare the values in commands, so a step keeps more than its shape.
  step: (data) => ({
    ...data,
    command: data.command && conceal(data.command),
    commands: data.commands.map((each) => ({ ...each, text: conceal(each.text) })),
  }),
  sequel: (data) => ({ ...data, action: shapeOfAction(data.action) }),
  unresolved: ({ parts }) => ({ parts: parts.map((part) => ({ ...part, source: shapeOf(part.source) })) }),
  started: (data) => ({ ...data, runs: data.runs.map(cleanRun) }),
  run: cleanRun,
  tests: cleanRun,
  answered: ({ command }) => ({ command: shapeOf(command) }),
  trace: cleanTrace,
  occurrence: cleanOccurrence,
};

export const KINDS_WITH_TEXT = Object.keys(CLEANERS) as EventKind[];

/** An event as it may be stored. New events and those of earlier versions both go through here. */
export function cleanEvent<Event extends { kind: EventKind; rule?: string; data: unknown }>(event: Event): Event {
  const { kind, rule } = event;
  const clean = CLEANERS[kind] as ((data: unknown) => unknown) | undefined;
  if (!clean) return event;
  const data = clean(event.data);
  if (kind === "occurrence") return { ...event, data, rule: keyOf(data as Occurrence) };
  return { ...event, data, rule: kind === "answered" && rule ? conceal(rule) : rule };
}
