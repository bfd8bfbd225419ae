import { Unreadable } from "../../core/evidence/history.ts";
import { digestOf } from "../../project/history.ts";
import type { Project } from "../../project/project.ts";

const FAILURES_TO_PAUSE = 3;
/** How long the model is left alone after that many failures in a row, and after each further one. */
const PAUSE_MINUTES = [1, 2, 4, 8, 15];

/** Keeps calls from waiting for a model that has just failed repeatedly. */
export class ModelHealth {
  private readonly project: Project;
  private readonly model: string;

  constructor(project: Project, model: string) {
    this.project = project;
    this.model = model;
  }

  async requireReady(): Promise<void> {
    const { history, runtime } = this.project;
    const limit = FAILURES_TO_PAUSE + PAUSE_MINUTES.length - 1;
    const calls = await this.project.history.tolerate(
      history.events({ kind: "model", modelDigest: await this.id(), limit, asStored: true }),
    );
    const [last] = calls ?? [];
    if (!calls || !last) return;
    const success = calls.findIndex(({ data }) => data.failure === undefined);
    const minutes = PAUSE_MINUTES[(success < 0 ? calls.length : success) - FAILURES_TO_PAUSE];
    if (minutes !== undefined && Math.abs(runtime.now() - last.time) < minutes * 60_000)
      throw new Unreadable(`${last.data.failure}. It keeps failing, so it isn't asked for ${minutes} min`);
  }

  async note(failure: string | undefined): Promise<void> {
    const { project } = this;
    await project.history.tolerate(
      project.history.append({ kind: "model", modelDigest: await this.id(), data: { failure } }),
    );
  }

  private id(): Promise<string> {
    return digestOf(this.model);
  }
}
