import type { Action } from "../../../core/action.ts";
import type { Analysis, FileEffect } from "../../../core/effect.ts";
import type { Facts } from "../../../core/facts.ts";
import { lineFiltersOf } from "../../../core/filters/table.ts";
import type { MatchContext } from "../../../core/match/context.ts";
import { lineRegexes, nativeSearch } from "../../../core/match/regex.ts";
import { cached } from "../../../core/memo.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { mayMatch } from "../../../core/syntax/rule.ts";
import { type Finding, judge } from "../../../core/verdict/judge.ts";
import { effectsOf } from "../../../enforce/effects.ts";
import { ExampleChecks } from "../../../facts/example/checks.ts";
import type { FileDiff } from "../../../facts/git/diff-format.ts";
import type { Project } from "../../../project/project.ts";
import { belongsToRules } from "../../../rules/load/folder.ts";
import { quoted } from "../../../shell/quote.ts";
import { ReplayedSession } from "../testing/replayed-session.ts";
import type { MergedCommit } from "./merged-commits.ts";

/** One file's change. A diff has only the changed lines of each side. */
interface Change {
  file: FileDiff;
  path: string;
  before: string;
  after: string;
}

/** A larger change is generated or vendored. */
const MOST_DIFF_LENGTH = 500_000;
/** `git revert` writes this message itself, so a rule about messages would never have seen it. */
const WRITTEN_BY_GIT = /^(Revert|Reapply) "/;

/** Most changes match no rule's paths, so each side's text is made when it is first needed. */
class ChangedLines implements Change {
  readonly file: FileDiff;
  readonly path: string;
  private readonly texts: { removed?: string; added?: string } = {};

  constructor(file: FileDiff, path: string) {
    this.file = file;
    this.path = path;
  }

  get before(): string {
    return this.textOf("removed");
  }

  get after(): string {
    return this.textOf("added");
  }

  private textOf(side: "removed" | "added"): string {
    this.texts[side] ??=
      this.file.source.length > MOST_DIFF_LENGTH ? "" : this.file[side].map(({ text }) => text).join("\n");
    return this.texts[side];
  }
}

/** A quick test that rules out most changes, before they are made into effects. */
export function mayFireOn({ when }: Constraint, change: Change): boolean {
  const isIn = (regexes: string[], text: string) => lineRegexes(regexes).some((regex) => text.search(regex) >= 0);
  return when.some(
    ({ text, removes, code }) =>
      (!text || isIn(text, change.after)) &&
      (!removes || isIn(removes, change.before)) &&
      (!code || code.some((pattern) => mayMatch(pattern, change.after))),
  );
}

function analysisOf(changes: Change[], withText = false): Analysis {
  const effectOf = (change: Change): FileEffect => {
    const { file, path } = change;
    const hasText = withText && file.kind !== "delete";
    return { kind: file.kind, path, change: hasText ? { kind: "replace", text: change.after } : undefined };
  };
  return { effects: changes.map(effectOf), unresolved: [] };
}

/** A commit as the actions that would have made it, judged through the same matching as the hook. */
export class ReplayedCommit {
  readonly commit: MergedCommit;
  readonly changes: Change[];
  private readonly project: Project;
  private readonly world: ReplayedSession;
  private readonly context: MatchContext;
  private readonly steps = new Map<string, MatchContext>();

  constructor(project: Project, commit: MergedCommit) {
    this.project = project;
    this.commit = commit;
    this.changes = commit.files.flatMap((file) => {
      const path = `${project.checkout?.root}/${file.path}`;
      // A rule's own file quotes what the rule forbids.
      if (belongsToRules(project.rules.own.directory, path)) return [];
      return new ChangedLines(file, path);
    });
    const { root, environment } = project;
    const paths = this.changes.map(({ path }) => path);
    this.world = Object.assign(new ReplayedSession(root, environment.home), {
      uncommitted: () => paths.map((path) => ({ path, states: ["staged" as const] })),
      changedInSession: () => paths,
      sinceMergeBase: () => paths,
      unpushed: () => paths,
    });
    this.context = {
      analysis: analysisOf([]),
      facts: this.world,
      history: this.world,
      checks: new ExampleChecks({}),
      required: [],
      area: { rootOf: (path) => (isWithin(root, path) ? root : undefined), covers: () => true },
      search: nativeSearch,
    };
  }

  judgeWrites(rule: Constraint, changes: Change[]): Finding | undefined {
    if (changes.length === 0) return undefined;
    const isPathRule = rule.when.every((condition) => lineFiltersOf(condition).length === 0);
    const analysis = analysisOf(changes, !isPathRule || rule.unless.length > 0);
    return judge(rule, { ...this.context, analysis, facts: this.factsWith(changes) });
  }

  /** Judges the commit, and the push, pull request and finish that would follow it. Only the commit's text is known. */
  judgeSteps(rule: Constraint): Finding | undefined {
    const readsText = [...rule.when, ...rule.unless].some(({ text }) => text);
    const runs = rule.when.flatMap(({ run = [] }) => run).join(" ");
    const commands = [
      /\bcommit\b/.test(runs) &&
        !(readsText && WRITTEN_BY_GIT.test(this.commit.message)) &&
        `git commit -m ${readsText ? quoted(this.commit.message) : "message"}`,
      !readsText && /\bpush\b/.test(runs) && "git push",
      !readsText && /\bpr\b/.test(runs) && "gh pr create",
      rule.when.some(({ finish }) => finish) && "",
    ].filter((command) => command !== false);
    return commands
      .map((command) =>
        judge(
          rule,
          cached(this.steps, command, () => this.stepContext(command)),
        ),
      )
      .find((finding) => finding?.violation || finding?.unchecked);
  }

  /** An empty command means a finish. */
  private stepContext(command: string): MatchContext {
    const action: Action = command ? { kind: "shell", command } : { kind: "finish" };
    return { ...this.context, analysis: effectsOf(action, { cwd: this.project.root }, this.world) };
  }

  private factsWith(changes: Change[]): Facts {
    const text = (path: string) => changes.find((each) => each.path === path && each.file.kind !== "create")?.before;
    return Object.assign(Object.create(this.world), { text });
  }
}
