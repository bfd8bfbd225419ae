import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { WORKERS_FOLDER } from "../../../core/rule/config.ts";
import type { Problem } from "../../../core/rule/constraint.ts";
import type { Project } from "../../../project/project.ts";
import { FileCache, problemsOf } from "../../../rules/load/file-cache.ts";
import type { WorkerFields } from "./format.ts";
import type { WorkerText } from "./worker.ts";

const ENDING = /\.ya?ml$/i;
/** Notes and editors' leftovers. */
const NOT_A_WORKER = /^(\.|#|readme(\.|$)|thumbs\.db$|desktop\.ini$)|(~|\.(swp|tmp|bak|orig|rej))$/i;

export const nameOf = (file: string) => basename(file).replace(ENDING, "").normalize();

/** A project's workers: a file for each, named after it. */
export class Roster {
  readonly folder: string;
  /** Set if the checkout has no folder of workers, so that `folder` is a copy of this revision's. */
  readonly revision?: string;
  private readonly stateFolder: string;

  constructor(project: Project) {
    const { directory, committedWorkers } = project.rules.own;
    this.folder = committedWorkers?.folder ?? join(directory, WORKERS_FOLDER);
    this.revision = committedWorkers?.revision;
    this.stateFolder = project.runtime.stateFolder;
  }

  get files(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => !NOT_A_WORKER.test(name)).map((name) => join(this.folder, name));
  }

  /** Letter case is ignored, as some file systems ignore it. */
  fileOf(name: string): string | undefined {
    const wanted = name.normalize().toLowerCase();
    return this.files.find((file) => ENDING.test(file) && nameOf(file).toLowerCase() === wanted);
  }

  /** A broken file gives its last good version, if it had one. */
  async read(file: string): Promise<{ worker?: WorkerText; problems: Problem[] }> {
    if (!ENDING.test(file))
      return {
        problems: [{ file, message: "this file isn't loaded as a worker, because its name doesn't end in .yaml." }],
      };
    const [loaded] = await new FileCache<WorkerFields>(this.stateFolder, file).load([file], async (text) =>
      (await import("./format.ts")).parseWorker(text, file),
    );
    return {
      worker: loaded?.value && { name: nameOf(file), ...loaded.value },
      problems: loaded ? problemsOf(loaded, "The worker's instructions reach no agent.") : [],
    };
  }
}
