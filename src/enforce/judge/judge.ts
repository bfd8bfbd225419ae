import { messageOf } from "../../core/errors.ts";
import { RETENTION } from "../../core/events/events.ts";
import { Unreadable } from "../../core/evidence/history.ts";
import type { CheckAnswer } from "../../core/match/context.ts";
import { OutOfTime } from "../../core/out-of-time.ts";
import type { ModelConfig } from "../../core/rule/config.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { DAY } from "../../core/time.ts";
import { digestOf } from "../../project/history.ts";
import { modelConfigOf, modelOf } from "../../project/own-model.ts";
import type { Project } from "../../project/project.ts";
import { ModelHealth } from "./model-health.ts";
import { cutOf, type Judgement, type JudgeRequest, questionOf } from "./question.ts";

/** Each question may be a whole agent client's process. */
const MOST_AT_ONCE = 4;
/** With less time than this, a timeout would be wrongly blamed on the model. */
const LEAST_MS = 1_000;

export interface JudgeOptions {
  version?: string;
  host?: string;
  /** Milliseconds that a question may take, if it is asked now. */
  timeLeft(): number;
}

/** Gives a model's judgement: a stored one if there is one, else a new one. */
export class Judge {
  private readonly project: Project;
  private readonly lanes: Promise<unknown>[] = [];

  constructor(project: Project) {
    this.project = project;
  }

  async opinion(request: JudgeRequest, options: JudgeOptions): Promise<CheckAnswer> {
    const { project } = this;
    const config = modelConfigOf(project);
    // The daemon can't see the caller's PATH, so the default model is identified by the caller's host.
    const model = JSON.stringify([config, (config.provider ?? "agent") === "agent" && options.host]);
    const key = await digestOf(JSON.stringify([model, options.version, request]));
    const kept = await project.history.tolerate(project.history.keyed("judgement", key));
    // Pruning spares the newest event, however old it is.
    const stored = kept && project.runtime.now() - kept.time < (RETENTION.judgement ?? 0) * DAY ? kept : undefined;
    const health = new ModelHealth(project, model);
    const data = stored?.data ?? (await this.inTurn(() => this.consult(request, config, health, options)));
    if (!stored) await project.history.tolerate(project.history.append({ kind: "judgement", key, data }));
    return { ok: data.keeps, detail: `"${data.reason || "no reason given"}"`, cut: cutOf(request) };
  }

  private inTurn(work: () => Promise<Judgement>): Promise<Judgement> {
    const earlier = this.lanes.length < MOST_AT_ONCE ? undefined : this.lanes.shift();
    const result = Promise.resolve(earlier).then(work, work);
    this.lanes.push(result);
    return result;
  }

  private async consult(
    request: JudgeRequest,
    config: ModelConfig,
    health: ModelHealth,
    options: JudgeOptions,
  ): Promise<Judgement> {
    await health.requireReady();
    // The client and the key are in the caller's environment, which the daemon lacks.
    if (this.project.runtime.shared) throw new OutOfTime();
    const { ask } = await import("../../model/index.ts");
    const model = await modelOf(this.project, config, options.host);
    const time = options.timeLeft();
    if (time < LEAST_MS) throw new Unreadable("other checks left no time to ask the model");
    try {
      const judgement = await ask(model, questionOf(request), Math.min(time, (config.timeout_seconds ?? time) * 1000));
      await health.note(undefined);
      return judgement;
    } catch (error) {
      const failure = excerpt(messageOf(error), 300);
      await health.note(failure);
      throw new Unreadable(failure);
    }
  }
}
