import type { Surroundings } from "../evidence/expected-runs.ts";
import type { FollowedTests, RunRecord, Snapshot, TestRun } from "../evidence/history.ts";
import type { LineWrites } from "../evidence/line-writes.ts";
import type { BreakerStep } from "../verdict/breaker.ts";
import type { Duration } from "../verdict/prompt-commands.ts";
import type { Violation } from "../verdict/violation.ts";
import type { Occurrence, SharedOccurrence, Trace, Vote } from "./observation.ts";

/** A run of a required command whose outcome is still to come. */
export interface StartedRun {
  pattern: string;
  command: string;
  root: string;
  dir: string;
  snapshot: Snapshot;
  doubt?: string;
  narrowed?: boolean;
  /** If the line succeeds, the run did; and if the line fails, the run did. */
  proven?: boolean;
  answerable: boolean;
  /** The command whose status the agent's shell may report. */
  reported?: { digest: string; answerable: boolean };
  quiet?: boolean;
  writes?: LineWrites;
  /** Set for a run of the tests that is followed although no rule requires it. */
  tests?: FollowedTests;
}

export type StepOutcome = "passed" | "failed" | "unknown" | "pending";

/** An action as invariants see it. Only a project with a `require.invariant` rule records these. */
export interface InvariantStep {
  /** The command line, or the name of the tool. */
  command?: string;
  tool?: string;
  outcome: StepOutcome;
  commands: { text: string; outcome: StepOutcome }[];
  files: { path: string; effect: "read" | "write" | "delete" }[];
}

/** What each kind of event carries. Text is redacted before it gets here. */
export interface EventData {
  violation: Violation & {
    action: string;
    verdict: string;
    host?: string;
    agent?: string;
    /** Identifies the call, and the action, without holding either. */
    call?: string;
    digest?: string;
    path?: string;
    /** It may count towards the rule's circuit breaker. */
    countable?: boolean;
  };
  /** Parts of a command that couldn't be turned into effects. */
  unresolved: { parts: { kind: string; source: string }[] };
  /** Paths that an action created, and existing ones that a shell command rewrote. */
  files: { created: string[]; rewritten: string[] };
  /** A command is about to make edits that can't be predicted: anywhere, or only at or under these paths. */
  editing: { anywhere: boolean; paths: string[] };
  /** Such an edit broke a rule. `record` is the call's id in the record of changes; `committed`, that it also committed the file. */
  unrepaired: { record: string; path: string; committed: boolean };
  /** The edit in this `unrepaired` event was put right, or let through. */
  repaired: { event: string };
  /** A shell command ended; it had started at this time. */
  command: { started: number };
  /** The person was told something, which needn't be repeated in this session. */
  notice: { text: string };
  /** A hook delivered the nth call of an action. */
  delivery: { nth: number };
  /** Text for the agent that waits for the end of a call. */
  postponed: { text: string };
  /** A call that matters to a requirement began. `requested` means that its shell was asked for each run's status. */
  started: Surroundings & { runs: StartedRun[]; did: string[]; requested?: boolean };
  /** Files that required commands made, each as it was left. */
  byproducts: { files: Snapshot["changed"] };
  /** A required command ran. */
  run: RunRecord;
  /** The project's tests ran. */
  tests: TestRun;
  /** An action added tests to a file. Each name is kept as its `nameKey`. */
  "wrote-tests": { path: string; names: string[] };
  /** A `did` condition was met. */
  did: Record<string, never>;
  /** The working files when the session began, and the newest entry in the reflog then. */
  baseline: Snapshot & { reflog?: string };
  /** The agent's turn ended, or a finish was refused. */
  turn: Record<string, never>;
  refusal: Record<string, never>;
  /** An action kept the rule, which puts right the turn's earlier violations of it. */
  kept: { path?: string };
  /** The first action that went through after a stop in its session. */
  sequel: { action: string };
  /** The person let a call through the host's own prompt. */
  consented: { call: string };
  breaker: { step: BreakerStep["step"] };
  /** A person approved the working files. */
  approval: { snapshot: Snapshot; by: string };
  /** With `digest`, it is only for that action. */
  override: { reason: string; duration: Duration; by: string; digest?: string };
  /** The person withdrew the override whose event has this id. */
  revoked: { override: string; reason: string };
  /** The person let the action with this digest through, once. */
  allowance: { digest: string; action: string };
  /** An override or allowance was spent by a call, or claimed by a session. */
  taken: { by: string };
  /** An action went through under an override. */
  overridden: { action: string; reason: string; call?: string };
  /** A person gave or took back trust in the text of a command, or of a question to a model. */
  trust: { trusted: boolean; by: string };
  /** A model's answer. Its id stands for the rule, the model and the content. */
  judgement: { keeps: boolean; reason: string };
  /** A model was asked. */
  model: { failure?: string };
  step: InvariantStep;
  /** A step of a live session, in which mistakes are looked for. */
  trace: Trace;
  occurrence: Occurrence;
  vote: Vote;
  /** A person asked to hear no more of an observation, or took that back. */
  muted: { observation: string; muted: boolean };
  /** A teammate's occurrence. */
  shared: SharedOccurrence;
  /** An address of one form answered this command. */
  answered: { command: string };
  /** A transcript was read, as it was when it had this stamp. */
  transcript: { stamp: string };
  /** An observation was drafted, and the person was told. `existing` is the rule that checked the same already. */
  drafted: { existing?: string };
  /** A person changed a rule, a setting or a circuit. */
  change: { what: string; reason?: string; by: string };
}

export type EventKind = keyof EventData;

export interface NewEvent<Kind extends EventKind = EventKind> {
  /** Globally unique. An event whose id is already stored is dropped. */
  id: string;
  time: number;
  repository: string;
  kind: Kind;
  session?: string;
  /** The subject: a rule's id, or what `event-subjects.ts` names for this kind. */
  rule?: string;
  data: EventData[Kind];
}

export interface StoredEvent<Kind extends EventKind = EventKind> extends NewEvent<Kind> {
  /** The order in which this machine stored it. */
  seq: number;
}

export interface EventQuery<Kind extends EventKind> {
  repository: string;
  kind: Kind;
  id?: string;
  session?: string;
  rule?: string;
  /** Only runs in this folder. */
  dir?: string;
  since?: number;
  /** Only events stored after the one with this `seq`. */
  after?: number;
  /** Only events up to the one with this `seq`. */
  through?: number;
  limit?: number;
  /** Newest by the order of storing and not by the clock, which may have been set back. */
  asStored?: boolean;
}

/** How long each kind is kept, in days. Kinds that aren't listed are audit entries, which are never dropped. */
export const RETENTION: Partial<Record<EventKind, number>> = {
  violation: 400,
  breaker: 400,
  kept: 400,
  sequel: 400,
  consented: 400,
  unresolved: 30,
  files: 30,
  command: 30,
  editing: 2,
  unrepaired: 30,
  repaired: 30,
  notice: 30,
  run: 30,
  byproducts: 30,
  tests: 30,
  "wrote-tests": 30,
  did: 30,
  step: 30,
  baseline: 30,
  turn: 30,
  refusal: 30,
  judgement: 14,
  model: 2,
  started: 2,
  delivery: 30,
  postponed: 2,
  trace: 2,
  transcript: 400,
  answered: 400,
};
