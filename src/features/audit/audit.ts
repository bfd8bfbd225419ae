import { inForce } from "../../core/rule/constraint.ts";
import { HARNESS_SCOPES, type HarnessScope } from "../../core/rule/harness.ts";
import type { Workspace } from "../../project/project.ts";
import { problemsOf } from "../lifecycle/rule-details.ts";
import { Change, type Range } from "./change.ts";
import { auditContent } from "./content.ts";
import { harnessFile } from "./harness/file.ts";
import type { AuditReport, AuditResult } from "./report.ts";
import { type Rule, Trial } from "./rule-runner.ts";
import { auditScoped, scopesOf } from "./scoped.ts";

export interface AuditOptions extends Range {
  /** Defaults to `commit` with `staged`, to `pr` with `since`, and otherwise to all. */
  scopes?: HarnessScope[];
  /** Lets the project's rules run their tools and ask a model, without `constraints trust`. */
  trust?: boolean;
  /** Any rule that claims a check and couldn't be checked fails the audit. */
  strict?: boolean;
  /** Seconds for each tool. */
  timeout?: number;
  /** How many rules are checked at once. */
  jobs?: number;
  writeStatus?: boolean;
  onProgress?(progress: Progress): void;
}

export interface Progress {
  done: number;
  total: number;
  running: string[];
}

export const DEFAULTS = { timeout: 600, jobs: 8 };
/** A timer that is set for longer goes off at once. */
const LONGEST_MS = 2 ** 31 - 1;

function chosenScopes({ scopes, staged, since }: AuditOptions): HarnessScope[] {
  return scopes ?? (staged ? ["commit"] : since === undefined ? [...HARNESS_SCOPES] : ["pr"]);
}

async function inParallel(
  rules: Rule[],
  { jobs = DEFAULTS.jobs, onProgress }: AuditOptions,
  check: (rule: Rule) => Promise<AuditResult>,
): Promise<AuditResult[]> {
  const results: AuditResult[] = [];
  const waiting = rules.entries();
  const running = new Set<string>();
  let done = 0;
  const tell = () => onProgress?.({ done, total: rules.length, running: [...running] });
  const work = async () => {
    for (const [index, rule] of waiting) {
      running.add(rule.constraint.id);
      tell();
      results[index] = await check(rule);
      running.delete(rule.constraint.id);
      done++;
      tell();
    }
  };
  await Promise.all(rules.slice(0, jobs).map(work));
  return results;
}

export async function audit(workspace: Workspace, options: AuditOptions): Promise<AuditReport> {
  const { project, checks } = workspace;
  const statusFile = options.writeStatus ? harnessFile(workspace) : undefined;
  workspace.trustsAll = options.trust === true;
  checks.toolLimit = Math.min((options.timeout ?? DEFAULTS.timeout) * 1000, LONGEST_MS);
  const scopes = chosenScopes(options);
  const scopeFor = ({ constraint }: Rule) => scopes.find((scope) => scopesOf(constraint).includes(scope));
  const rules = workspace
    .evaluationInputs(undefined)
    .governing([])
    .flatMap(({ constraints, territory }) =>
      constraints.filter(inForce).map((constraint) => ({ constraint, territory })),
    );
  const scoped = rules.filter(scopeFor);

  // The change is read before any tool can alter the files.
  const trial = new Trial(workspace, await Change.read(workspace, options));
  const content = await auditContent(trial, rules);
  const diffs = new Map<HarnessScope | undefined, string | undefined>();
  for (const scope of new Set(scoped.filter(({ constraint }) => constraint.require?.judge).map(scopeFor)))
    diffs.set(scope, await trial.change.forReview(scope === "weekly"));
  const advisory = options.staged === true && !options.scopes && !options.strict;
  const checked = await inParallel(scoped, options, (rule) =>
    auditScoped(trial, rule, { scope: scopeFor(rule) ?? "", diff: diffs.get(scopeFor(rule)), advisory }),
  );

  const results = [...checked, ...content].map((result) =>
    options.strict && result.status === "unchecked" && result.tier !== "unverified"
      ? { ...result, blocking: true }
      : result,
  );
  const problems = problemsOf(workspace);
  const count = (wanted: AuditResult["status"]) => results.filter(({ status }) => status === wanted).length;
  return {
    passed: !results.some(({ blocking }) => blocking) && problems.every(({ harmless }) => harmless),
    scopes,
    folder: project.folder,
    changed_files: trial.change.files.length,
    results,
    summary: { passed: count("pass"), failed: count("fail"), warned: count("warn"), unchecked: count("unchecked") },
    problems,
    status_written: statusFile && (await (await import("./harness/status.ts")).writeStatus(workspace, results)),
  };
}
