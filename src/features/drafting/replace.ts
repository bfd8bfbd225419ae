import { basename, dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { writeAtomically } from "../../files/text.ts";
import { setFrontMatter } from "../../files/yaml-edit.ts";
import type { Project } from "../../project/project.ts";
import { type Draft, draftOf } from "./drafts.ts";
import { parseRule } from "./rule-text.ts";
import { faultsOf } from "./testing/verify.ts";

/** Gives a draft a new text, if that passes the verifier. It keeps its id and its file, and stays a draft. */
export async function replaceDraft(
  project: Project,
  id: string,
  text: string,
  name: string,
): Promise<{ draft?: Draft; faults: string[] }> {
  const { rule, ownId, faults: unreadable } = parseRule(text, name);
  const faults = rule ? await faultsOf(rule) : unreadable;
  if (!rule || faults.length > 0) return { faults };
  const old = project.rules.own.constraints.find((each) => each.id === id && each.state === "draft");
  if (!old) throw new InputError(`${id} isn't one of this project's drafts, so nothing was changed.`);
  const { file, created, version } = old;
  const fields = {
    ...(created && !rule.created && { created }),
    ...(version && !rule.version && { version }),
    ...((ownId ?? basename(file, ".md")) !== id && { id: JSON.stringify(id) }),
    ...(basename(dirname(file)) !== "draft" && { status: "draft" }),
  };
  return project.history.audited(id, undefined, () => {
    writeAtomically(file, Object.keys(fields).length > 0 ? setFrontMatter(text, fields, name) : text);
    return ["draft edited", { draft: draftOf(project, { ...rule, id, file, state: "draft" }, false), faults }];
  });
}
