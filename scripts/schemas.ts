import * as z from "zod";
import { configSchema } from "../src/formats/config.ts";
import { frontMatter } from "../src/formats/constraint-schema.ts";
import { historySchema } from "../src/formats/history-schema.ts";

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
