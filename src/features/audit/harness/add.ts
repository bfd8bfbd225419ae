import { basename, join } from "node:path";
import { InputError } from "../../../core/errors.ts";
import type { Tier } from "../../../core/rule/harness.ts";
import { type HarnessScope, slugOf } from "../../../core/rule/harness.ts";
import type { Project } from "../../../project/project.ts";
import { setTrust } from "../../../project/trust.ts";
import { findHarness } from "../../../rules/harness/load.ts";
import { oneLine } from "../../../rules/harness/outline.ts";
import { parseHarness } from "../../../rules/harness/read.ts";
import { toolOf, toolText } from "../../../rules/harness/tool.ts";
import { addConstraint, emptyHarness } from "../../../rules/harness/write.ts";
import { editHarness } from "./file.ts";

export interface NewConstraint {
  name: string;
  rule: string;
  /** Defaults to deterministic with a tool, and to unverified without. */
  enforcement?: Tier;
  tool?: string;
  /** Defaults to `pr`. */
  scopes?: HarnessScope[];
}

export interface Added {
  id: string;
  tier: Tier;
  scopes: HarnessScope[];
  file: string;
}

/** The Tool field of a tier that runs no command, in the original's words. */
export const STAND_INS = { unverified: "none yet", agent: "harness-enforcer" };

/** The Tool field for a command that a person typed, and the commands that it will be read as. */
export function toolField(typed: string): { field: string; commands: string[] } {
  const text = typed.trim();
  if (/[\r\n]/.test(text)) throw new InputError("A tool is one line. Put a longer one in a script, and name that.");
  const quoted = toolText(text);
  const bare = toolOf(text.replaceAll("`", "'"));
  const field = text[0] === "`" ? text : bare.kind === "commands" ? quoted : "";
  const tool = toolOf(field);
  if (tool.kind === "commands") return { field, commands: tool.commands };
  throw new InputError(
    `"${text}" doesn't read as a command, such as "npm run lint". If it is one, put it in backticks.`,
  );
}

/** A person who types a command has reviewed it. */
export function trustTyped(project: Project, id: string, commands: string[]): Promise<void> {
  return setTrust(
    project,
    commands.map((text) => ({ constraint_id: id, kind: "passes", text })),
    true,
  );
}

export async function addToHarness(project: Project, wanted: NewConstraint): Promise<Added> {
  const { rulesRoot } = project;
  const [name, rule] = [oneLine(wanted.name), oneLine(wanted.rule)];
  const { enforcement: tier = wanted.tool ? "deterministic" : "unverified", scopes = ["pr"] } = wanted;
  if (!name || !rule) throw new InputError("A rule needs a name and a text.");
  if (tier === "deterministic" && !wanted.tool) throw new InputError('A deterministic rule needs --tool "COMMAND".');
  const tool =
    tier === "deterministic"
      ? toolField(wanted.tool ?? "")
      : { field: oneLine(wanted.tool ?? "") || STAND_INS[tier], commands: [] };
  const id = slugOf(name);
  const path = findHarness(rulesRoot) ?? join(rulesRoot, "HARNESS.md");
  const taken = new InputError(`There is already a rule ${id}. Choose another name, or see: constraints show ${id}`);
  if (project.rules.known.some((each) => each.id === id)) throw taken;
  const file = await editHarness(project, path, { id, what: `added to HARNESS.md as ${tier}` }, (text) => {
    const before = parseHarness(text, path).value;
    if (before.some((each) => each.id === id)) throw taken;
    const fields = { Rule: rule, Enforcement: tier, Tool: tool.field, Scope: scopes.join(" + ") };
    const next = addConstraint(text.trim() ? text : emptyHarness(basename(rulesRoot)), name, fields);
    const after = parseHarness(next, path).value;
    const added = after.find((each) => each.id === id);
    if (after.length !== before.length + 1 || JSON.stringify(added?.declared?.fields) !== JSON.stringify(fields))
      throw new InputError("Markdown would hide part of that text. Put any <!-- or --> in backticks.");
    return next;
  });
  await trustTyped(project, id, tool.commands);
  return { id, tier, scopes, file };
}
