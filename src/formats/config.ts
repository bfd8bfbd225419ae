import * as z from "zod";
import { type Config, PACKS } from "../core/config.ts";
import { mapping, oneOrMore, scalar, word } from "./schema.ts";
import { type Parsed, Yaml } from "./yaml.ts";

export const configSchema = mapping({
  directory: z.string().min(1, "is empty").optional().describe("Where the constraints are, from the project's root."),
  packs: oneOrMore(word(PACKS), 0).optional().describe("The built-in packs to load. Defaults to all."),
  disable: oneOrMore(scalar, 0).optional().describe("Ids of rules to turn off."),
});

export function parseConfig(text: string, file: string): Parsed<Config> {
  return new Yaml(text, file).read(configSchema);
}
