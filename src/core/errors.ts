/** A mistake in what the person typed or wrote, as opposed to a bug. Its message says what to do. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
