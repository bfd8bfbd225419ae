import type { Caller } from "../core/action.ts";
import { messageOf } from "../core/errors.ts";
import { HistoryUnreadable, Unreadable } from "../core/evidence/history.ts";
import type { CheckAnswer, Checks, Match, MatchContext } from "../core/match/context.ts";
import type { Found } from "../core/match/regex.ts";
import { cached } from "../core/memo.ts";
import { OutOfTime } from "../core/out-of-time.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import { excerpt } from "../core/secrets/redact.ts";
import type { CodePattern } from "../core/syntax/rule.ts";
import { CodeSearch } from "../facts/syntax/code-search.ts";
import type { ToolRun } from "../facts/tool.ts";
import { ruleSource } from "../project/invariant-source.ts";
import type { InvariantCode } from "../project/listener.ts";
import type { Project } from "../project/project.ts";
import { isTrusted, syntaxSourcesOf, type TrustedCheck } from "../project/trust.ts";
import { isWhole, stepOf } from "./invariant-step.ts";
import { judgeInputOf } from "./judge/input.ts";
import { Judge } from "./judge/judge.ts";
import { elapsed } from "./time-limit.ts";

/** A host waits 30 seconds for its hook. */
const HOOK_TOOL_MS = 20_000;
/** The most characters that a model is sent. */
const ROOM = { action: 60_000, audit: 200_000 };
const NO_OBJECTION: CheckAnswer = { ok: true, detail: "" };

type Wanted = Omit<TrustedCheck, "constraint_id">;

export interface CheckSettings extends Pick<Caller, "session" | "host"> {
  /** The person gave `--trust`, as CI does. */
  trust?: boolean;
  /** Milliseconds that the tools and the model may take together, so that the host doesn't give up first. */
  toolLimit?: number;
  /** Each of them has the whole limit, as in an audit. */
  limitEach?: boolean;
}

/** Runs a project's tools and invariants, and asks its judge, each once, and only with the person's trust. */
export class LiveChecks implements Checks {
  readonly toolLimit: number;
  /** Each rule that couldn't be fully checked, and why, for the person to hear. */
  readonly failures = new Set<string>();
  private readonly project: Project;
  private readonly settings: CheckSettings;
  private readonly search: CodeSearch;
  private readonly runs = new Map<string, Promise<ToolRun>>();
  private readonly model: Judge;
  private readonly deadline: number;

  constructor(project: Project, settings: CheckSettings) {
    this.project = project;
    this.settings = settings;
    this.search = new CodeSearch(syntaxSourcesOf(project, settings.trust));
    this.model = new Judge(project);
    this.toolLimit = settings.toolLimit ?? HOOK_TOOL_MS;
    this.deadline = settings.limitEach ? Number.POSITIVE_INFINITY : elapsed() + this.toolLimit;
  }

  async isTrusted(constraint: Constraint, check: Pick<TrustedCheck, "kind" | "text">): Promise<boolean> {
    return isTrusted(this.project, constraint, check, this.settings.trust);
  }

  code(patterns: readonly CodePattern[], path: string, text: string, isNamed: boolean): Found[] {
    return this.search.find(patterns, path, text, isNamed);
  }

  passes(constraint: Constraint, command: string, root: string, filled: string): CheckAnswer {
    return this.ask(constraint, { kind: "passes", text: command }, `${root}\0${filled}`, async () => {
      const [earlier, run] = [await this.started(command, root), this.run(filled, root)];
      // A command with named parts runs once for each value, and its first failure stands for them all.
      if (!earlier || earlier.status === 0) this.runs.set(`${root}\0${command}`, run);
      const { status, timedOut, output } = await run;
      if (timedOut)
        throw new Unreadable(`\`${excerpt(filled, 80)}\` didn't end within ${this.toolLimit / 1000} seconds`);
      const lastLines = output.trimEnd().split("\n").slice(-8).join("\n");
      const ending = status === 127 ? "tool not found" : `exit ${status ?? "by a signal"}`;
      return { ok: status === 0, detail: lastLines ? `${ending}: ${excerpt(lastLines, 600)}` : ending };
    });
  }

