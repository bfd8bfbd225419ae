import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Caller } from "../../core/action.ts";
import type { ReportedCommand } from "../../core/evidence/reported-command.ts";
import { attempt } from "../../facts/disk.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import { HOSTS } from "../../hosts/index.ts";
import { digestOf } from "../../project/history.ts";
import type { Project } from "../../project/project.ts";
import { callScript, environmentScript, parseReports, sessionScript, startupLine } from "./status-scripts.ts";

const KEPT_MS = 30 * 24 * 3_600_000;

const namesIn = (folder: string) => (existsSync(folder) ? (attempt(() => readdirSync(folder)) ?? []) : []);
const remove = (path: string) => attempt(() => rmSync(path, { force: true, recursive: true }));

/** Identifies a command without holding its arguments. */
export function commandDigest({ world }: Project, { cwd, argv }: Pick<ReportedCommand, "cwd" | "argv">) {
  return digestOf(JSON.stringify([world.disk.real(cwd), argv]));
}

/** The files through which one session's shell tells us the exit status of single commands. */
export class StatusReports {
  private readonly project: Project;
  private readonly hostName: string | undefined;
  private readonly folder: string;

  constructor(project: Project, { host, session = "" }: Caller) {
    this.project = project;
    this.hostName = host;
    this.folder = join(project.runtime.stateFolder, "shell", nameFor(`${host} ${session}`).replace(".json", ""));
  }

  /** Makes the session's shell read our scripts, on a host that allows it. Returns their folder. */
  install(): string | undefined {
    const { host, folder, sessionFile } = this;
    const startupFile = this.project.environment.shellPaths[host?.variables.shellStartup ?? ""];
    if (!(startupFile || host?.can.setShellVariables) || process.platform === "win32") return undefined;
    return attempt(() => {
      writeAtomically(sessionFile, sessionScript(folder), 0o600);
      const line = startupLine(sessionFile);
      if (!startupFile) writeAtomically(join(folder, ".zshenv"), environmentScript(folder, sessionFile), 0o600);
      else if (!attempt(() => readFileSync(startupFile, "utf8"))?.includes(line))
        appendFileSync(startupFile, `\n${line}`);
      attempt(() => this.removeOldSessions());
      return folder;
    });
  }

  /** Asks for the status of these programs in the call that is about to run. False if the shell can't be asked. */
  request(call: string, programs: string[]): boolean {
    if (programs.length === 0 || !existsSync(this.sessionFile)) return false;
    attempt(() => {
      const latest = this.markerOf(call, "latest");
      writeFileSync(latest, "");
      writeAtomically(this.scriptOf(call), callScript(programs, latest, this.reportsOf(call)), 0o600);
    });
    return existsSync(this.scriptOf(call));
  }

  /** Each reported command's digest, with its exit status. A failure outweighs a success. */
  async read(call: string): Promise<Map<string, number>> {
    const file = this.reportsOf(call).find((each) => attempt(() => statSync(each).isFile()));
    const statuses = new Map<string, number>();
    for (const report of parseReports((file && attempt(() => readFileSync(file, "utf8"))) || "")) {
      const digest = await commandDigest(this.project, report);
      statuses.set(digest, statuses.get(digest) || report.status);
    }
    return statuses;
  }

  /** Keeps a call's files while it runs in the background. */
  keepInBackground(call: string): void {
    if (existsSync(this.scriptOf(call))) attempt(() => writeFileSync(this.markerOf(call, "background"), ""));
  }

  /** Notes that another call begins, and returns the calls that are still in the background. */
  nextCall(): string[] {
    const names = namesIn(this.folder);
    for (const name of names) if (name.endsWith(".latest")) remove(join(this.folder, name));
    return names.flatMap((name) => /^(\w+)\.background$/.exec(name)?.[1] ?? []);
  }

  forget(call: string): void {
    const markers = [this.markerOf(call, "latest"), this.markerOf(call, "background")];
    for (const path of [this.scriptOf(call), ...markers, ...this.reportsOf(call)]) remove(path);
  }

  private get host() {
    return HOSTS.find(({ name }) => name === this.hostName);
  }

  private get sessionFile(): string {
    return join(this.folder, "session.sh");
  }

  private scriptOf(call: string): string {
    return join(this.folder, `${call}.call.sh`);
  }

  private markerOf(call: string, kind: "latest" | "background"): string {
    return join(this.folder, `${call}.${kind}`);
  }

  /** The guard keeps the agent out of the state folder, so a sandbox's own folder comes second. */
  private reportsOf(call: string): string[] {
    const { temp, shellPaths } = this.project.environment;
    const folders = [this.folder, ...(this.host?.sandboxFolders?.(temp, shellPaths) ?? [])];
    return folders.map((folder) => join(folder, `constraint-engine-${call}.status`));
  }

  private removeOldSessions(): void {
    const sessions = dirname(this.folder);
    for (const folder of namesIn(sessions).map((name) => join(sessions, name)))
      if (this.project.runtime.now() - statSync(folder).mtimeMs > KEPT_MS) remove(folder);
  }
}
