import type { RunRecord, SessionHistory, Snapshot } from "../../core/evidence/history.ts";
import { resolvePath } from "../../core/paths.ts";
import type { Given } from "../../core/rule/constraint.ts";
import { EXAMPLE_ROOT } from "./facts.ts";

/** The past of a rule's example: nothing has changed and no requirement is met, unless `given` says so. */
export class ExampleHistory implements SessionHistory {
  readonly root = EXAMPLE_ROOT;
  private readonly given: Given;
  private readonly dirs: string[];

  /** `dirs` are the directories in which the rule wants its commands run. */
  constructor(given: Given, dirs: string[]) {
    this.given = given;
    this.dirs = dirs;
  }

  runs(command: string): RunRecord[] {
    return this.given.ran?.includes(command)
      ? this.dirs.map((dir) => ({ outcome: "passed", command, dir, snapshot: { changed: {} } }))
      : [];
  }

  approvals(name: string): Snapshot[] {
    return this.given.approval?.includes(name) ? [{ changed: {} }] : [];
  }

  did(): boolean {
    return this.given.did === true;
  }

  changedSince(): string[] {
    return [];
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

  unpushed(): string[] {
    return this.changedInSession();
  }
}
