import { requirementsOf } from "../../core/requirements/table.ts";
import { type Constraint, type Example, triggerOf } from "../../core/rule/constraint.ts";
import { describeCondition } from "../../core/verdict/violation.ts";
import type { Project } from "../../project/project.ts";
import { type AdmitOptions, recordsOf } from "./admit.ts";
import type { TrackRecord } from "./history/track-record.ts";

/** What a person needs to decide on a draft. Each list has one line for each item. */
export interface DraftReview {
  id: string;
  when: string[];
  unless: string[];
  require: string[];
  stops: string[];
  passes: string[];
  record: TrackRecord;
}

function exampleLine(example: Example): string {
  const { run, text, given = {} } = example;
  const trigger = triggerOf(example) ?? "run";
  const subject = trigger === "finish" || trigger === "pattern" ? "" : ` ${example[trigger]}`;
  const { files: _, ...state } = given;
  const setting = Object.entries(state).map(([key, value]) => `${key}: ${value}`);
  const action = run ?? `${trigger}${subject}${text ? `: ${text}` : ""}`;
  return `${action}${setting.length > 0 ? ` (${setting.join("; ")})` : ""}`.replace(/\s+/g, " ");
}

export async function review(project: Project, rules: Constraint[], options: AdmitOptions): Promise<DraftReview[]> {
  const records = await recordsOf(project, rules, options);
  return rules.map(({ id, when, unless, require, examples }, at) => ({
    id,
    when: when.map((each) => describeCondition(each)),
    unless: unless.map((each) => describeCondition(each)),
    require: requirementsOf(require).flatMap(({ key, wanted, describe }) =>
      describe(wanted).map((each) => `${key}: ${each}`),
    ),
    stops: examples.stop.map(exampleLine),
    passes: examples.pass.map(exampleLine),
    record: records[at] as TrackRecord,
  }));
}
