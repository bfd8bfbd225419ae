import { type Constraint, inForce } from "../core/constraint.ts";
import { digestOf } from "./journal.ts";
import type { Workspace } from "./workspace.ts";

/** Something that a rule would run, or send to a model. */
export interface Power {
  constraint_id: string;
  kind: "passes" | "judge";
  text: string;
}

export function powersOf({ id, require }: Constraint): Power[] {
  const commands = (require?.passes ?? []).map((text): Power => ({ constraint_id: id, kind: "passes", text }));
  return require?.judge === undefined
    ? commands
    : [...commands, { constraint_id: id, kind: "judge", text: require.judge }];
}

const needsTrust = (origin: Constraint["origin"]) => origin !== "personal" && origin !== "pack";

const keyOf = ({ kind, text }: Pick<Power, "kind" | "text">) => digestOf(`${kind}\n${text}`);

/** Trust is bound to the text, and is shared by a repository's worktrees. The person's own rules need none. */
export async function isTrusted(
  workspace: Workspace,
  { origin, file }: Constraint,
  power: Pick<Power, "kind" | "text">,
): Promise<boolean> {
  if (!needsTrust(origin)) return true;
  // Another repository's rule, met by an action that reaches into it, isn't covered by trust in this one.
  if (origin === "project" && !workspace.own.constraints.some((each) => each.file === file)) return false;
  return (
    workspace.trustsAll ||
    (await workspace.journal.last({ kind: "trust", rule: await keyOf(power) }))?.data.trusted === true
  );
}

/** What the project's rules in force would run, each with whether it is trusted. A draft is never among them. */
export async function projectPowers(workspace: Workspace): Promise<(Power & { trusted: boolean })[]> {
  const rules = workspace.constraints.filter((each) => needsTrust(each.origin) && inForce(each));
  return Promise.all(
    rules.flatMap((rule) =>
      powersOf(rule).map(async (power) => ({ ...power, trusted: await isTrusted(workspace, rule, power) })),
    ),
  );
}

/** Taking trust back covers every text that ever had it, since another branch may still hold one. */
export async function setTrust(workspace: Workspace, powers: Power[], trusted: boolean): Promise<void> {
  const { journal, person } = workspace;
  const keys = trusted ? await Promise.all(powers.map(keyOf)) : (await journal.tally({ kind: "trust" })).keys();
  for (const rule of keys) await journal.append({ kind: "trust", rule, data: { trusted, by: person } });
}
