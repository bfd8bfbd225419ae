import { lstatSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../../../core/errors.ts";
import { ancestors, isWithin, resolvePath } from "../../../core/paths.ts";
import { attempt } from "../../../facts/disk.ts";
import type { Project } from "../../../project/project.ts";

/** A file that breaks a rule. */
export interface Sample {
  path: string;
  content: string;
}

export function samplePath(project: Project, sample: Sample): string {
  const path = project.world.disk.real(resolvePath(project.environment.cwd, sample.path));
  if (!isWithin(project.root, path)) throw new InputError(`The sample ${sample.path} must be inside the project.`);
  if (lstatSync(path, { throwIfNoEntry: false }))
    throw new InputError(`${sample.path} exists. Name a new file: the sample is written for one run, then removed.`);
  return path;
}

/** The file, and any folder made for it, is gone afterwards, even if the person interrupts. */
export async function withFile<Result>(path: string, content: string, work: () => Promise<Result>): Promise<Result> {
  const made = mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { flag: "wx" });
  const remove = () => {
    rmSync(path, { force: true });
    for (const folder of ancestors(dirname(path))) if (made && isWithin(made, folder)) attempt(() => rmdirSync(folder));
  };
  process.once("exit", remove);
  try {
    return await work();
  } finally {
    process.off("exit", remove);
    remove();
  }
}
