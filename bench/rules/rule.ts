import { stringify } from "yaml";

type Condition = Record<string, string | string[] | object>;
type Example = string | Record<string, unknown>;

export interface Rule {
  statement: string;
  severity?: "critical" | "minor";
  response?: "ask";
  when: Condition;
  unless?: Condition;
  examples?: { stop: Example[]; pass: Example[] };
}

export function formatRule({ statement, ...fields }: Rule): string {
  return `---\n${stringify(fields)}---\n# ${statement}\n\nCONTRIBUTING.md says what to do instead.\n`;
}
