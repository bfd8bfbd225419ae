import { personaOf, type WorkerText } from "../../core/worker.ts";
import { Area } from "../area.ts";
import type { WorkerFiles } from "./editing.ts";

export interface Worker extends WorkerText {
  file: string;
  /** Unix milliseconds. */
  updated_at: number;
}

export type NewWorker = Pick<WorkerText, "name"> & Partial<WorkerText>;

/** Only what is given changes. */
export interface WorkerChanges {
  description?: string;
  /** Replaces the whole text. */
  constraints?: string;
  /** Is appended, on a line of its own. */
  add?: string;
}

export interface WorkerList {
  workers: Worker[];
  /** Files that can't be read. */
  problems: string[];
}

/**
 * Workers: named roles, whose constraints an agent gets at the start of each task.
 *
 * @example
 * await engine.workers.create({ name: "reviewer", constraints: "Never run git push." });
 * const systemPrompt = await engine.workers.prompt("reviewer");
 */
export class Workers extends Area {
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

  async create(worker: NewWorker): Promise<Worker> {
    return (await this.files()).create(worker);
  }

  async update(name: string, changes: WorkerChanges): Promise<Worker> {
    return (await this.files()).update(name, changes);
  }

  async delete(name: string): Promise<void> {
    await (await this.files()).delete(name);
  }

  private async files(): Promise<WorkerFiles> {
    return new (await import("./editing.ts")).WorkerFiles(await this.open([]));
  }
}
