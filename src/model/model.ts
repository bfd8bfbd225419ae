export interface Prompt {
  instructions: string;
  /** JSON, in which all that came from elsewhere is inside strings. */
  data: string;
  /** A long task, for the person's usual model and its usual effort. Otherwise a quick one is used. */
  thorough?: boolean;
}

export interface Model {
  /** As the person knows it. */
  label: string;
  /** The model's reply. It rejects with the provider's own words, and with TimedOut at the limit. */
  complete(prompt: Prompt, milliseconds: number): Promise<string>;
}

/** Its message says, in plain words, why there is no answer. */
export class ModelError extends Error {}

export class TimedOut extends Error {}
