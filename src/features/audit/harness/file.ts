import { existsSync, readFileSync } from "node:fs";
import { InputError } from "../../../core/errors.ts";
import { writeAtomically } from "../../../files/text.ts";
import { shortPath } from "../../../project/problems.ts";
import type { Project } from "../../../project/project.ts";
import { findHarness } from "../../../rules/harness/load.ts";

export function harnessFile(project: Project): string {
  const file = findHarness(project.rulesRoot);
  if (!file) throw new InputError("No HARNESS.md found. To start one, run: constraints add --harness");
  return file;
}

/** With its byte-order mark, which writing it back must keep. */
function readExactly(file: string): string {
  try {
    return existsSync(file)
      ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file))
      : "";
  } catch (error) {
    throw error instanceof TypeError ? new InputError(`${file} isn't UTF-8. Save it as UTF-8.`) : error;
  }
}

/** Reads the file again under the store's lock, so two changes at once lose nothing. Returns its short path. */
export async function editHarness(
  project: Project,
  file: string,
  { id, what }: { id?: string; what: string },
  edit: (text: string) => string,
): Promise<string> {
  const { documentOf } = await import("../../../rules/harness/document.ts");
  const name = shortPath(project, file);
  return project.history.audited(id, undefined, () => {
    const text = readExactly(file);
    const { recognised, unclosed } = documentOf(text);
    if (unclosed)
      throw new InputError(`${name}:${unclosed}: this comment is never closed. End it with -->, then retry.`);
    if (!recognised) throw new InputError(`${name} is in another format, so it was left as it is.`);
    writeAtomically(file, edit(text));
    return [what, name];
  });
}
