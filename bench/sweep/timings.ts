/** Each interface's median time in one project, in milliseconds. */
export type Timings = Record<string, number>;

export const RULE = "CON-20260210-007";
export const DRAFT = "---\nwhen: { run: make wipe }\nexamples: { stop: make wipe, pass: make }\n---\n# Keep the data\n";

export const medians = (timings: Record<string, { median: number }>, name: (key: string) => string): Timings =>
  Object.fromEntries(Object.entries(timings).map(([key, { median }]) => [name(key), median]));
