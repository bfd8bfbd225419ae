import type { StoredEvent } from "../core/events/events.ts";
import type { Constraint } from "../core/rule/constraint.ts";
import type { Project } from "./project.ts";

type Mark = { private?: true };

/**
 * For the data of an event about the person's own rule, or another repository's. It is settled as the event is
 * recorded, because the rule may be gone by the time that the event would be sent.
 */
export function privacyMark(project: Project, rule: Constraint | undefined): Mark {
  if (!rule || rule.origin === "pack") return {};
  const isHere = ({ id, statement }: Constraint) => id === rule.id && statement === rule.statement;
  const isShared =
    rule.origin !== "personal" &&
    (project.rules.own.constraints.some(isHere) || project.rules.team.constraints.some(isHere));
  return isShared ? {} : { private: true };
}

export const isPrivate = ({ data }: StoredEvent): boolean => (data as Mark).private === true;
