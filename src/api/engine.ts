import { resolve } from "node:path";
import type { Action, Caller } from "../core/action.ts";
import { inForce, type Problem, STATES, type State } from "../core/rule/constraint.ts";
import type { Bump } from "../core/rule/lifecycle.ts";
import type { Variables } from "../core/variables.ts";
import type { Decision } from "../core/verdict/decide.ts";
import type { CheckOptions } from "../enforce/check.ts";
import type { AroundCommand, RunResult } from "../enforce/evidence/run.ts";
import type { ExampleResult } from "../enforce/examples.ts";
import { grantOverride, type Override, revokeOverrides } from "../enforce/overrides/overrides.ts";
import { inGroups } from "../enforce/time-limit.ts";
import type { AuditOptions } from "../features/audit/audit.ts";
import type { Added, NewConstraint } from "../features/audit/harness/add.ts";
import type { PromoteOptions, Promotion } from "../features/audit/harness/promote.ts";
import type { HarnessStatus } from "../features/audit/harness/status.ts";
import type { AuditReport } from "../features/audit/report.ts";
import { Changes } from "../features/changes/index.ts";
import { Drafting } from "../features/drafting/index.ts";
import { Insights } from "../features/insights/index.ts";
import type { Status } from "../features/insights/status/status.ts";
import {
  type RecordedViolation,
  recordedViolations,
  type ViolationQuery,
  violationSummary,
} from "../features/insights/violations.ts";
import { Invariants } from "../features/invariants/index.ts";
import { Learning } from "../features/learning/index.ts";
import { approve, resetCircuit, setThresholds, type Thresholds } from "../features/lifecycle/decisions.ts";
import { type CheckScore, scoreCheck, updateMonitor } from "../features/lifecycle/monitor.ts";
import * as reports from "../features/lifecycle/rule-details.ts";
import type { Move, Revision, RuleFile } from "../features/lifecycle/rule-edits.ts";
import { LISTENERS } from "../features/listeners.ts";
import { Memory } from "../features/memory/index.ts";
import { Workers } from "../features/memory/workers/index.ts";
import { Team } from "../features/team/index.ts";
import { type Environment, environmentOf } from "../project/environment.ts";
import { showProblem } from "../project/notices.ts";
import { stateFolderOf } from "../project/own-folders.ts";
import { problemsOf, shortPath } from "../project/problems.ts";
import { type Open, type Opener, Project } from "../project/project.ts";
import { Runtime } from "../project/runtime.ts";
import { checksNeedingTrust, setTrust, type TrustedCheck } from "../project/trust.ts";
import type { WorkflowChange } from "../setup/ci-workflow.ts";
import type { Diagnosis } from "../setup/doctor.ts";
import type { GitHookChange } from "../setup/git-hook.ts";
import type { HostChange, Installation, InstallOptions } from "../setup/install.ts";
import type { Leftover } from "../setup/leftovers.ts";
import type { BatchResult } from "./batch.ts";
import { Serving } from "./serving/index.ts";

export interface EngineOptions {
  /** A folder in the project. Defaults to the process's. */
  cwd?: string;
  /** Where `HOME` and the XDG variables are read from. Defaults to the process's. */
  env?: Variables;
  /** The clock, in milliseconds. */
  now?: () => number;
}

export interface CheckResult extends Decision, CheckScore {
  /** Broken rule files and failures to record. Absent when there are none. */
  problems?: string[];
}

export interface TestReport {
  results: ExampleResult[];
  /** The ids of checked rules that have no examples. */
  untested: string[];
  problems: Problem[];
}

export interface Gates {
  workflow?: WorkflowChange;
  git_hook?: GitHookChange;
}

/** The use cases. Each call sees the rules and the disk as they are at that moment. */
export class Engine {
  private readonly open: Open = (states, cwd) => Project.open(this.opener, cwd, states);
  readonly changes = new Changes(this.open);
  readonly drafting = new Drafting(this.open);
  readonly learning = new Learning(this.open);
  readonly memory = new Memory(this.open);
  readonly workers = new Workers(this.open);
  readonly invariants = new Invariants(this.open);
  readonly serving = new Serving(this.open);
  readonly insights = new Insights(this.open);
  readonly team = new Team(this.open);
  private readonly runtime: Runtime;
  private readonly environment: Environment;

  constructor({ cwd = process.cwd(), env = process.env, now }: EngineOptions = {}) {
    this.runtime = new Runtime(stateFolderOf(env), { now, variables: env });
    this.environment = environmentOf(env, resolve(cwd));
  }

