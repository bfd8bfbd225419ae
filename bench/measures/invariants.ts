import type { Row } from "../row.ts";

export async function invariants(): Promise<Row[]> {
  return [];
}
