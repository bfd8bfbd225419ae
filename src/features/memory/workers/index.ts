import { STATES } from "../../../core/rule/constraint.ts";
import { UseCases } from "../../../project/use-cases.ts";
import type { WorkerFiles } from "./editing.ts";
import type { NewWorker, Worker, WorkerChanges, WorkerList, WorkerRules } from "./types.ts";
import { personaOf } from "./worker.ts";

export type * from "./types.ts";

/**
 * Workers: named roles, whose constraints an agent gets at the start of each task.
 *
 * @example
 * await engine.workers.create({ name: "reviewer", constraints: "Never run git push." });
 * const systemPrompt = await engine.workers.prompt("reviewer");
 */
export class Workers extends UseCases {
  async list(): Promise<WorkerList> {
    return (await this.files()).list();
  }

  async get(name: string): Promise<Worker> {
    return (await this.files()).get(name);
  }

  /** The worker's system prompt, in OpenBee's layout. */
  async prompt(name: string): Promise<string> {
    return personaOf(await this.get(name));
  }

  async create(worker: NewWorker): Promise<Worker & WorkerRules> {
    return this.withRules(await (await this.files()).create(worker));
  }

  async update(name: string, changes: WorkerChanges): Promise<Worker & WorkerRules> {
    return this.withRules(await (await this.files()).update(name, changes));
  }

  async delete(name: string): Promise<Pick<WorkerRules, "outdated">> {
    await (await this.files()).delete(name);
    return { outdated: await this.orphanedRules() };
  }

  /** The ids of rules whose worker is gone. They hold until a person retires them. */
  async orphanedRules(): Promise<string[]> {
    return (await this.rules()).outdated;
  }

  /** Drafts its rules again, as after its file was edited. */
  async draft(name: string): Promise<Worker & WorkerRules> {
    return this.withRules(await this.get(name));
  }

  private async withRules(worker: Worker): Promise<Worker & WorkerRules> {
    return { ...worker, ...(await this.rules(worker)) };
  }

  private async rules(worker?: Worker): Promise<WorkerRules> {
    return (await import("./rules.ts")).rulesOf(await this.open(STATES), worker);
  }

  private async files(): Promise<WorkerFiles> {
    return new (await import("./editing.ts")).WorkerFiles(await this.open([]));
  }
}
