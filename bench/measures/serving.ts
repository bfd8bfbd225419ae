import type { Row } from "../row.ts";

export async function serving(): Promise<Row[]> {
  return [];
}
