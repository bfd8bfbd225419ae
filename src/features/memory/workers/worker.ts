/** In characters. A host cuts a hook's context at about 10,000, and the rules must fit in it too. */
export const WORKER_LIMITS = { description: 500, constraints: 6_000 };

/** A named role, with the constraints that an agent gets when it takes that role. */
export interface WorkerText {
  name: string;
  description: string;
  constraints: string;
}

/** The worker's system prompt, in OpenBee's layout. */
export function personaOf({ name, description, constraints }: WorkerText): string {
  return [
    "You are a Worker in an AI team.\n",
    `Name: ${name}\n`,
    description && `Description: ${description.replace(/[\n\r\v\f\x85\u2028\u2029]+/g, " ")}\n`,
    constraints && `\n## Work Constraints\n${constraints}\n`,
  ].join("");
}
