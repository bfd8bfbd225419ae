import type { Command } from "commander";
import type { Engine } from "../../api/engine.ts";
import { InputError } from "../../core/errors.ts";
import { HARNESS_SCOPES, type HarnessScope, TIERS } from "../../core/rule/harness.ts";
import type { Added, NewConstraint } from "../../features/audit/harness/add.ts";
import { type Common, oneOf, print } from "./command.ts";
import { scopeList } from "./commands/audit.ts";
import { canPrompt } from "./terminal.ts";

export type HarnessOptions = Common & Partial<NewConstraint> & { harness?: boolean; scope?: HarnessScope[] };

export function withHarnessOptions(command: Command): Command {
  return command
    .optionsGroup("For HARNESS.md:")
    .option("--harness", "write it to HARNESS.md, which is made if need be")
    .option("--name <text>", "its heading")
    .option("--rule <text>", "what must be true")
    .option(
      "--enforcement <tier>",
      `${TIERS.join(", ")} (default: deterministic with --tool, else unverified)`,
      oneOf(TIERS),
    )
    .option("--tool <command>", "the command that checks it")
    .option("--scope <scope>", `${HARNESS_SCOPES.join(", ")} (default: pr)`, scopeList);
}

export function nextStep({ id, tier }: Pick<Added, "id" | "tier">): string {
  if (tier === "unverified") return `Nothing checks it yet. When something can: constraints promote ${id}`;
  return tier === "agent" ? "To let it ask a model: constraints trust" : "To run it: constraints audit";
}

async function completed(options: HarnessOptions, words: string | undefined): Promise<NewConstraint> {
  const given = { ...options, name: options.name ?? words, scopes: options.scope };
  if (!(given.name && given.rule) && canPrompt(options))
    return (await import("./harness-prompts.ts")).askForConstraint(given);
  const { name = given.rule, rule = words ?? given.name } = given;
  if (!name || !rule)
    throw new InputError('Say what to add: constraints add --harness --name "NAME" --rule "WHAT MUST BE TRUE"');
  return { ...given, name, rule };
}

export async function addToHarness(engine: Engine, words: string, options: HarnessOptions): Promise<void> {
  const added = await engine.addToHarness(await completed(options, words || undefined));
  const { id, tier, scopes, file } = added;
  print(options, added, () => [`[ADDED] ${id} to ${file}: ${tier}, ${scopes.join(" + ")}`, nextStep(added)]);
}
