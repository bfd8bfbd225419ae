import type { Row } from "../row.ts";

export async function drafting(): Promise<Row[]> {
  return [];
}
