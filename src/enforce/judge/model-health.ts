import { Unreadable } from "../../core/evidence/history.ts";
import { digestOf } from "../../project/history.ts";
import type { Workspace } from "../../project/project.ts";

const FAILURES_TO_PAUSE = 3;
/** How long the model is left alone after that many failures in a row, and after each further one. */
const PAUSE_MINUTES = [1, 2, 4, 8, 15];

/** Keeps calls from waiting for a model that has just failed repeatedly. */
export class ModelHealth {
  private readonly workspace: Workspace;
  private readonly model: string;

  constructor(workspace: Workspace, model: string) {
    this.workspace = workspace;
    this.model = model;
  }

  async requireReady(): Promise<void> {
    const { journal, runtime } = this.workspace;
    const limit = FAILURES_TO_PAUSE + PAUSE_MINUTES.length - 1;
    const calls = await this.workspace.tolerate(
      journal.events({ kind: "model", modelDigest: await this.id(), limit, asStored: true }),
    );
    const [last] = calls ?? [];
    if (!calls || !last) return;
    const success = calls.findIndex(({ data }) => data.failure === undefined);
    const minutes = PAUSE_MINUTES[(success < 0 ? calls.length : success) - FAILURES_TO_PAUSE];
    if (minutes !== undefined && Math.abs(runtime.now() - last.time) < minutes * 60_000)
      throw new Unreadable(`${last.data.failure}. It keeps failing, so it isn't asked for ${minutes} min`);
  }

  async note(failure: string | undefined): Promise<void> {
    const { workspace } = this;
    await workspace.tolerate(
      workspace.journal.append({ kind: "model", modelDigest: await this.id(), data: { failure } }),
    );
  }

  private id(): Promise<string> {
    return digestOf(this.model);
  }
}
