import { statSync } from "node:fs";
import { InputError, messageOf } from "../core/errors.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import { readText } from "../files/text.ts";
import { invariantPath } from "./guard/invariant-files.ts";
import type { InvariantCode } from "./listener.ts";
import type { Project } from "./project.ts";

const MOST_CODE = 2 ** 20;
const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file.",
  EISDIR: "it is a folder, not a file.",
  EACCES: "you aren't allowed to read it.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it isn't UTF-8 text. Save it as UTF-8.",
};

/** Does something with a file that a person named, and says what is wrong in their terms. */
export function withInput<Value>(name: string, use: () => Value): Value {
  try {
    return use();
  } catch (error) {
    throw new InputError(`${name}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error)}`);
  }
}

export function readInput(path: string, name: string): string {
  return withInput(name, () => readText(path));
}

/** A device or a pipe might never end, and this is read before anything is trusted. */
export function readSource(path: string, name: string): InvariantCode {
  const stats = withInput(name, () => statSync(path));
  if (!stats.isFile()) throw new InputError(`${name}: it isn't a file.`);
  if (stats.size > MOST_CODE) throw new InputError(`${name}: it is larger than 1 MB, the limit for code.`);
  return { name, text: readInput(path, name) };
}

export function ruleSource(project: Project, rule: Constraint, file: string): InvariantCode {
  const roots = {
    project: (project.rules.folderOf(rule)?.location ?? project).rulesRoot,
    personal: project.rules.personal.directory,
    home: project.environment.home,
  };
  return readSource(invariantPath(rule, file, roots), file);
}
