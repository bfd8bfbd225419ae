import { stringify } from "yaml";
import * as z from "zod";
import { filled, mapping } from "../../files/schema.ts";
import { type Parsed, Yaml } from "../../files/yaml.ts";
import type { Memberships } from "./membership.ts";

const destination = {
  url: filled,
  since: filled.refine((text) => !Number.isNaN(Date.parse(text)), "isn't a date"),
  proxy: mapping({ http: filled.optional(), https: filled.optional(), except: filled.optional() }).optional(),
};

const schema = z.record(
  z.string(),
  mapping({
    name: filled,
    hub: mapping({ ...destination, token: filled }).optional(),
    export: mapping({ ...destination, headers: z.record(z.string(), filled).optional() }).optional(),
    certificates: filled.optional(),
  }),
);

export function parseMemberships(text: string, file: string): Parsed<Memberships> {
  return new Yaml(text, file).read(schema);
}

export function formatMemberships(memberships: Memberships): string {
  return `# Written by \`constraints team\`. It holds tokens: keep it private.\n${stringify(memberships, { lineWidth: 0 })}`;
}