  async check(action: Action, options: CheckOptions & Partial<Caller> = {}): Promise<CheckResult> {
    const project = await this.open();
    const caller = { ...options, cwd: resolve(this.environment.cwd, options.cwd ?? ".") };
    const decision = await (await import("../enforce/check.ts")).check(project, action, caller, options);
    const problems = [
      ...project.rules.problems.map((problem) => showProblem(problem, project)),
      ...(decision.problems ?? []),
      ...project.history.failures,
    ];
    return { ...decision, ...scoreCheck(project, decision), ...(problems.length > 0 && { problems }) };
  }

  /** Judges lines of JSON in Claude Code's form, `{"tool_name", "tool_input", "cwd"}`, and records nothing. */
  async checkBatch(
    lines: string[],
    options: CheckOptions = {},
  ): Promise<{ results: BatchResult[]; problems: string[] }> {
    const problems: string[] = [];
    const open = async (cwd: string) => {
      const project = await this.open(undefined, cwd);
      problems.push(...project.rules.problems.map((problem) => showProblem(problem, project)));
      return project;
    };
    const { checkLines } = await import("./batch.ts");
    return { results: await checkLines(lines, this.environment.cwd, open, options), problems };
  }

  /** Every rule: the project's in all states, the person's, and the packs'. */
  async list(): Promise<{ constraints: reports.ConstraintSummary[]; problems: Problem[] }> {
    const project = await this.open(STATES);
    return { constraints: reports.summaries(project), problems: problemsOf(project) };
  }

  /** A constraint as it is or, with `version`, as it was. */
  async show(id: string, version?: string): Promise<reports.ConstraintDetails> {
    return reports.detailsOf(await this.open(STATES), id, version);
  }

  /** With `session`, the compliance score is that agent session's. */
  async status(session?: string): Promise<Status> {
    return (await import("../features/insights/status/status.ts")).status(await this.open(STATES), session);
  }

  async violationSummary(query: ViolationQuery = {}): ReturnType<typeof violationSummary> {
    return violationSummary(await this.open(), query);
  }

  /** Adds or changes Constraint Monitor rules, given as JSON text. `source` names that text in errors. */
  async update(text: string, source = "the rules") {
    const { file, ids } = await updateMonitor(await this.open(), text, source);
    const project = await this.open();
    const active = project.rules.constraints.filter((each) => each.origin !== "pack" && inForce(each)).length;
    const message = `Saved ${ids.join(", ")} in ${shortPath(project, file)}.`;
    return {
      updated_constraints: ids,
      active_constraints: active,
      updated_at: new Date(this.runtime.now()).toISOString(),
      message,
    };
  }

  /** Runs the tools of the rules in scope, and applies the content rules to a change. Nothing is recorded. */
  async audit(options: AuditOptions = {}): Promise<AuditReport> {
    return (await import("../features/audit/audit.ts")).audit(await this.open(), options);
  }

  async harnessStatus(): Promise<HarnessStatus> {
    return (await import("../features/audit/harness/status.ts")).harnessStatus(await this.open());
  }

  async addToHarness(constraint: NewConstraint): Promise<Added> {
    return (await import("../features/audit/harness/add.ts")).addToHarness(await this.open(STATES), constraint);
  }

  async promote(id: string, options: PromoteOptions = {}): Promise<Promotion> {
    return (await import("../features/audit/harness/promote.ts")).promote(await this.open(STATES), id, options);
  }

  /** Sets up audits outside any agent: in GitHub's CI, and before each commit. */
  async installGates({ ci, gitHooks }: { ci?: boolean; gitHooks?: boolean }): Promise<Gates> {
    const project = await this.open([]);
    return {
      git_hook: gitHooks ? await (await import("../setup/git-hook.ts")).installGitHook(project) : undefined,
      workflow: ci ? (await import("../setup/ci-workflow.ts")).writeWorkflow(project) : undefined,
    };
  }

  /** The file that the pre-commit hook was taken out of, if there was one. */
  async removeGitHook(): Promise<string | undefined> {
    return (await import("../setup/git-hook.ts")).removeGitHook(await this.open([]));
  }

  /** Newest first. */
  async violations(query: ViolationQuery = {}): Promise<RecordedViolation[]> {
    return recordedViolations(await this.open([]), query);
  }

  /** Runs a command in `cwd`, and records it as evidence. Its output goes to this process's `stdout` descriptor. */
  async run(argv: string[], stdout: 1 | 2 = 1, around?: AroundCommand): Promise<RunResult> {
    return (await import("../enforce/evidence/run.ts")).runRecorded(
      await this.open(),
      () => this.open(),
      argv,
      stdout,
      around,
    );
  }

