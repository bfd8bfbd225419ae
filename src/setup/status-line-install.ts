import { appendFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { displayPath, within } from "../core/paths.ts";
import { attempt } from "../facts/disk.ts";
import { runGit } from "../facts/git/git.ts";
import { JsonText } from "../files/json-edit.ts";
import { readSettings } from "../files/settings.ts";
import { readIfThere, writeAtomically } from "../files/text.ts";
import { settingsLayers } from "../hosts/claude/setup.ts";
import { isOurStatusLine, type Kept, keptIn, statusLineCommand } from "../hosts/claude/status-line.ts";
import { fieldsOf, optional } from "../hosts/payload.ts";
import type { Project } from "../project/project.ts";
import { Folders } from "./folders.ts";

export interface StatusLineChange {
  file: string;
  changed: boolean;
  /** The person's own status line is shown above ours, or was put back. */
  kept: boolean;
  /** A file whose status line Claude Code shows here instead. */
  hidden_by?: string;
}

const KEY = "statusLine";
const NEW_FILE = "{}\n";

const lineIn = (file: string) => fieldsOf(attempt(() => readSettings(file))?.[KEY]);

/** Claude Code's one `statusLine` setting: the person's own for this project or, with `user`, for all. */
export class StatusLineSetting {
  private readonly project: Project;
  private readonly file: string;
  /** The files that take precedence over this one, and those that yield to it. */
  private readonly above: string[];
  private readonly below: string[];
  private readonly folders: Folders;
  /** Says that we made the file. */
  private readonly receipt: string;

  constructor(project: Project, user = false) {
    const { environment, runtime } = project;
    const { home } = environment;
    const [local, shared, users] = settingsLayers({
      scope: "project",
      root: project.root,
      home,
      variables: runtime.variables,
    });
    this.project = project;
    this.file = user ? users : local;
    this.above = user ? [local, shared] : [];
    this.below = user ? [] : [shared, users];
    this.folders = new Folders(runtime.stateFolder, [project.root, home]);
    this.receipt = this.folders.receiptFor(`${this.file}#${KEY}`);
  }

  async install(): Promise<StatusLineChange> {
    const json = this.read();
    const before = json.text;
    json.expect([KEY], "object");
    const current = optional(fieldsOf(json.get([KEY])), "command");
    const inherited = this.below.map(lineIn).find((line) => optional(line, "command")) ?? {};
    const kept = keptOf(current, optional(inherited, "command"));
    const command = statusLineCommand(kept);
    if (current === undefined) {
      if (json.get([KEY]) !== undefined) json.remove([KEY]);
      json.add([], KEY, { ...inherited, type: "command", command });
    } else if (current !== command) json.set([KEY, "command"], command);
    const changed = json.text !== before;
    if (changed && !existsSync(this.file)) writeAtomically(this.receipt, "{}", 0o600);
    if (changed) this.folders.write(this.file, json.text);
    if (this.below.length > 0) await this.keepOutOfGit();
    const shown = this.above.find((file) => optional(lineIn(file), "command"));
    const hiddenBy = shown && !isOurStatusLine(String(lineIn(shown).command)) ? this.show(shown) : undefined;
    return { file: this.show(this.file), changed, kept: kept !== undefined, hidden_by: hiddenBy };
  }

  uninstall(): StatusLineChange {
    const file = this.show(this.file);
    const unchanged = { file, changed: false, kept: false };
    // A broken file that never held our status line is left alone.
    if (!isOurStatusLine(attempt(() => readIfThere(this.file)) ?? "")) return unchanged;
    const json = this.read();
    const command = optional(fieldsOf(json.get([KEY])), "command") ?? "";
    if (!isOurStatusLine(command)) return unchanged;
    const kept = keptIn(command);
    if (kept?.from === "here") json.set([KEY, "command"], kept.command);
    else json.remove([KEY]);
    if (json.text === NEW_FILE && existsSync(this.receipt)) this.folders.remove(this.file);
    else writeAtomically(this.file, json.text);
    rmSync(this.receipt, { force: true });
    return { file, changed: true, kept: kept !== undefined };
  }

  private read(): JsonText {
    const text = readIfThere(this.file);
    return new JsonText(text.trim() === "" ? NEW_FILE : text, this.file);
  }

  /** The file may now hold a copy of the person's own command, which isn't for committing. */
  private async keepOutOfGit(): Promise<void> {
    const { project } = this;
    const { environment } = project;
    if (!project.checkout) return;
    const { root, repository } = project.checkout;
    const args = ["--no-literal-pathspecs", "check-ignore", "--no-index", within(root, this.file) ?? ""];
    if (await runGit(root, args, environment.home).then(Boolean, () => false)) return;
    mkdirSync(join(repository, "info"), { recursive: true });
    appendFileSync(join(repository, "info/exclude"), "\n**/.claude/settings.local.json\n");
  }

  private show(file: string): string {
    return displayPath(file, this.project.root, this.project.environment.home);
  }
}

/** The status line that the person would see without us. One from another file is read afresh each time. */
function keptOf(current: string | undefined, inherited: string | undefined): Kept | undefined {
  const theirs = (command: string | undefined, from: Kept["from"]) =>
    command === undefined ? undefined : isOurStatusLine(command) ? keptIn(command) : { command, from };
  const own = theirs(current, "here");
  if (own?.from === "here") return own;
  const other = theirs(inherited, "elsewhere");
  return other && { ...other, from: "elsewhere" };
}
