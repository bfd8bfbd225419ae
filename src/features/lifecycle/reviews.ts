import { type Constraint, inForce } from "../../core/rule/constraint.ts";
import { daysUnreviewed, REVIEW_DAYS } from "../../core/rule/lifecycle.ts";
import type { Project } from "../../project/project.ts";

export interface Review {
  constraint_id: string;
  /** Negative when it is overdue. */
  due_in_days: number;
  message: string;
}

const isOwn = ({ origin }: Constraint) => origin === "project" || origin === "personal";

/** Nothing expires by itself: an overdue rule stays in force. */
export function reviewsDue(project: Project): Review[] {
  return project.rules.constraints.flatMap((constraint) => {
    const days =
      isOwn(constraint) && inForce(constraint) ? daysUnreviewed(constraint, project.runtime.now()) : undefined;
    if (days === undefined || days < project.settings.lifecycle.review_reminder_days) return [];
    const { id, state } = constraint;
    const left = REVIEW_DAYS - days;
    const when =
      left > 0
        ? `is due for review in ${left} day${left === 1 ? "" : "s"}`
        : `is due for review (last reviewed ${days} days ago)`;
    return {
      constraint_id: id,
      due_in_days: left,
      message: `${id} ${when}. If it still holds: constraints lifecycle ${id} ${state} --reviewed`,
    };
  });
}

const MOST_REMINDERS = 3;

/** What the person hears as a session starts: the most overdue, and how many more there are. */
export function reviewReminders(project: Project): string[] {
  const due = reviewsDue(project).sort((a, b) => a.due_in_days - b.due_in_days);
  const more = due.length - MOST_REMINDERS;
  return [
    ...due.slice(0, MOST_REMINDERS).map(({ message }) => message),
    ...(more > 0 ? [`${more} more to review: constraints status`] : []),
  ];
}
