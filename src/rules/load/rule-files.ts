import { type Dirent, readdirSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { WORKERS_FOLDER } from "../../core/rule/config.ts";
import { type Problem, STATES, type State } from "../../core/rule/constraint.ts";
import { isUnchanged, type Stamp, stampOf, stat } from "./stamp.ts";

/** Files that sit beside rules without being meant as one: notes, editors' leftovers, and our own. */
const NOT_A_RULE = /^(\.|#|readme(\.|$)|metadata\.json$|thumbs\.db$|desktop\.ini$)|(~|\.(swp|tmp|bak|orig|rej|lock))$/i;
const NOT_RULES = ["versions", WORKERS_FOLDER];

export interface RuleFileListing {
  /** Rule files by state. */
  files: Map<State, string[]>;
  problems: Problem[];
  folders: [path: string, stamp: Stamp | undefined][];
}

/** Adding, removing or renaming a file changes its folder. */
export function isCurrent({ folders }: RuleFileListing): boolean {
  return folders.every(([path, stamp]) => isUnchanged(stamp, stat(path)));
}

function entriesOf(folder: string, problems: Problem[]): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_A_RULE.test(name));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ENOTDIR")
      problems.push({ file: folder, message: `can't be read: ${messageOf(error)}` });
    return [];
  }
}

/**
 * The rule files under a folder. One that lies outside the state folders takes the `loose` state; without that it is
 * reported, as is a file with the wrong ending, so that no rule sits dead.
 */
export function listRuleFiles(top: string, wanted: readonly State[], loose?: State): RuleFileListing {
  const listing: RuleFileListing = { files: new Map(wanted.map((state) => [state, []])), problems: [], folders: [] };
  const visit = (folder: string, state: State | undefined, depth: number) => {
    listing.folders.push([folder, stampOf(stat(folder))]);
    for (const entry of entriesOf(folder, listing.problems)) {
      const file = `${folder}/${entry.name}`;
      const isRule = /\.md$/i.test(entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && !entry.name.includes("."))) {
        const inner = state ?? STATES.find((each) => each === entry.name.toLowerCase());
        if (depth < 8 && (inner ? wanted.includes(inner) : !NOT_RULES.includes(entry.name)))
          visit(file, inner, depth + 1);
      } else if (isRule && (state ?? loose)) listing.files.get((state ?? loose) as State)?.push(file);
      else if (isRule)
        listing.problems.push({ file, message: "this rule isn't loaded. Move it into active/, draft/ or retired/." });
      else if (state)
        listing.problems.push({
          file,
          message: "this file isn't loaded as a rule, because its name doesn't end in .md.",
        });
    }
  };
  visit(top, undefined, 0);
  return listing;
}
