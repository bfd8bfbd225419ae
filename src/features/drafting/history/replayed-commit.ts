import type { Action } from "../../../core/action.ts";
import type { Analysis, FileEffect } from "../../../core/effect.ts";
import type { Facts } from "../../../core/facts.ts";
import type { MatchContext } from "../../../core/match/context.ts";
import { nativeSearch } from "../../../core/match/regex.ts";
import { cached } from "../../../core/memo.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Constraint } from "../../../core/rule/constraint.ts";
import { type Finding, judge } from "../../../core/verdict/judge.ts";
import { effectsOf } from "../../../enforce/effects.ts";
import { ExampleChecks } from "../../../facts/example/checks.ts";
import type { Project } from "../../../project/project.ts";
import { belongsToRules } from "../../../rules/load/folder.ts";
import { quoted } from "../../../shell/quote.ts";
import type { FileDiff, Hunk } from "../../audit/diff-format.ts";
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

const textOf = (hunks: Hunk[]) => hunks.map(({ text }) => text).join("\n");

function analysisOf(changes: Change[]): Analysis {
  const effectOf = ({ file: { kind }, path, after }: Change): FileEffect =>
    kind === "delete" ? { kind, path } : { kind, path, change: { kind: "replace", text: after } };
  return { effects: changes.map(effectOf), unresolved: [] };
}

/** A commit as the actions that would have made it, judged through the same matching as the hook. */
export class ReplayedCommit {
  readonly commit: MergedCommit;
  readonly changes: Change[];
  private readonly project: Project;
  private readonly world: ReplayedSession;
  private readonly writes: MatchContext;
  private readonly steps = new Map<string, MatchContext>();

  constructor(project: Project, commit: MergedCommit) {
    this.project = project;
    this.commit = commit;
    this.changes = commit.files.flatMap((file) => {
      const path = `${project.checkout?.root}/${file.path}`;
      // A rule's own file quotes what the rule forbids.
      if (belongsToRules(project.rules.own.directory, path)) return [];
      const [before, after] = file.size > MOST_DIFF_LENGTH ? ["", ""] : [textOf(file.removed), textOf(file.added)];
      return { file, path, before, after };
    });
    const { root, environment } = project;
    const paths = this.changes.map(({ path }) => path);
    this.world = Object.assign(new ReplayedSession(root, environment.home), {
      uncommitted: () => paths.map((path) => ({ path, states: ["staged" as const] })),
      changedInSession: () => paths,
      sinceMergeBase: () => paths,
      unpushed: () => paths,
    });
    this.writes = {
      analysis: analysisOf(this.changes),
      facts: this.factsWith(this.changes),
      history: this.world,
      checks: new ExampleChecks({}),
      required: [],
      area: { rootOf: (path) => (isWithin(root, path) ? root : undefined), covers: () => true },
      search: nativeSearch,
    };
  }

  judgeWrites(rule: Constraint): Finding | undefined {
    return judge(rule, this.writes);
  }

  judgeWrite(rule: Constraint, change: Change): Finding | undefined {
    return judge(rule, { ...this.writes, analysis: analysisOf([change]), facts: this.factsWith([change]) });
  }

  /** The commit itself, and the push, pull request and finish that it stands for. Only the first has a known text. */
  judgeSteps(rule: Constraint): Finding | undefined {
    const readsText = [...rule.when, ...rule.unless].some(({ text }) => text);
    const runs = rule.when.flatMap(({ run = [] }) => run).join(" ");
    const commands = [
      /\bcommit\b/.test(runs) && `git commit -m ${readsText ? quoted(this.commit.message) : "message"}`,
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

  /** No command stands for a finish. */
  private stepContext(command: string): MatchContext {
    const action: Action = command ? { kind: "shell", command } : { kind: "finish" };
    return { ...this.writes, facts: this.world, analysis: effectsOf(action, { cwd: this.project.root }, this.world) };
  }

  private factsWith(changes: Change[]): Facts {
    const text = (path: string) => changes.find((each) => each.path === path && each.file.kind !== "create")?.before;
    return Object.assign(Object.create(this.world), { text });
  }
}
