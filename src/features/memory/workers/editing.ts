import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { suggestion } from "../../../core/nearest.ts";
import { displayPath } from "../../../core/paths.ts";
import type { Problem } from "../../../core/rule/constraint.ts";
import { readText, writeAtomically } from "../../../files/text.ts";
import { showProblem } from "../../../project/notices.ts";
import type { Project } from "../../../project/project.ts";
import { checkText } from "../checked.ts";
import { explainUnwritable } from "../unwritable.ts";
import type { WorkerFields } from "./format.ts";
import { nameOf, Roster } from "./roster.ts";
import type { NewWorker, Worker, WorkerChanges, WorkerList } from "./types.ts";
import { WORKER_LIMITS, type WorkerText } from "./worker.ts";

/** A name is also a file's name on any system, and a value of the `agent` filter. */
const NAME = /^(?!readme$)[\p{L}\p{N}]([\p{L}\p{N}\p{M} ._-]{0,62}[\p{L}\p{N}\p{M}])?$/iu;

const updatedAt = (file: string) => Math.round(statSync(file).mtimeMs);

/** The parsers are slow to load, and a cached worker is read without them. */
const format = () => import("./format.ts");

/** Reads and changes the workers' files. Changes are audited, and made one at a time. */
export class WorkerFiles {
  private readonly project: Project;
  private readonly roster: Roster;

  constructor(project: Project) {
    this.project = project;
    this.roster = new Roster(project);
  }

  async list(): Promise<WorkerList> {
    const list: WorkerList = { workers: [], problems: [] };
    for (const file of this.roster.files.sort()) {
      const { worker, problems } = await this.roster.read(file);
      if (worker) list.workers.push(this.described(worker, file));
      list.problems.push(...problems.map((problem) => showProblem(problem, this.project)));
    }
    return list;
  }

  async get(name: string): Promise<Worker> {
    const file = this.existing(name);
    const { worker, problems } = await this.roster.read(file);
    if (!worker || problems.length > 0) throw this.broken(problems);
    return this.described(worker, file);
  }

  async create({ name, description = "", constraints = "" }: NewWorker): Promise<Worker> {
    const { formatWorker } = await format();
    return this.changing(() => {
      const file = this.freeFile(name);
      return [`worker ${name} created`, this.write(file, { description, constraints }, formatWorker)];
    });
  }

  async update(name: string, { name: newName, description, constraints, add, seen }: WorkerChanges): Promise<Worker> {
    const { formatWorker, parseWorker } = await format();
    return this.changing(() => {
      const file = this.existing(name);
      if (seen !== undefined && seen !== updatedAt(file))
        throw new InputError(`The worker "${name}" has changed since you saw it, so nothing was saved.`);
      const text = readText(file);
      const { value: old, problems } = parseWorker(text, file);
      if (!old) throw this.broken(problems);
      const base = constraints ?? old.constraints;
      const fields = {
        description: description ?? old.description,
        constraints: add ? `${base}${/[^\n]$/.test(base) ? "\n" : ""}${add}` : base,
      };
      const target = newName === undefined ? file : this.freeFile(newName, file);
      const worker = this.write(file, fields, (next) => formatWorker(next, text));
      if (target === file) return [`worker ${name} updated`, worker];
      renameSync(file, target);
      return [`worker ${name} renamed to ${newName}`, this.described({ ...worker, name: nameOf(target) }, target)];
    });
  }

  delete(name: string): Promise<void> {
    return this.changing(() => {
      const file = this.existing(name);
      rmSync(file);
      return [`worker ${name} deleted`, undefined];
    });
  }

  private async changing<Result>(change: () => [what: string, Result]): Promise<Result> {
    const { revision } = this.roster;
    if (revision)
      throw new InputError(
        `The workers come from ${revision}, because this checkout has no folder of workers. Check the folder out first.`,
      );
    return this.project.history.audited(undefined, undefined, change).catch(explainUnwritable(this.project));
  }

  /** The file for a new name. `own` is the worker's present one, which may differ from it in letter case alone. */
  private freeFile(name: string, own?: string): string {
    if (!NAME.test(name))
      throw new InputError(
        "A worker's name has up to 64 letters, digits, spaces, dots, hyphens and underscores, and starts and ends with a letter or a digit.",
      );
    if ((this.roster.fileOf(name) ?? own) !== own)
      throw new InputError(`The worker "${name}" exists already. To change it, run: constraints worker update`);
    return join(this.roster.folder, `${name.normalize()}.yaml`);
  }

  private write(file: string, fields: WorkerFields, textOf: (fields: WorkerFields) => string): Worker {
    checkText("description", fields.description, WORKER_LIMITS.description);
    checkText("text of the instructions", fields.constraints, WORKER_LIMITS.constraints);
    writeAtomically(file, textOf(fields));
    return this.described({ name: nameOf(file), ...fields }, file);
  }

  private existing(name: string): string {
    const file = this.roster.fileOf(name);
    if (file) return file;
    const names = this.roster.files.map(nameOf);
    const hint = names.length > 0 ? suggestion(name, names) : "To make one, run: constraints worker create --name NAME";
    throw new InputError(`Unknown worker "${name}". ${hint}`);
  }

  private broken(problems: Problem[]): InputError {
    return new InputError(problems.map((problem) => showProblem(problem, this.project)).join("\n"));
  }

  private described(worker: WorkerText, file: string): Worker {
    const { project } = this;
    const { world } = project;
    return { ...worker, file: displayPath(file, project.root, world.home), updated_at: updatedAt(file) };
  }
}
