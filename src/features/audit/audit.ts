import { InputError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { inForce } from "../../core/rule/constraint.ts";
import { HARNESS_SCOPES, type HarnessScope } from "../../core/rule/harness.ts";
import { callContext } from "../../enforce/call-context.ts";
import { git } from "../../project/caller-git.ts";
import { problemsOf } from "../../project/problems.ts";
import type { Project } from "../../project/project.ts";
import { AuditedChange, type Range } from "./change.ts";
import { auditContent, ruleFilesOf } from "./content.ts";
import { harnessFile } from "./harness/file.ts";
import { auditLeaks } from "./leaks.ts";
import type { AuditReport, AuditResult } from "./report.ts";
import { RuleRunner, type ScopedRule } from "./rule-runner.ts";
import { auditScoped, scopesOf } from "./scoped.ts";
import { readTrailers, Waivers } from "./waivers.ts";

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
  /** With `staged`: the message of the commit, whose trailers may waive rules. */
  message?: string;
  onProgress?(progress: AuditProgress): void;
}

export interface AuditProgress {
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
  rules: ScopedRule[],
  { jobs = DEFAULTS.jobs, onProgress }: AuditOptions,
  check: (rule: ScopedRule) => Promise<AuditResult>,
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

/** The diff takes longest, so the other runs of git go on beside it. If several fail, its error is the clearest. */
async function readFromGit(project: Project, options: AuditOptions) {
  const { since, message } = options;
  if (since !== undefined && !/^[^-]/.test(since))
    throw new InputError("--since needs a branch, a tag or a commit, such as origin/main.");
  const change = AuditedChange.read(project, options);
  const folders = project.rules.folders.loadAll({ search: true });
  const trailers = readTrailers(project, since, message);
  const base = since === undefined ? undefined : git(project, "merge-base", since, "HEAD");
  await Promise.allSettled([change, folders, trailers, base]);
  await folders;
  return { change: await change, trailers: await trailers, base: (await base)?.trim() };
}

export async function audit(project: Project, options: AuditOptions): Promise<AuditReport> {
  const statusFile = options.writeStatus ? harnessFile(project) : undefined;
  const toolLimit = Math.min((options.timeout ?? DEFAULTS.timeout) * 1000, LONGEST_MS);
  const context = callContext(project, { trust: options.trust, toolLimit, limitEach: true });
  const scopes = chosenScopes(options);
  const scopeFor = ({ constraint }: ScopedRule) => scopes.find((scope) => scopesOf(constraint).includes(scope));
  // The change is read before any tool can alter the files.
  const { change, trailers, base } = await readFromGit(project, options);
  const rules = project.rules
    .scopesFor([])
    .flatMap(({ constraints, area }) => constraints.filter(inForce).map((constraint) => ({ constraint, area })));
  // The tools of a folder above the project look at more than the project, so they belong to that folder's audit.
  const isWithinProject = ({ constraint }: ScopedRule) =>
    isWithin(project.root, project.rules.folderOf(constraint)?.location.root ?? project.root);
  const scoped = rules.filter(scopeFor).filter(isWithinProject);

  const runner = new RuleRunner(project, context, change);
  const waivers = new Waivers(runner, trailers);
  const content: AuditResult[] = [];
  for (const each of [...(await auditContent(runner, rules)), ...(await auditLeaks(runner, rules, base))])
    content.push(await waivers.apply(each));
  const waived = await waivers.list(ruleFilesOf(project));
  const diffs = new Map<HarnessScope | undefined, string | undefined>();
  for (const scope of new Set(scoped.filter(({ constraint }) => constraint.require?.judge).map(scopeFor)))
    diffs.set(scope, await runner.change.forReview(scope === "weekly"));
  const advisory = options.staged === true && !options.scopes && !options.strict;
  const checked = await inParallel(scoped, options, async (rule) => {
    const run = { scope: scopeFor(rule) ?? "", diff: diffs.get(scopeFor(rule)), advisory };
    return waivers.apply({ rule, result: await auditScoped(runner, rule, run) });
  });

  const results = [...checked, ...content].map((result) =>
    options.strict && result.status === "unchecked" && result.tier !== "unverified"
      ? { ...result, blocking: true }
      : result,
  );
  const problems = problemsOf(project);
  const count = (wanted: AuditResult["status"]) => results.filter(({ status }) => status === wanted).length;
  return {
    passed: !results.some(({ blocking }) => blocking) && problems.every(({ harmless }) => harmless),
    scopes,
    folder: project.folder,
    changed_files: runner.change.files.length,
    results,
    summary: { passed: count("pass"), failed: count("fail"), warned: count("warn"), unchecked: count("unchecked") },
    waivers: waived,
    problems,
    status_written:
      statusFile && (await (await import("./harness/status.ts")).writeStatus(project, results, context.checks)),
  };
}
