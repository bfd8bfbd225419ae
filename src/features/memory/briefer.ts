import type { Caller } from "../../core/action.ts";
import { isAgent } from "../../core/filters/predicates.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { DAY } from "../../core/time.ts";
import { hostOf } from "../../hosts/index.ts";
import { joined } from "../../hosts/reply.ts";
import { showProblem } from "../../project/notices.ts";
import type { Project } from "../../project/project.ts";
import type { Store } from "../../store/store.ts";
import { describeChanges } from "./changes.ts";
import { entryList, fitting, sizeOf } from "./entry-list.ts";
import { entryLine, quoted, workerBlock } from "./framing.ts";
import { openingLines, unverifiedLines } from "./opening.ts";
import { openingEntries, relevant } from "./relevance.ts";
import { SHARED_SCOPES, scopesOfSession } from "./remembered.ts";
import { Briefings } from "./store/briefings.ts";
import { Memories, type StoredEntry } from "./store/memories.ts";
import { WordIndex } from "./store/word-index.ts";
import { Told } from "./told.ts";
import { Roster } from "./workers/roster.ts";

/** In bytes. Hosts cut a hook's context at about 10,000. */
const BUDGET = { whole: 9_000, opening: 4_000, prompt: 3_000, rules: 1_500 };
const MOST_CHANGES = 50;
/** After a compaction, the share of the budget for entries that earlier prompts were about. Rules get as much again. */
const CARRIED = 0.3;
const KEPT_DAYS = 30;

/** What a session's agent is told, and when: the rules, its worker's constraints, and the remembered entries. */
export class Briefer {
  /** For the person. */
  readonly notices: string[] = [];
  private readonly project: Project;
  private readonly caller: Caller;
  private readonly scopes: string[];

  constructor(project: Project, caller: Caller) {
    this.project = project;
    this.caller = caller;
    this.scopes = scopesOfSession(caller.scope);
  }

  /** For a new context. A resumed session still has its entries, so it is told only what has changed. */
  async opening(resumed = false, waits = false): Promise<string | undefined> {
    const { session } = this.caller;
    const { runtime } = this.project;
    const { constraints } = this.project.rules;
    const worker = await this.worker(this.caller.agent);
    const [rules, room] = this.rulesBeside(worker);
    const needsStore = waits || worker !== undefined || unverifiedLines(constraints).length > 0;
    const entries = await this.withStore(needsStore && session !== undefined, (store, memories) => {
      const briefings = new Briefings(store);
      const before = new Told(session ? briefings.read(session) : null);
      const told = resumed ? before : new Told();
      if (worker) told.setWorker(worker);
      this.noteRules(told, rules);
      // A compaction may come in the middle of a task, with no prompt after it to bring these back.
      const earlier = unverifiedLines(constraints).filter((line) => before.hasRule(line) && !told.hasRule(line));
      const carried = this.ruleList(told, fitting(earlier, room * CARRIED, String));
      const recalled = this.own(memories, before.fields.recalled ?? []).filter(({ value }) => value !== null);
      told.addRecalled(recalled);
      const candidates = [
        ...this.outdated(memories, told),
        ...fitting(recalled, room * CARRIED, entryLine),
        ...openingEntries(memories, this.scopes),
      ];
      const list = entryList(told, candidates, room - sizeOf(carried), () => memories.count(this.scopes));
      const text = joined("\n\n", carried, list);
      told.fields.revision = memories.revision;
      if (waits) told.fields.waiting = this.whole(worker, rules, text);
      else this.announce(memories);
      briefings.dropBefore(runtime.now() - KEPT_DAYS * DAY);
      if (session) briefings.write(session, JSON.stringify(told.fields), runtime.now());
      return text;
    });
    return this.whole(worker, rules, entries);
  }

  /** The context is about to be compacted, and the opening can be given only at a later event. */
  async keepOpening(): Promise<void> {
    await this.opening(false, true);
  }

  /** For a sub-agent, which has a context of its own. */
  async task(name: string | undefined): Promise<string | undefined> {
    const worker = await this.worker(name);
    const [rules, room] = this.rulesBeside(worker, name);
    const entries = await this.withStore(false, (_, memories) =>
      entryList(new Told(), openingEntries(memories, this.scopes), room),
    );
    return this.whole(worker, rules, entries);
  }

  /** Handles a prompt's event. Some agents can't take context then, and get it at a later event. */
  async prompt(text: string): Promise<string | undefined> {
    const { recallAt } = hostOf(this.caller).can;
    return recallAt === "recall" ? undefined : this.recall(text, recallAt === "after");
  }

  /** What has changed since the agent was last told, and what the prompt is about. */
  async recall(prompt: string, waits = false): Promise<string | undefined> {
    const worker = await this.worker(this.caller.agent);
    return this.updating((told, memories, store, isFirst) => {
      if (isFirst) this.noteRules(told, this.rulesBeside(worker)[0]);
      const { revision } = memories;
      const hasChanges = revision !== told.fields.revision;
      const fresh = () =>
        isFirst
          ? openingEntries(memories, this.scopes)
          : memories.changedSince(this.scopes, told.fields.revision, MOST_CHANGES);
      const recalled = revision > 0 ? relevant(memories, this.scopes, prompt) : [];
      told.addRecalled(recalled);
      const candidates = [
        ...(hasChanges ? this.outdated(memories, told) : []),
        ...recalled,
        ...(hasChanges ? fresh() : []),
      ];
      told.fields.revision = revision;
      if (revision > 0 && !waits) this.announce(memories);
      const text = joined(
        "\n\n",
        told.takeWaiting(),
        worker && told.setWorker(worker) ? worker : undefined,
        this.moreRules(store, told, prompt),
        entryList(told, candidates, BUDGET.prompt),
      );
      if (!waits) return text;
      told.fields.waiting = text?.slice(-BUDGET.whole).toWellFormed();
      return undefined;
    });
  }

