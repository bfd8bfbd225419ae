import { cycled } from "../setup/random.ts";
import { COMMAND_FORMS } from "./command-forms.ts";
import { FILE_FORMS } from "./file-forms.ts";
import type { Rule } from "./rule.ts";
import { topics } from "./topics.ts";

export const FORBIDDEN_COMMAND = "make deploy-production";

const FORMS = [...COMMAND_FORMS, ...FILE_FORMS];

/** The last rule forbids a command that no pack knows, to show that the project's rules are in force. */
export function projectRules(total: number): Rule[] {
  const generated = topics()
    .slice(0, total - 1)
    .map((topic, index) => cycled(FORMS, index)(topic));
  return [...generated, { statement: "Deploy only from CI", severity: "critical", when: { run: FORBIDDEN_COMMAND } }];
}
