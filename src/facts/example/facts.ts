import type { Facts, FolderEntry } from "../../core/facts.ts";
import { ancestors, dirname, isWithin, resolvePath, within } from "../../core/paths.ts";
import type { FileQuery, FoundFiles } from "../../core/repository.ts";
import type { Given } from "../../core/rule/constraint.ts";

export const EXAMPLE_ROOT = "/home/user/project";

/** The world of a rule's examples: a clean checkout on the branch `feature`, unless `given` says otherwise. */
export class ExampleFacts implements Facts {
  readonly home = "/home/user";
  readonly temp = "/tmp";
  private readonly given: Given;
  private readonly files: Map<string, string>;

  constructor(given: Given) {
    this.given = given;
    this.files = new Map(
      Object.entries(given.files ?? {}).map(([path, text]) => [resolvePath(EXAMPLE_ROOT, path), text]),
    );
  }

  kind(path: string): "file" | "folder" | undefined {
    if (this.files.has(path)) return "file";
    return path === `${EXAMPLE_ROOT}/.git` || this.contents(path).length > 0 ? "folder" : undefined;
  }

  text(path: string): string | undefined {
    return this.files.get(path);
  }

  names(folder: string): string[] {
    return [
      ...new Set(
        this.contents(folder).map(({ path }) => within(folder.replace(/(?<=.)\/$/, ""), path)?.split("/")[0] ?? ""),
      ),
    ];
  }

  contents(folder: string): FolderEntry[] {
    return [...this.files.keys()]
      .filter((path) => within(folder.replace(/(?<=.)\/$/, ""), path))
      .map((path) => ({ path }));
  }

  findFiles(folder: string, { enters, picks }: FileQuery): FoundFiles {
    const isReached = (file: string) =>
      [...ancestors(dirname(file))].every((each) => !within(folder, each) || enters(each));
    const paths = this.contents(folder).map(({ path }) => path);
    return { paths: paths.filter((path) => isReached(path) && picks(path)), complete: true };
  }

  real(path: string): string {
    return path;
  }

  checkout(path: string): string | undefined {
    return isWithin(EXAMPLE_ROOT, path) ? EXAMPLE_ROOT : undefined;
  }

  branches(): string[] {
    return [this.given.branch ?? "feature"];
  }

  unsaved(): string[] {
    return this.given.unsaved ? ["unsaved work"] : [];
  }

  swept(): FolderEntry[] {
    return [];
  }

  committed(): boolean {
    return false;
  }

  gitHooks(): string[] {
    return this.contents(`${EXAMPLE_ROOT}/.git/hooks`).map(({ path }) => path);
  }

  gitAlias(): undefined {
    return undefined;
  }

  packages(): Map<string, string> {
    return new Map();
  }
}