  /** Shows the person what the agent has saved, and hands over what was waiting. `call` is the text of the call. */
  afterCall(call: string): Promise<string | undefined> {
    return this.updating((told, memories, _, isFirst) => {
      const changes = this.announce(memories);
      // The agent needn't be told what it has just written.
      if (!isFirst && this.caller.agent === this.project.environment.worker)
        for (const each of changes)
          if (this.scopes.includes(each.scope) && call.includes(each.key)) told.addEntry(each);
      return told.takeWaiting();
    });
  }

  private whole(worker: string | undefined, rules: string[], entries: string | undefined): string | undefined {
    const [own = ""] = this.scopes;
    const scope = SHARED_SCOPES.includes(own)
      ? undefined
      : `This session's own scope for remembered preferences is ${quoted(own)}.`;
    return joined("\n\n", worker, rules.join("\n"), scope, entries);
  }

  /** The rules that hold for an agent, and the room that is left for entries. A long worker's text leaves less for both. */
  private rulesBeside(worker: string | undefined, agent = this.caller.agent): [rules: string[], room: number] {
    const share = Math.max(0.25, 1 - sizeOf(worker) / BUDGET.whole);
    const actor = { agent, worker: this.project.environment.worker };
    const concernsIt = ({ when }: Constraint) =>
      when.length === 0 || when.some((each) => !each.agent || isAgent(each.agent, actor));
    const rules = openingLines(this.project.rules.constraints.filter(concernsIt), share);
    return [rules, Math.min(BUDGET.opening, BUDGET.whole * share - sizeOf(rules.join("\n")))];
  }

  private noteRules(told: Told, shown: string[]): void {
    const lines = new Set(shown);
    for (const line of unverifiedLines(this.project.rules.constraints)) if (lines.has(line)) told.addRule(line);
  }

  /** Unverified rules that are new, or that the opening had no room for: all if they are few, else the relevant ones. */
  private moreRules(store: Store, told: Told, prompt: string): string | undefined {
    const all = unverifiedLines(this.project.rules.constraints);
    let lines = all.filter((line) => !told.hasRule(line));
    if (sizeOf(lines.join("\n")) > BUDGET.rules) {
      const matches = WordIndex.temporary(store, all).best(prompt, [{ first: 0, last: all.length - 1 }], 5);
      lines = matches.flatMap(({ id }) => all[id] ?? []);
    }
    return this.ruleList(told, lines);
  }

  private ruleList(told: Told, lines: string[]): string | undefined {
    const untold = [...new Set(lines)].filter((line) => !told.hasRule(line));
    for (const line of untold) told.addRule(line);
    return untold.length > 0 ? ["More rules of this project:", ...untold].join("\n") : undefined;
  }

  private outdated(memories: Memories, told: Told): StoredEntry[] {
    return this.own(memories, told.fields.ids).filter((entry) => told.isOutdated(entry));
  }

  /** A session may be resumed with another scope than it had. */
  private own(memories: Memories, ids: number[]): StoredEntry[] {
    return ids.length === 0 ? [] : memories.withIds(ids).filter(({ scope }) => this.scopes.includes(scope));
  }

  private announce(memories: Memories): StoredEntry[] {
    const changes = memories.takeUnseen(this.scopes);
    if (changes.length > 0) this.notices.push(describeChanges(changes));
    return changes;
  }

  /** The worker of this name, or else the session's. */
  private async worker(name: string | undefined): Promise<string | undefined> {
    const own = this.project.environment.worker;
    if (name === undefined && own === undefined) return undefined;
    const roster = new Roster(this.project);
    const [file] = [name, own].flatMap((each) => (each === undefined ? [] : (roster.fileOf(each) ?? [])));
    if (!file) {
      if (own)
        this.notices.push(
          `CONSTRAINT_ENGINE_WORKER is "${excerpt(own)}", but this project has no such worker. Run: constraints worker list`,
        );
      return undefined;
    }
    const { worker, problems } = await roster.read(file);
    this.notices.push(...problems.map((problem) => showProblem(problem, this.project)));
    return worker && workerBlock(worker);
  }

  /** Runs `work` on what the session was told, and stores the result. If two hooks get the same event, only one returns text. */
  private updating(
    work: (told: Told, memories: Memories, store: Store, isFirst: boolean) => string | undefined,
  ): Promise<string | undefined> {
    const { session } = this.caller;
    return this.withStore(false, (store, memories) => {
      const briefings = new Briefings(store);
      const old = session ? briefings.read(session) : null;
      const told = new Told(old);
      const before = old ?? JSON.stringify(told.fields);
      const text = work(told, memories, store, old === null);
      const data = JSON.stringify(told.fields);
      return !session || data === before || briefings.replace(session, old, data, this.project.runtime.now())
        ? text
        : undefined;
    });
  }

  /** If the store fails, the agent gets no entries, but the hook goes on. */
  private withStore(
    creates: boolean,
    work: (store: Store, memories: Memories) => string | undefined,
  ): Promise<string | undefined> {
    const { project } = this;
    const { runtime } = project;
    const opening = creates ? runtime.store() : runtime.existingStore();
    return this.project.history.tolerate(
      opening.then((store) => store && work(store, new Memories(store, project.repository))),
    );
  }
}
