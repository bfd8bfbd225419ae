import { confirm, intro, multiselect, select } from "@clack/prompts";
import type { Tier } from "../../core/rule/harness.ts";
import { HARNESS_SCOPES, type HarnessScope } from "../../core/rule/harness.ts";
import { type NewConstraint, toolField } from "../../features/audit/harness/add.ts";
import { answer, askText, giveUp } from "./prompts.ts";

const TIER_CHOICES: { value: Tier; hint: string }[] = [
  { value: "unverified", hint: "the agent is told, and nothing checks it" },
  { value: "agent", hint: "a model reviews the change" },
  { value: "deterministic", hint: "a command must exit with 0" },
];
const SCOPE_CHOICES: { value: HarnessScope; hint: string }[] = [
  { value: "commit", hint: "warns at git commit" },
  { value: "pr", hint: "fails a pull request's audit" },
  { value: "weekly", hint: "runs in the scheduled audit" },
  { value: "manual", hint: "runs when a person asks" },
];

/** Asks for whatever the flags left out. */
export async function askForConstraint(given: Partial<NewConstraint>): Promise<NewConstraint> {
  intro("Add a rule to HARNESS.md");
  const name = given.name ?? (await askText("What is it called?", "No secrets in source"));
  const rule = given.rule ?? (await askText("What must be true?", "No API key appears in a committed file"));
  const enforcement =
    given.enforcement ??
    (given.tool ? "deterministic" : await answer(select({ message: "How is it checked?", options: TIER_CHOICES })));
  const needsTool = enforcement === "deterministic";
  const tool =
    given.tool ?? (needsTool ? await askText("Which command checks it?", "npm run lint", toolField) : undefined);
  const scopes =
    given.scopes ??
    (await answer(multiselect<HarnessScope>({ message: "When?", options: SCOPE_CHOICES, initialValues: ["pr"] })));
  if (!(await answer(confirm({ message: "Write it to HARNESS.md?" })))) giveUp();
  return { name, rule, enforcement, tool, scopes: HARNESS_SCOPES.filter((scope) => scopes.includes(scope)) };
}
