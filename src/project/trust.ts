import { messageOf } from "../core/errors.ts";
import { requirementsOf, type TrustedText } from "../core/requirements/table.ts";
import { type Constraint, inForce } from "../core/rule/constraint.ts";
import { digestOf } from "./history.ts";
import { ruleSource } from "./invariant-source.ts";
import type { Workspace } from "./project.ts";

/** Something that a rule would run, or send to a model. */
export interface Power {
  constraint_id: string;
  kind: TrustedText["kind"];
  /** For invariants, all that their file holds. */
  text: string;
  file?: string;
  /** Why the file can't be read, and so can't be trusted. */
  problem?: string;
}

function invariantPower(workspace: Workspace, rule: Constraint, file: string): Power {
  const power = { constraint_id: rule.id, kind: "invariant", file } as const;
  try {
    return { ...power, text: ruleSource(workspace, rule, file).text };
  } catch (error) {
    return { ...power, text: "", problem: messageOf(error) };
  }
}

function powersOf(workspace: Workspace, rule: Constraint): Power[] {
  return requirementsOf(rule.require)
    .flatMap((each) => (each.runsCode ? each.trusts(each.wanted) : []))
    .map((run) =>
      run.kind === "invariant" ? invariantPower(workspace, rule, run.text) : { constraint_id: rule.id, ...run },
    );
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
  return workspace.trustsAll || hasTrust(workspace, power);
}

export async function hasTrust({ journal }: Workspace, power: Pick<Power, "kind" | "text">): Promise<boolean> {
  return (await journal.last({ kind: "trust", textDigest: await keyOf(power), asStored: true }))?.data.trusted === true;
}

/** What the project's rules in force would run, each with whether it is trusted. A draft is never among them. */
export async function projectPowers(workspace: Workspace): Promise<(Power & { trusted: boolean })[]> {
  const rules = workspace.constraints.filter((each) => needsTrust(each.origin) && inForce(each));
  return Promise.all(
    rules.flatMap((rule) =>
      powersOf(workspace, rule).map(async (power) => ({
        ...power,
        trusted: !power.problem && (await isTrusted(workspace, rule, power)),
      })),
    ),
  );
}

/** Taking trust back covers every text that ever had it, since another branch may still hold one, unless it is `only` these. */
export async function setTrust(workspace: Workspace, powers: Power[], trusted: boolean, only = false): Promise<void> {
  const { journal, person } = workspace;
  const keys = await Promise.all(powers.filter(({ problem }) => !problem).map(keyOf));
  for (const textDigest of trusted || only ? keys : (await journal.tally({ kind: "trust" })).keys())
    await journal.append({ kind: "trust", textDigest, data: { trusted, by: person } });
}
