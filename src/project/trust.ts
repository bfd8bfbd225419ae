import { messageOf } from "../core/errors.ts";
import { requirementsOf, type TrustedText } from "../core/requirements/table.ts";
import { type Constraint, inForce } from "../core/rule/constraint.ts";
import { packageOf } from "../core/syntax/languages.ts";
import type { SyntaxSources } from "../facts/syntax/code-search.ts";
import { type GrammarPackage, projectGrammar } from "../facts/syntax/grammars.ts";
import { grammarCheck, projectGrammarsOf } from "./grammars.ts";
import { digestOf } from "./history.ts";
import { ruleSource } from "./invariant-source.ts";
import type { Project } from "./project.ts";

/** Something that a rule would run, or send to a model. */
export interface TrustedCheck {
  constraint_id: string;
  kind: TrustedText["kind"] | "grammar";
  /** For invariants, all that their file holds. For a grammar, its digest. */
  text: string;
  file?: string;
  /** Why the file can't be read, and so can't be trusted. */
  problem?: string;
}

function invariantCheck(project: Project, rule: Constraint, file: string): TrustedCheck {
  const check = { constraint_id: rule.id, kind: "invariant", file } as const;
  try {
    return { ...check, text: ruleSource(project, rule, file).text };
  } catch (error) {
    return { ...check, text: "", problem: messageOf(error) };
  }
}

function trustedChecksOf(project: Project, rule: Constraint): TrustedCheck[] {
  return requirementsOf(rule.require)
    .flatMap((each) => (each.runsCode ? each.trusts(each.wanted) : []))
    .map((run) =>
      run.kind === "invariant" ? invariantCheck(project, rule, run.text) : { constraint_id: rule.id, ...run },
    );
}

const needsTrust = (origin: Constraint["origin"]) => origin !== "personal" && origin !== "pack";

const keyOf = ({ kind, text }: Pick<TrustedCheck, "kind" | "text">) => digestOf(`${kind}\n${text}`);

/** Trust is bound to the text, and is shared by a repository's worktrees. The person's own rules need none. */
export async function isTrusted(
  project: Project,
  constraint: Constraint,
  check: Pick<TrustedCheck, "kind" | "text">,
  trustsAll = false,
): Promise<boolean> {
  const { origin } = constraint;
  if (!needsTrust(origin)) return true;
  // Another repository's rule, met by an action that reaches into it, isn't covered by trust in this one.
  if (origin === "project" && !project.rules.folderOf(constraint)) return false;
  return trustsAll || hasTrust(project, check);
}

export async function hasTrust({ history }: Project, check: Pick<TrustedCheck, "kind" | "text">): Promise<boolean> {
  return (await history.last({ kind: "trust", textDigest: await keyOf(check), asStored: true }))?.data.trusted === true;
}

/** The project's own grammar for these files. Its code is the project's, so even the person's rules need trust for it. */
async function trustedGrammar(
  project: Project,
  extension: string,
  trustsAll = false,
): Promise<GrammarPackage | undefined> {
  const grammar = projectGrammar(extension, project.root);
  if (!grammar || trustsAll || (await hasTrust(project, grammarCheck(grammar)))) return grammar;
  throw new Error(
    `the project's ${packageOf(grammar.language)} is native code, which needs the person's trust. They can give it with: constraints trust`,
  );
}

export function syntaxSourcesOf(project: Project, trustsAll = false): SyntaxSources {
  return {
    constraints: () => project.rules.constraints,
    trustedGrammar: (extension) => trustedGrammar(project, extension, trustsAll),
  };
}

/** What the project's rules in force would run, each with whether it is trusted. A draft is never among them. */
export async function checksNeedingTrust(project: Project): Promise<(TrustedCheck & { trusted: boolean })[]> {
  await project.rules.folders.loadAll({ search: true });
  return Promise.all(
    project.rules.constraints.filter(inForce).flatMap((rule) => [
      ...(needsTrust(rule.origin) ? trustedChecksOf(project, rule) : []).map(async (check) => ({
        ...check,
        trusted: !check.problem && (await isTrusted(project, rule, check)),
      })),
      ...projectGrammarsOf(rule, project.root)
        .map(grammarCheck)
        .map(async (check) => ({ constraint_id: rule.id, ...check, trusted: await hasTrust(project, check) })),
    ]),
  );
}

/**
 * Withdrawing trust covers every text that ever had it, since another branch may still hold one. With `only`, it covers
 * just these checks.
 */
export async function setTrust(
  project: Project,
  checks: TrustedCheck[],
  trusted: boolean,
  only = false,
): Promise<void> {
  const { history, person } = project;
  const keys = await Promise.all(checks.filter(({ problem }) => !problem).map(keyOf));
  for (const textDigest of trusted || only ? keys : (await history.tally({ kind: "trust" })).keys())
    await history.append({ kind: "trust", textDigest, data: { trusted, by: person } });
}