  invariant(constraint: Constraint, file: string, { analysis }: MatchContext): CheckAnswer {
    const { project, settings } = this;
    const step = stepOf(analysis, "pending", project);
    let code: InvariantCode;
    // Read the file once, so that the code that runs is the text whose trust was checked.
    const check = () => {
      code = ruleSource(project, constraint, file);
      return { kind: "invariant", text: code.text, file } as const;
    };
    return this.ask(constraint, check, JSON.stringify([file, settings.session, step]), async () => {
      const request = { code, session: settings.session, next: step, milliseconds: this.timeLeft() };
      const answer = await project.listeners.find((each) => each.checkInvariants)?.checkInvariants?.(project, request);
      if (!answer) throw new Unreadable("this build can't check invariants");
      for (const problem of answer.problems) this.failures.add(problem);
      if (answer.ok && !isWhole(step)) throw new Unreadable("the action has too many commands or files. Split it");
      return answer;
    });
  }

  judge(constraint: Constraint, criterion: string, match: Match, context: MatchContext): CheckAnswer {
    const { id, statement, version, require } = constraint;
    const { project, settings } = this;
    const check = { kind: "judge", text: criterion } as const;
    // Check trust first, since gathering the model's input may run git.
    this.ask(constraint, check, "", async () => NO_OBJECTION);
    const input = judgeInputOf(match, context, project, settings.session);
    const isAudit = match.effect.kind === "audit";
    if (isAudit && input.diff === "") return NO_OBJECTION;
    const request = {
      rule: { title: statement, requirement: criterion },
      input,
      flagged: require?.findingStands === true,
      room: isAudit ? ROOM.audit : ROOM.action,
    };
    return this.ask(constraint, check, JSON.stringify(input), async () => {
      const opinion = await this.model.opinion(request, {
        version,
        host: settings.host,
        timeLeft: () => this.timeLeft(),
      });
      if (!opinion.ok || !opinion.cut) return opinion;
      const partly = `the model didn't see all of the change: ${opinion.cut}`;
      // What a pattern found may lie in the part that was left out.
      if (request.flagged) throw new Unreadable(partly);
      this.failures.add(`${id} couldn't be fully checked: ${partly}`);
      return opinion;
    });
  }

  /** The caller must have checked trust. Rules that share a command share its run. */
  run(command: string, root: string): Promise<ToolRun> {
    const { shared, variables } = this.project.runtime;
    // The command needs the caller's environment, which the daemon lacks.
    if (shared) throw new OutOfTime();
    return cached(this.runs, `${root}\0${command}`, async () =>
      (await import("../facts/tool.ts")).runTool(command, root, variables, this.timeLeft()),
    );
  }

  /** The run of a command, if a rule has needed it. */
  started(command: string, root: string): Promise<ToolRun> | undefined {
    return this.runs.get(`${root}\0${command}`);
  }

  private timeLeft(): number {
    return Math.max(Math.min(this.toolLimit, this.deadline - elapsed()), 0);
  }

  /** Runs a check once trust is confirmed. `subject` distinguishes several checks of one rule in the cache. */
  private ask(
    constraint: Constraint,
    wanted: Wanted | (() => Wanted),
    subject: string,
    consult: () => Promise<CheckAnswer>,
  ): CheckAnswer {
    const { project } = this;
    const fetch = async (): Promise<CheckAnswer | Error> => {
      try {
        if (project.runtime.insideJudge) throw new Unreadable("nothing is run or asked from inside a judge");
        const check = typeof wanted === "function" ? wanted() : wanted;
        const trusted = await this.isTrusted(constraint, check).catch((error) => {
          // Trust is kept in the history. A model's check is often unavailable, so it goes by its rule's severity.
          throw error instanceof OutOfTime || check.kind === "judge" ? error : new HistoryUnreadable(messageOf(error));
        });
        if (trusted) return await consult();
        const what = check.kind === "judge" ? "asks a model" : `runs \`${excerpt(check.file ?? check.text, 80)}\``;
        throw new Unreadable(
          `it ${what}, which needs the person's trust. They can review and give it with: constraints trust`,
        );
      } catch (error) {
        if (error instanceof OutOfTime) return error;
        this.failures.add(`${constraint.id} couldn't be fully checked: ${messageOf(error)}`);
        return error instanceof Unreadable ? error : new Unreadable(messageOf(error));
      }
    };
    const answer = project.world.fetched.get(
      JSON.stringify([constraint.file, constraint.id, wanted, subject]),
      fetch,
    ) as CheckAnswer | Error;
    if (answer instanceof Error) throw answer;
    return answer;
  }
}