  /** `duration` is `session`, `once`, or a time such as `30m`. With `stop`, a violation's id, it is only for that one's session. */
  async override(id: string, reason: string, duration?: string, { stop }: { stop?: string } = {}): Promise<Override> {
    const project = await this.open(STATES);
    return grantOverride(project, project.rules.find(id), reason, duration, { stop });
  }

  async revokeOverrides(id: string, reason?: string): Promise<Override[]> {
    const project = await this.open(STATES);
    return revokeOverrides(project, project.rules.find(id), reason);
  }

  /** Gives or takes back trust in what the rules in force would run. With no argument, only reports. */
  async trust(trusted?: boolean): Promise<(TrustedCheck & { trusted: boolean })[]> {
    const project = await this.open();
    if (trusted !== undefined) await setTrust(project, await checksNeedingTrust(project), trusted);
    return checksNeedingTrust(project);
  }

  async approve(name: string): ReturnType<typeof approve> {
    return approve(await this.open(STATES), name);
  }

  async resetCircuit(id: string, reason?: string): ReturnType<typeof resetCircuit> {
    return resetCircuit(await this.open(STATES), id, reason);
  }

  /** Sets the given thresholds in the project's config, and returns them all. */
  async thresholds(values: Partial<Thresholds> | "reset" = {}): Promise<Thresholds> {
    return setThresholds(await this.open([]), values);
  }

  async lifecycle(id: string, state: State, options: { reason?: string; reviewed?: boolean } = {}): Promise<Move> {
    return (await this.ruleFile(id)).move(state, options);
  }

  async version(id: string, { bump = "minor", restore }: { bump?: Bump; restore?: string } = {}): Promise<Revision> {
    return (await this.ruleFile(id)).revise(bump, restore);
  }

  /** One hook call, as the installed hook would answer it: the host's payload in, its reply out. */
  async hook(host: string, payload: string): Promise<string> {
    return (await import("../enforce/hook.ts")).runHook(this.opener, host, payload);
  }

  /** Runs the examples of these rules; with no ids, of all that aren't retired or built in. */
  async test(ids: string[] = [], { packs = false } = {}): Promise<TestReport> {
    const project = await this.open(STATES);
    const { runExamples, withDefaultPlaces } = await import("../enforce/examples.ts");
    const { syntaxSourcesOf } = await import("../project/trust.ts");
    const constraints = project.rules.chosen(ids, packs);
    const results = (
      await inGroups(constraints, (each) =>
        runExamples({ ...withDefaultPlaces(each), file: shortPath(project, each.file) }, syntaxSourcesOf(project)),
      )
    ).flat();
    const untested = constraints.filter(
      ({ when, examples, format }) => !format && when.length > 0 && examples.stop.length + examples.pass.length === 0,
    );
    return { results, untested: untested.map(({ id }) => id), problems: problemsOf(project) };
  }

  async init(options: InstallOptions = {}): Promise<Installation> {
    return (await import("../setup/install.ts")).install(await this.open(), options);
  }

  async uninstall(options: InstallOptions = {}): Promise<HostChange[]> {
    return (await import("../setup/install.ts")).uninstall(await this.open([]), options);
  }

  /** What `uninstall` leaves: rules, history, and the hooks that it wasn't asked to remove. */
  async leftovers(): Promise<Leftover[]> {
    return (await import("../setup/leftovers.ts")).leftovers(await this.open([]));
  }

  /** The instructions of one of our skills, installed or not. */
  async skill(name: string): Promise<string> {
    return (await import("../setup/skills.ts")).skillInstructions(name);
  }

  /** Whether each host really enforces the rules here. With no names, the hosts that are in use. */
  async doctor(hosts: string[] = []): Promise<Diagnosis> {
    return (await import("../setup/doctor.ts")).diagnose(await this.open(STATES), hosts);
  }

  close(): void {
    this.runtime.close();
  }

  private get opener(): Opener {
    return { runtime: this.runtime, environment: this.environment, listeners: LISTENERS };
  }

  private async ruleFile(id: string): Promise<RuleFile> {
    const project = await this.open(STATES);
    const { findEvenIfBroken } = await import("../features/lifecycle/broken-rules.ts");
    return new (await import("../features/lifecycle/rule-edits.ts")).RuleFile(project, findEvenIfBroken(project, id));
  }
}
