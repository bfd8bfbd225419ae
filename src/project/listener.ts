import type { Caller } from "../core/action.ts";
import type { Analysis } from "../core/effect.ts";
import type { EventKind, InvariantStep } from "../core/events/events.ts";
import type { CheckAnswer } from "../core/match/context.ts";
import type { Finding } from "../core/verdict/judge.ts";
import type { Verdict } from "../core/verdict/verdict.ts";
import type { AgentEdits } from "../facts/session-files.ts";
import type { HookEvent, Moment } from "../hosts/host.ts";
import type { Fields } from "../hosts/payload.ts";

/** A hook call that the rules have been applied to. */
export interface HookCall {
  event: Exclude<HookEvent, { kind: "other" }>;
  moment: Moment;
  payload: Fields;
  verdict: Verdict;
  /** The action's effects, before a tool call. */
  analysis?: Analysis;
}

/** What a feature adds to the hook's answer. `reason` and `briefing` are for the agent, as in `Answer`. */
export interface Addition {
  reason?: string;
  briefing?: string;
  /** For the person. */
  notices?: string[];
}

/** An invariant file's text, as it was when its trust was checked. */
export interface InvariantCode {
  name: string;
  text: string;
}

export interface InvariantRequest {
  code: InvariantCode;
  session: string | undefined;
  /** The step that is about to be taken. */
  next: InvariantStep;
  milliseconds: number;
}

export interface DoctorFinding {
  /** A `problem` means that rules aren't enforced; a `warning`, that they may not be. */
  level: "problem" | "warning";
  message: string;
  fix: string;
}

/**
 * How a feature joins the hook and `doctor`, neither of which imports it. Listeners are loaded for every call, so each
 * imports its feature's code only once it has work to do. `Project` is a parameter because a project holds its listeners.
 */
export interface Listener<Project> {
  onOpen?(project: Project): void;
  /** An event was added to the project's history. */
  onRecord?(project: Project, kind: EventKind): Promise<void> | undefined;
  onHookCall?(project: Project, call: HookCall): Promise<Addition | undefined>;
  /** Whether a built-in rule that the action matches doesn't apply, for a reason that only the feature knows. */
  waives?(project: Project, rule: string, analysis: Analysis, caller: Caller): Promise<boolean>;
  /** Answers a rule's `require.invariant`. `problems` are those that left the answer standing. */
  checkInvariants?(project: Project, request: InvariantRequest): Promise<CheckAnswer & { problems: string[] }>;
  /** The rules that the session's earlier edits still break. It is asked before a commit, a push and a finish. */
  unrepaired?(project: Project, caller: Caller): Promise<Finding[]>;
  /** It is asked only when an action would destroy something that git doesn't hold, and at a finish. */
  agentEdits?(project: Project): Promise<AgentEdits | undefined>;
  diagnose?(project: Project): Promise<DoctorFinding[]>;
}
