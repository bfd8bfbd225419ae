import * as z from "zod";
import { historySchema } from "../src/features/invariants/history-schema.ts";
import { configSchema } from "../src/rules/format/config.ts";
import { frontMatter } from "../src/rules/format/constraint-schema.ts";

const SCHEMAS = {
  constraint: { schema: frontMatter, title: "The front matter of a constraint" },
  config: { schema: configSchema, title: "Constraint Engine's config" },
  history: { schema: historySchema, title: "A history that invariants are checked over" },
};

/** File name → JSON Schema, for editors. */
export function jsonSchemas(): [string, string][] {
  return Object.entries(SCHEMAS).map(([name, { schema, title }]) => [
    `${name}.schema.json`,
    `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io: "input", reused: "ref", target: "draft-7" }) }, null, 2)}\n`,
  ]);
}
