import type { Row } from "../row.ts";

export async function remembering(): Promise<Row[]> {
  return [];
}
