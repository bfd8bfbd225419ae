import { existsSync, readFileSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { attempt } from "../facts/disk.ts";
import { type JsonPath, JsonText } from "../files/json-edit.ts";
import { readIfThere, writeAtomically } from "../files/text.ts";
import { CLIENT, withoutAdvice } from "../hosts/hook-command.ts";
import { fieldsOf } from "../hosts/payload.ts";
import type { HookEntries } from "../hosts/setup.ts";
import type { Folders } from "./folders.ts";
import { isReleasedForm } from "./released-entry.ts";

/** Records the file's state before `init`, so that `uninstall` can restore it exactly. */
interface Receipt {
  /** The containers that were there but empty; "" says that the file was there. */
  empty?: string[];
  /** The top-level keys that we added for the host's sake. */
  added?: string[];
  /** The file's text, if it was only white space. */
  blank?: string;
}

const isOurs = (handler: unknown) => String(fieldsOf(handler).command ?? fieldsOf(handler).bash).includes(CLIENT);
const gistOf = (entry: unknown): unknown => JSON.parse(withoutAdvice(JSON.stringify(entry)));
const listAt = (json: JsonText, path: JsonPath) => [json.get(path) ?? []].flat();

/** Our hook's entries in one host's settings file, which belongs to the person. */
export class HostSettings {
  private readonly file: string;
  private readonly events: HookEntries["events"];
  private readonly optionalEvents: string[];
  private readonly base: Record<string, unknown>;
  private readonly newFile: string;
  private readonly folders: Folders;
  private readonly receipt: string;

  constructor({ file, events, optionalEvents, base = {} }: HookEntries, folders: Folders) {
    this.file = file;
    this.events = events;
    this.optionalEvents = optionalEvents;
    this.base = base;
    this.newFile = `${JSON.stringify(base, null, 2)}\n`;
    this.folders = folders;
    this.receipt = folders.receiptFor(file);
  }

  /**
   * `altered`: some of our entries are missing, edited, or from an unknown version.
   * `partial`: it checks tool calls, but lacks some of the other events.
   */
  get state(): "missing" | "altered" | "partial" | "current" {
    if (!existsSync(this.file)) return "missing";
    const json = this.read();
    const events = Object.keys(this.events);
    if (events.every((event) => this.isCurrent(json, event))) return "current";
    const isWhole = (event: string) =>
      this.isCurrent(json, event) || (this.optionalEvents.includes(event) && this.ours(json, event).length === 0);
    if (events.every(isWhole)) return "partial";
    return events.some((event) => this.ours(json, event).length > 0) ? "altered" : "missing";
  }

  /** Some entries are as 0.2.0 wrote them. */
  get isOutdated(): boolean {
    const json = this.read();
    return Object.entries(this.events).some(([event, entry]) =>
      listAt(json, ["hooks", event]).some((each) => isReleasedForm(each, entry)),
    );
  }

  get missingEvents(): string[] {
    const json = this.read();
    return Object.keys(this.events).filter((event) => !this.isCurrent(json, event));
  }

  /** Returns the step that writes, so that nothing changes until every file is known to be readable. */
  planInstall(): (() => void) | undefined {
    const json = this.read();
    const before = json.text;
    const receipt = this.state === "missing" ? this.receiptOf(json) : undefined;
    for (const [key, value] of Object.entries(this.base)) if (json.get([key]) === undefined) json.add([], key, value);
    json.expect(["hooks"], "object");
    if (json.get(["hooks"]) === undefined) json.add([], "hooks", {});
    for (const [event, entry] of Object.entries(this.events)) {
      const path = ["hooks", event];
      json.expect(path, "array");
      if (listAt(json, path).some((each) => isDeepStrictEqual(each, entry))) continue;
      this.removeOurs(json, event);
      if (json.get(path) === undefined) json.add(["hooks"], event, [entry]);
      else json.add(path, undefined, entry);
    }
    if (json.text === before) return undefined;
    return () => {
      if (receipt) writeAtomically(this.receipt, JSON.stringify(receipt), 0o600);
      this.folders.write(this.file, json.text);
    };
  }

  /** False if our hook wasn't there. */
  uninstall(): boolean {
    const json = this.read();
    const events = Object.keys(fieldsOf(json.get(["hooks"]))).filter((event) => this.ours(json, event).length > 0);
    if (events.length === 0) return false;
    const {
      empty = [],
      added = [],
      blank,
    }: Receipt = attempt(() => JSON.parse(readFileSync(this.receipt, "utf8"))) ?? {};
    for (const event of events) this.removeOurs(json, event);
    for (const path of [...events.map((event) => ["hooks", event]), ["hooks"]]) {
      if (this.isEmpty(json, path) && !empty.includes(path.join("."))) json.remove(path);
    }
    for (const key of added) if (json.get([key]) !== undefined) json.remove([key]);
    if (json.text !== this.newFile) writeAtomically(this.file, json.text);
    else if (empty.includes("")) writeAtomically(this.file, blank ?? json.text);
    else this.folders.remove(this.file);
    rmSync(this.receipt, { force: true });
    return true;
  }

  private receiptOf(json: JsonText): Receipt {
    if (!existsSync(this.file)) return {};
    const text = readFileSync(this.file, "utf8");
    const paths = [["hooks"], ...Object.keys(this.events).map((event) => ["hooks", event])];
    const empty = paths.filter((path) => json.get(path) !== undefined && this.isEmpty(json, path));
    return {
      empty: ["", ...empty.map((path) => path.join("."))],
      added: Object.keys(this.base).filter((key) => json.get([key]) === undefined),
      blank: text.trim() === "" ? text : undefined,
    };
  }

  private read(): JsonText {
    const text = readIfThere(this.file);
    return new JsonText(text.trim() === "" ? this.newFile : text, this.file);
  }

  private isCurrent(json: JsonText, event: string): boolean {
    const entry = this.events[event];
    return listAt(json, ["hooks", event]).some(
      (each) => isDeepStrictEqual(gistOf(each), gistOf(entry)) || isReleasedForm(each, entry),
    );
  }

  private isEmpty(json: JsonText, path: JsonPath): boolean {
    return Object.keys(json.get(path) ?? {}).length === 0;
  }

  /** The paths of our entries under an event: a whole group, or our handler in a group that has others. */
  private ours(json: JsonText, event: string): JsonPath[] {
    return listAt(json, ["hooks", event]).flatMap((group, index): JsonPath[] => {
      const handlers = [fieldsOf(group).hooks ?? group].flat();
      if (handlers.length > 0 && handlers.every(isOurs)) return [["hooks", event, index]];
      return handlers.flatMap((handler, at) => (isOurs(handler) ? [["hooks", event, index, "hooks", at]] : []));
    });
  }

  private removeOurs(json: JsonText, event: string): void {
    for (const path of this.ours(json, event).reverse()) json.remove(path);
  }
}
