import type { Action, Caller } from "../core/action.ts";
import type { Checks, Opinion } from "../core/checks.ts";
import { messageOf } from "../core/errors.ts";
import { HistoryUnreadable, Unreadable } from "../core/evidence/history.ts";
import type { Context } from "../core/match/context.ts";
import type { Match } from "../core/match/match.ts";
import type { Found } from "../core/match/regex.ts";
import { cached } from "../core/memo.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import { excerpt } from "../core/secrets/redact.ts";
import { CodeSearch } from "../facts/code-search.ts";
import type { ToolRun } from "../facts/tool.ts";
import type { Source } from "../features/invariants/job.ts";
import { ruleSource } from "../project/invariant-source.ts";
import type { Workspace } from "../project/project.ts";
import { isTrusted, type Power } from "../project/trust.ts";
import { stepOf } from "./invariant-step.ts";
import { exhibitOf } from "./judge/input.ts";
import { Judge } from "./judge/judge.ts";
import { elapsed, OutOfTime } from "./time-limit.ts";

/** A host waits 30 seconds for its hook. */
const HOOK_TOOL_MS = 20_000;
/** The most characters that a model is sent. */
const ROOM = { action: 60_000, audit: 200_000 };
const NO_OBJECTION: Opinion = { ok: true, detail: "" };

type Wanted = Omit<Power, "constraint_id">;

/** Runs a project's tools and invariants, and asks its judge, each once, and only with the person's trust. */
export class LiveChecks implements Checks {
  /** The longest that a tool or a model may take. */
  toolLimit = HOOK_TOOL_MS;
  private readonly workspace: Workspace;
  private readonly search = new CodeSearch();
  private readonly runs = new Map<string, Promise<ToolRun>>();
  private readonly model: Judge;
  private caller?: Caller;
  private deadline = Number.POSITIVE_INFINITY;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    this.model = new Judge(workspace);
  }

  /** An action's checks share one time limit, so that it is decided before its host gives up. An audit's each have it. */
  begin(action: Action, caller: Caller): void {
    this.caller = caller;
    this.deadline = action.kind === "audit" ? Number.POSITIVE_INFINITY : elapsed() + this.toolLimit;
  }

  code(patterns: readonly string[], path: string, text: string): Found[] {
    return this.search.find(patterns, path, text);
  }

  passes(constraint: Constraint, command: string, root: string): Opinion {
    return this.ask(constraint, { kind: "passes", text: command }, root, async () => {
      const { status, timedOut, output } = await this.run(command, root);
      if (timedOut)
        throw new Unreadable(`\`${excerpt(command, 80)}\` didn't end within ${this.toolLimit / 1000} seconds`);
      const lastLines = output.trimEnd().split("\n").slice(-8).join("\n");
      const ending = status === 127 ? "tool not found" : `exit ${status ?? "by a signal"}`;
      return { ok: status === 0, detail: lastLines ? `${ending}: ${excerpt(lastLines, 600)}` : ending };
    });
  }

  invariant(constraint: Constraint, file: string, { analysis }: Context): Opinion {
    const { workspace, caller } = this;
    const step = stepOf(analysis, "pending", workspace);
    let source: Source;
    // The code that runs is the very text whose trust was checked.
    const power = () => {
      source = ruleSource(workspace, constraint, file);
      return { kind: "invariant", text: source.text, file } as const;
    };
    return this.ask(constraint, power, JSON.stringify([file, caller?.session, step]), async () =>
      (await import("../features/invariants/session.ts")).checkSession(
        workspace,
        source,
        caller?.session,
        step,
        this.timeLeft(),
      ),
    );
  }

  judge(constraint: Constraint, criterion: string, match: Match, context: Context): Opinion {
    const { id, statement, version, require } = constraint;
    const { workspace, caller } = this;
    const power = { kind: "judge", text: criterion } as const;
    // Trust comes first, since gathering the exhibit may run git.
    this.ask(constraint, power, "", async () => NO_OBJECTION);
    const exhibit = exhibitOf(match, context, workspace, caller?.session);
    const isAudit = match.effect.kind === "audit";
    if (isAudit && exhibit.diff === "") return NO_OBJECTION;
    const matter = {
      rule: { title: statement, requirement: criterion },
      exhibit,
      flagged: require?.findingStands === true,
      room: isAudit ? ROOM.audit : ROOM.action,
    };
    return this.ask(constraint, power, JSON.stringify(exhibit), async () => {
      const opinion = await this.model.opinion(matter, {
        version,
        host: caller?.host,
        timeLeft: () => this.timeLeft(),
      });
      if (!opinion.ok || !opinion.cut) return opinion;
      const partly = `the model didn't see all of the change: ${opinion.cut}`;
      // What a pattern found may lie in the part that was left out.
      if (matter.flagged) throw new Unreadable(partly);
      workspace.failures.add(`${id} couldn't be fully checked: ${partly}`);
      return opinion;
    });
  }

  /** The caller must have checked trust. Rules that share a command share its run. */
  run(command: string, root: string): Promise<ToolRun> {
    const { shared, variables } = this.workspace.runtime;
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

  /** `subject` tells one question of a rule from the next. */
  private ask(
    constraint: Constraint,
    wanted: Wanted | (() => Wanted),
    subject: string,
    consult: () => Promise<Opinion>,
  ): Opinion {
    const { workspace } = this;
    const fetch = async (): Promise<Opinion | Error> => {
      try {
        if (workspace.runtime.insideJudge) throw new Unreadable("nothing is run or asked from inside a judge");
        const power = typeof wanted === "function" ? wanted() : wanted;
        const trusted = await isTrusted(workspace, constraint, power).catch((error) => {
          // Trust is kept in the history. A model's check is often unavailable, so it goes by its rule's severity.
          throw error instanceof OutOfTime || power.kind === "judge" ? error : new HistoryUnreadable(messageOf(error));
        });
        if (trusted) return await consult();
        const what = power.kind === "judge" ? "asks a model" : `runs \`${excerpt(power.file ?? power.text, 80)}\``;
        throw new Unreadable(
          `it ${what}, which needs the person's trust. They can review and give it with: constraints trust`,
        );
      } catch (error) {
        if (error instanceof OutOfTime) return error;
        workspace.failures.add(`${constraint.id} couldn't be fully checked: ${messageOf(error)}`);
        return error instanceof Unreadable ? error : new Unreadable(messageOf(error));
      }
    };
    const answer = workspace.world.fetched.get(
      JSON.stringify([constraint.file, constraint.id, wanted, subject]),
      fetch,
    ) as Opinion | Error;
    if (answer instanceof Error) throw answer;
    return answer;
  }
}
