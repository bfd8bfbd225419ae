import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { nameFor, writeAtomically } from "../formats/files.ts";
import { type JsonPath, JsonText } from "../formats/json-edit.ts";
import { CLIENT } from "../hosts/hook-command.ts";
import type { HookSettings } from "../hosts/host.ts";
import { fieldsOf } from "../hosts/payload.ts";

const NEW_FILE = "{}\n";

const isOurs = (handler: unknown) => String(fieldsOf(handler).command).includes(CLIENT);
const listAt = (json: JsonText, path: JsonPath) => [json.get(path) ?? []].flat();

/** Our hook's entries in one host's settings file, which belongs to the person. */
export class HostSettings {
  readonly file: string;
  private readonly events: HookSettings["events"];
  /** Lists the containers that were there but empty, which `uninstall` couldn't otherwise tell from those that we made. */
  private readonly receipt: string;

  constructor(root: string, { file, events }: HookSettings, stateFolder: string) {
    this.file = join(root, file);
    this.events = events;
    this.receipt = join(stateFolder, "installs", nameFor(this.file));
  }

  get installed(): boolean {
    const json = this.read();
    return Object.keys(this.events).every((event) => this.ours(json, event).length > 0);
  }

  /** Returns the step that writes, so that nothing changes until every file is known to be readable. */
  planInstall(): (() => void) | undefined {
    const json = this.read();
    const before = json.text;
    const paths: JsonPath[] = [[], ["hooks"], ...Object.keys(this.events).map((event) => ["hooks", event])];
    const empty = existsSync(this.file)
      ? paths.filter((path) => json.get(path) !== undefined && this.isEmpty(json, path))
      : [];
    json.expect(["hooks"], "object");
    if (json.get(["hooks"]) === undefined) json.add([], "hooks", {});
    for (const [event, entry] of Object.entries(this.events)) {
      const path = ["hooks", event];
      json.expect(path, "array");
      if (listAt(json, path).some((each) => JSON.stringify(each) === JSON.stringify(entry))) continue;
      this.removeOurs(json, event);
      if (json.get(path) === undefined) json.add(["hooks"], event, [entry]);
      else json.add(path, undefined, entry);
    }
    if (json.text === before) return undefined;
    return () => {
      if (empty.length > 0) writeAtomically(this.receipt, JSON.stringify(empty.map((path) => path.join("."))), 0o600);
      writeAtomically(this.file, json.text);
    };
  }

  /** False if our hook wasn't there. */
  uninstall(): boolean {
    const json = this.read();
    const events = Object.keys(fieldsOf(json.get(["hooks"]))).filter((event) => this.ours(json, event).length > 0);
    if (events.length === 0) return false;
    const kept: string[] = existsSync(this.receipt) ? JSON.parse(readFileSync(this.receipt, "utf8")) : [];
    for (const event of events) this.removeOurs(json, event);
    for (const path of [...events.map((event) => ["hooks", event]), ["hooks"]]) {
      if (this.isEmpty(json, path) && !kept.includes(path.join("."))) json.remove(path);
    }
    if (json.text !== NEW_FILE || kept.includes("")) writeAtomically(this.file, json.text);
    else {
      rmSync(this.file);
      if (readdirSync(dirname(this.file)).length === 0) rmdirSync(dirname(this.file));
    }
    rmSync(this.receipt, { force: true });
    return true;
  }

  private read(): JsonText {
    const text = existsSync(this.file) ? readFileSync(this.file, "utf8") : "";
    return new JsonText(text.trim() === "" ? NEW_FILE : text, this.file);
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
