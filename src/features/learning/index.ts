import { type Problem, STATES } from "../../core/rule/constraint.ts";
import { UseCases } from "../../project/use-cases.ts";
import type {
  Generated,
  GenerateOptions,
  Learned,
  LearnOptions,
  Observation,
  Revised,
  Voted,
  VoteOptions,
} from "./types.ts";

export type * from "./types.ts";

/**
 * Turns mistakes into observations, and observations into drafts. An observation is named by its id, or by words that fit just one.
 *
 * @example
 * const { observations } = await engine.learning.learn();
 * const { draft } = await engine.learning.confirm(observations[0].id, { all: true });
 */
export class Learning extends UseCases {
  async learn(options: LearnOptions = {}): Promise<Learned> {
    return (await import("./past.ts")).learn(await this.open(STATES), options);
  }

  /** The most frequent first. With `query`, those that have each of its words. */
  async list(query?: string): Promise<{ observations: Observation[]; problems: Problem[] }> {
    const log = await (await import("./observation-log.ts")).ObservationLog.open(await this.open(STATES));
    const groups = query === undefined ? log.groups : log.search(query);
    return { observations: (await import("./observations.ts")).ranked(log, groups), problems: log.problems };
  }

  /** Adds an occurrence, to the matching observation if there is one. `source` defaults to the person, or to the agent's session. */
  async record(text: string, source?: string): Promise<Revised> {
    return (await import("./observations.ts")).record(await this.open(STATES), text, source);
  }

  /** Records a person's vote, so an agent must not call it on its own. */
  async confirm(observation: string, options: VoteOptions = {}): Promise<Voted> {
    return (await import("./observations.ts")).vote(await this.open(STATES), observation, "confirmed", options);
  }

  /** Records a person's vote, so an agent must not call it on its own. */
  async dismiss(observation: string, options: VoteOptions = {}): Promise<Voted> {
    return (await import("./observations.ts")).vote(await this.open(STATES), observation, "dismissed", options);
  }

  /** Stops asking the person about a mistake, however often it recurs. `false` takes that back. */
  async mute(observation: string, muted = true): Promise<Revised> {
    return (await import("./observations.ts")).mute(await this.open(STATES), observation, muted);
  }

  async merge(into: string, others: string[]): Promise<Revised> {
    return (await import("./observations.ts")).merge(await this.open(STATES), into, others);
  }

  async generate(observation: string, options: GenerateOptions = {}): Promise<Generated> {
    return (await import("./generate.ts")).generate(await this.open(STATES), observation, options);
  }
}
