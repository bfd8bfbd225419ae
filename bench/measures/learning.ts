import type { Row } from "../row.ts";

export async function learning(): Promise<Row[]> {
  return [];
}
