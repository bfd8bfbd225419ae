import type { Row } from "../row.ts";

export async function dashboard(): Promise<Row[]> {
  return [];
}
