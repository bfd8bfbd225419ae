import type { Caller } from "../core/action.ts";
import { displayPath } from "../core/paths.ts";
import { describeProblem, type Problem } from "../core/rule/constraint.ts";
import { excerpt } from "../core/secrets/redact.ts";
import type { Project } from "./project.ts";

const MOST_SHOWN = 5;

export function showProblem(problem: Problem, project: Project): string {
  return describeProblem({ ...problem, file: displayPath(problem.file, project.root, project.world.home) });
}

/** The texts that this session hasn't been told yet. If that can't be known, all of them. */
export async function notYetTold(project: Project, caller: Caller, texts: string[]): Promise<string[]> {
  if (texts.length === 0 || !caller.session) return texts;
  const fresh: string[] = [];
  for (const text of texts) {
    if (
      await project.history
        .append({ kind: "notice", session: caller.session, key: text, data: { text: excerpt(text) } })
        .catch(() => true)
    )
      fresh.push(text);
  }
  return fresh;
}

/** One message for the person. */
export function noticeOf(texts: string[]): string | undefined {
  const more = texts.length > MOST_SHOWN ? [`${texts.length - MOST_SHOWN} more: run \`constraints status\`.`] : [];
  return texts.length === 0
    ? undefined
    : [...texts.slice(0, MOST_SHOWN), ...more].map((text) => `Constraint Engine: ${text}`).join("\n");
}
