import type { EventData, StoredEvent } from "../../core/events/events.ts";
import { cached } from "../../core/memo.ts";
import { isAbsolute, within } from "../../core/paths.ts";
import { conceal } from "../../core/secrets/conceal.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { digestOf } from "../../project/history.ts";
import { isPrivate } from "../../project/private-rules.ts";
import type { Project } from "../../project/project.ts";
import { scrubbed } from "../learning/detect/privacy.ts";
import { outlineOf, SOME_COMMAND } from "./outline.ts";
import { LIMITS, type SharedEvent, type SharedKind } from "./protocol.ts";

type Shareable = { [Kind in SharedKind]: StoredEvent<Kind> }[SharedKind];

const line = (text: string, length = LIMITS.text) => excerpt(text, length).toWellFormed();

/**
 * The one way from a recorded event to what may leave the machine. It names each field that goes, and never copies
 * evidence or a command, since those can quote a file, a prompt or a command that passed.
 */
export class Sharing {
  private readonly project: Project;
  private readonly personal: Set<string>;
  private readonly outlines = new Map<string, string>();
  private readonly sessions = new Map<string, Promise<string>>();

  constructor(project: Project) {
    this.project = project;
    this.personal = new Set(project.rules.personal.constraints.map(({ id }) => id));
    for (const { id, origin } of project.rules.known) if (origin !== "personal") this.personal.delete(id);
  }

  /** Nothing, if the event is about one of the person's own rules, or another repository's. */
  async of(stored: StoredEvent): Promise<SharedEvent | undefined> {
    const { id, time, session, rule = "", kind, data } = stored as Shareable;
    if (isPrivate(stored) || this.personal.has(rule)) return undefined;
    const head = {
      id,
      time: Math.round(time),
      session: session ? await cached(this.sessions, session, () => digestOf(session)) : undefined,
      // Redaction would take some ids for keys.
      rule: rule.slice(0, LIMITS.name).toWellFormed(),
    };
    if (kind === "override")
      return { ...head, kind, data: { reason: this.words(conceal(data.reason)), duration: data.duration } };
    if (kind === "revoked")
      return { ...head, kind, data: { reason: this.words(conceal(data.reason)), override: data.override } };
    if (kind === "overridden")
      return { ...head, kind, data: { reason: this.words(conceal(data.reason)), action: this.action(data.action) } };
    const { statement, severity, response, host } = data;
    const verdict = data.verdict as typeof response;
    const action = this.offence(data);
    return { ...head, kind, data: { statement: this.words(statement), severity, response, verdict, host, action } };
  }

  /** What a person wrote, with no path that names their home folder. */
  private words(text: string): string {
    const { project } = this;
    const { environment } = project;
    return scrubbed(text, { cwd: project.root, home: environment.home }, LIMITS.text).toWellFormed();
  }

  /** Just the part of the action that broke the rule. */
  private offence({ offence, action, path }: EventData["violation"]): string {
    if (path) return `${offence?.kind ?? "write"} ${this.path(path)}`;
    return offence?.command === undefined ? this.action(action) : this.command(offence.command);
  }

  private action(described: string): string {
    if (/^(prompt|finish|\w+ audit|call [\w.:/-]+)$/.test(described)) return line(described, LIMITS.name);
    const [, verb, path] = /^(write|edit|delete|read) ([^\s,]+)(?:$|, )/.exec(described) ?? [];
    return verb && path ? `${verb} ${isAbsolute(path) ? this.path(path) : "a file"}` : this.command(described);
  }

  private command(text: string): string {
    // What was cut off may be the part that broke the rule.
    return text.endsWith("…") ? SOME_COMMAND : cached(this.outlines, text, () => outlineOf(text));
  }

  private path(path: string): string {
    const { project } = this;
    const { world } = project;
    const checkout = world.checkouts.of(path);
    const inside = within(checkout?.repository === project.location ? checkout.root : project.root, path);
    return inside === undefined ? "a file outside the repository" : line(inside || ".", LIMITS.name);
  }
}
