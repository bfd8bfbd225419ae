export const DAY = 86_400_000;

/** As YYYY-MM-DD, in UTC. */
export function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
