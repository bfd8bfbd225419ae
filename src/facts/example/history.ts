import type { RunRecord, SessionHistory, Snapshot, TestRun } from "../../core/evidence/history.ts";
import { wildcard } from "../../core/match/wildcard.ts";
import { withWildcards } from "../../core/parts/names.ts";
import { resolvePath } from "../../core/paths.ts";
import type { Given } from "../../core/rule/constraint.ts";
import { EXAMPLE_ROOT } from "./facts.ts";

const BEFORE_AN_EDIT: Snapshot = { changed: {} };

/** The past of a rule's example: nothing has changed and no requirement is met, unless `given` says so. */
export class ExampleHistory implements SessionHistory {
  readonly root = EXAMPLE_ROOT;
  private readonly given: Given;

  constructor(given: Given) {
    this.given = given;
  }

  /** A given command is spelt as in the rule, with or without values in place of its named parts and wildcards. */
  runs(pattern: string, dir: string): RunRecord[] {
    const covers = (wide: string, narrow: string) => wide === narrow || wildcard(withWildcards(wide))(narrow);
    const command = this.given.ran?.find((each) => covers(each, pattern) || covers(pattern, each));
    return command === undefined ? [] : [{ outcome: "passed", command, dir, snapshot: { changed: {} } }];
  }

  testRuns(): TestRun[] {
    const { failing, untested } = this.given;
    const run = { command: "npm test", root: this.root, cwd: this.root, partial: false };
    return failing || untested
      ? [{ ...run, outcome: failing ? "failed" : "passed", snapshot: untested ? BEFORE_AN_EDIT : undefined }]
      : [];
  }

  filesGivenTest(): string[] {
    return [];
  }

  approvals(name: string): Snapshot[] {
    return this.given.approval?.includes(name) ? [{ changed: {} }] : [];
  }

  did(): boolean {
    return this.given.did === true;
  }

  changedSince(snapshot: Snapshot): string[] {
    return snapshot === BEFORE_AN_EDIT ? [`${EXAMPLE_ROOT}/src/app.ts`] : [];
  }

  uncommitted(): { path: string; states: ["staged"] }[] {
    return this.changedInSession().map((path) => ({ path, states: ["staged"] }));
  }

  changedInSession(): string[] {
    return this.given.changed?.map((path) => resolvePath(EXAMPLE_ROOT, path)) ?? [];
  }

  fingerprinted(paths: string[]): string[] {
    return paths;
  }

  lastCommit(): string[] {
    return [];
  }

  sinceMergeBase(): string[] {
    return this.changedInSession();
  }

  unpushed(): string[] {
    return this.changedInSession();
  }
}
