import { type Effect, type RunEffect, withWrappers } from "../effect.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { matchesRun } from "../match/run-match.ts";
import { join } from "../paths.ts";
import type { Ran } from "../rule/constraint.ts";
import { excerpt, MARK } from "../secrets/redact.ts";
import { listed, showPath } from "../verdict/violation.ts";
import { earlier, stagedThenChanged, writesAmong } from "./changes.ts";
import { claimsOn, dirOf, isLogOf, rootFor, whyHidden } from "./claims.ts";
import type { RunRecord, Snapshot } from "./history.ts";
import { isInert, isRewriter } from "./inert.ts";
import { leftOutBy } from "./left-out.ts";

/** Decides whether the recorded evidence is valid for the files as they will be when an effect happens. */
export class Proof {
  private readonly effect: Effect;
  private readonly context: MatchContext;
  private readonly root: string;
  private readonly watch: string[] | undefined;

  constructor(effect: Effect, context: MatchContext, watch?: string[]) {
    this.effect = effect;
    this.context = context;
    this.root = rootFor(effect, context);
    this.watch = watch;
  }

  /** Why the command hasn't provably succeeded, or undefined if it has. A hint is given only for a rule's `first`. */
  lacksRun(ran: Ran, first: boolean): string | undefined {
    const before = earlier(this.effect, this.context);
    const after = (this.effect.kind === "run" ? this.effect : this.effect.via)?.after ?? [];
    const inLine = claimsOn(ran, before, this.context)
      .filter(({ root }) => root === this.root)
      .map(({ run, narrowed }) => {
        const why = narrowed ?? (after.includes(run) ? undefined : whyHidden(run.hidden));
        return why
          ? `\`${excerpt(run.source, 80)}\` ${why}`
          : this.disturbance(before.slice(before.indexOf(run) + 1), run);
      });
    if (inLine.includes(undefined)) return this.untestedInIndex() ?? this.leftOut();
    const stored: (string | undefined)[] = [];
    for (const pattern of ran.any) if (!stored.includes(undefined)) stored.push(this.lacksRecord(pattern, dirOf(ran)));
    if (stored.includes(undefined)) return this.disturbance(before) ?? this.untestedInIndex() ?? this.leftOut();
    return (
      inLine.at(-1) ??
      stored.find(Boolean) ??
      `\`${ran.any[0]}\` hasn't been run${first ? " (a command that only mentions it doesn't count)" : ""}`
    );
  }

  lacksApproval(name: string): string | undefined {
    const changes = this.context.history.approvals(name).map((snapshot) => this.changedSince(snapshot));
    if (changes.some((paths) => paths.length === 0)) return this.disturbance(earlier(this.effect, this.context));
    return changes[0]
      ? `${this.names(changes[0])} changed since the approval "${name}"`
      : `no person has given the approval "${name}"`;
  }

  /** A run sees the working files, while a plain commit takes what was staged. */
  private untestedInIndex(): string | undefined {
    const paths = this.watched(stagedThenChanged(this.effect, this.context));
    return paths.length > 0
      ? `the run saw ${this.names(paths)} with other content than is staged: \`git add\` it, or run again after \`git stash --keep-index\``
      : undefined;
  }

  /** A run also sees new files that the commit doesn't hold. */
  private leftOut(): string | undefined {
    const uses = leftOutBy(this.effect, this.context).filter(
      ({ path, usedBy }) => this.watched([path, usedBy]).length > 0,
    );
    const named = (key: "path" | "usedBy") => this.names([...new Set(uses.map((use) => use[key]))]);
    return uses.length > 0
      ? `the run saw ${named("path")}, which ${named("usedBy")} uses and the commit leaves out: \`git add\` it, or have git ignore it`
      : undefined;
  }

  /**
   * Why no recorded run counts; "" if there was none. The newest run on the same files decides, or else the newest of
   * all.
   */
  private lacksRecord(pattern: string, dir: string): string | undefined {
    let why = "";
    for (const record of this.context.history.runs(pattern, dir)) {
      // A stored command may have lost values that the rule itself spells out.
      const command = `\`${excerpt(record.command.includes(MARK) ? pattern : record.command, 80)}\``;
      const doubt = record.snapshot ? this.disturbed(record) : record.why;
      const changed = record.snapshot && !doubt ? this.changedSince(record.snapshot) : undefined;
      if (changed?.length === 0) return record.outcome === "passed" ? undefined : `${command} failed`;
      if (!changed) why ||= `${command} ${doubt}`;
      else
        why ||=
          record.outcome === "passed"
            ? `${this.names(changed)} changed since ${command} passed`
            : `${command} failed, and hasn't passed since`;
    }
    return why;
  }

  private disturbed({ disturbed = [], unseen = [], outcome }: RunRecord): string | undefined {
    const top = this.context.facts.checkout(this.root) ?? this.root;
    // A folder may hold watched files, whatever its own name.
    const watched = (paths: string[]) =>
      paths.flatMap((path) => (path.endsWith("/") ? join(top, path) : this.watched([join(top, path)])));
    const [changed, restored] = [watched(disturbed), watched(unseen)];
    if (outcome === "passed" && changed.length > 0) return `passed, but ${this.names(changed)} changed while it ran`;
    return restored.length > 0
      ? `may not have seen ${this.names(restored)} as it is now, because its command line wrote there: run it in a command of its own`
      : undefined;
  }

  private changedSince(snapshot: Snapshot): string[] {
    return this.watched(this.context.history.changedSince(snapshot, this.root));
  }

  /** Why these effects of the same line may change the files. The effects of the run `proven` itself are ignored. */
  private disturbance(effects: Effect[], proven?: RunEffect): string | undefined {
    const { analysis, history, required } = this.context;
    const isRequired = (run?: RunEffect) => withWrappers(run).some((each) => matchesRun(required, each, this.context));
    const paths = writesAmong(effects, this.root)
      .filter((write) => !(proven && isLogOf(proven, write)))
      .map(({ path }) => path);
    const written = history.fingerprinted(this.watched(paths), this.root);
    if (written.length > 0) return `${this.names(written)} would change first, in this same command`;
    const wrappers = withWrappers(this.effect.via);
    const opaque = effects.find(
      (each): each is RunEffect =>
        each.kind === "run" && !each.elsewhere && !isInert(each) && !isRequired(each) && !wrappers.includes(each),
    );
    const end = earlier(this.effect, this.context).length;
    const rewritesFiles = (source: string) =>
      effects.some((each) => each.kind === "run" && each.source === source && isRewriter(each));
    const unknown = analysis.unresolved.find(
      ({ kind, source, position = 0 }) =>
        (kind === "program" || (kind === "path" && rewritesFiles(source))) &&
        position <= end &&
        position >= end - effects.length,
    );
    const source = (opaque ?? unknown)?.source;
    return source === undefined
      ? undefined
      : `\`${excerpt(source, 80)}\` may change files first: run it in a command of its own`;
  }

  private watched(paths: string[]): string[] {
    const { watch, context } = this;
    // The checkout's own path stands for changes whose names aren't known.
    const top = watch && (context.facts.checkout(this.root) ?? this.root);
    return watch ? paths.filter((path) => path === top || matchesGlobs(watch, path, basesOf(path, context))) : paths;
  }

  private names(paths: string[]): string {
    return listed(
      paths.map((path, index) => (index < 5 ? showPath(path, this.context) : path)),
      5,
    );
  }
}
