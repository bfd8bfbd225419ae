import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { ancestors } from "../../core/paths.ts";
import { keepsCopies } from "../../core/rule/config.ts";
import type { Project } from "../../project/project.ts";
import { type Gap, storeGap, WIDE_FOLDER_GAP } from "./gaps.ts";
import { isTooWide } from "./scope.ts";
import { type LastSeen, lastSeenFile } from "./snapshot.ts";
import { ChangeStore, MB } from "./store.ts";

function diskGaps({ folder }: ChangeStore): Gap[] {
  const nearest = [...ancestors(folder)].find((each) => existsSync(each)) ?? folder;
  try {
    accessSync(`${nearest}/`, constants.W_OK);
    const { bavail, bsize } = statfsSync(nearest);
    return bavail * bsize < MB ? [storeGap(`the disk that holds ${nearest} is full.`)] : [];
  } catch (error) {
    return [storeGap(messageOf(error))];
  }
}

/** Why copies aren't being kept here, going by the config, the disk and the last call. */
export function gapsIn(project: Project): Gap[] {
  if (!keepsCopies(project.rules.personal.config, project.rules.own.config))
    return [
      { message: "No copies are kept for undo: the config has `undo: false`.", fix: "Remove that line to keep them." },
    ];
  const store = new ChangeStore(project);
  const root = project.checkout?.root ?? project.root;
  const last = isTooWide(project, root) ? [WIDE_FOLDER_GAP] : store.readJson<LastSeen>(lastSeenFile([root]))?.gaps;
  return [...diskGaps(store), ...(last ?? [])];
}
