import { filtersOf } from "../../core/filters/table.ts";
import { capturedNames } from "../../core/parts/capture.ts";
import { namesIn } from "../../core/parts/names.ts";
import { REQUIREMENT_KEYS } from "../../core/requirements/table.ts";
import {
  type Condition,
  type Example,
  FILE_TRIGGERS,
  type Requirement,
  TRIGGERS,
  type Trigger,
  triggerOf,
} from "../../core/rule/constraint.ts";

/** A fault's position in the front matter, and its message. */
export type Fault = [path: (string | number)[], message: string];

const WRITES: Trigger[] = ["write", "create", "edit", "delete"];

function impossible(condition: Condition, trigger: Trigger | undefined): string | undefined {
  // Of all commands, only a commit and `git add` have code to look at.
  if (condition.code && condition.run?.every((command) => !/\bgit\b/.test(command)) && trigger === "run") return "code";
  return trigger && filtersOf(condition).find(({ triggers }) => triggers?.includes(trigger) === false)?.key;
}

/** Whether one effect can match both triggers. A file effect also matches the command that causes it. */
function overlap(when: Trigger | undefined, unless: Trigger | undefined): boolean {
  if (!when || !unless || when === unless) return true;
  if (when === "pattern") return unless !== "finish" && unless !== "audit";
  if (unless === "run") return (FILE_TRIGGERS as readonly Trigger[]).includes(when);
  return WRITES.includes(when) && WRITES.includes(unless) && (when === "write" || unless === "write");
}

function triggerFaults(path: Fault[0], item: { [Key in Trigger]?: unknown }): Fault[] {
  const [first, second] = TRIGGERS.filter((trigger) => item[trigger] !== undefined);
  if (second)
    return [
      [
        [...path, second],
        `"${first}" and "${second}" are both triggers, and one effect can't be both. Use a list, with one in each item.`,
      ],
    ];
  return Object.keys(item).length === 0
    ? [[path, `${path[0]}: is empty. Give it a trigger, such as "run" or "write".`]]
    : [];
}

/** A word processor makes a long dash of either one hyphen or two. */
function dashFaults(path: Fault[0], { run }: Condition): Fault[] {
  const [word] = /(?<![^\s|])[\u2013\u2014]-?\w\S*/.exec(run?.join(" ") ?? "") ?? [];
  return word
    ? [[[...path, "run"], `run: "${word}" starts with a long dash, which no option does. Type - or --.`]]
    : [];
}

/** Combinations that can never hold, and so would leave a rule silently dead. */
export function conditionFaults(when: Condition[], unless: Condition[]): Fault[] {
  const faults = when.flatMap((condition, index): Fault[] => {
    const key = impossible(condition, triggerOf(condition));
    const never: Fault[] = key
      ? [[["when", index, key], `"${key}" can never hold together with "${triggerOf(condition)}".`]]
      : [];
    return [...triggerFaults(["when", index], condition), ...dashFaults(["when", index], condition), ...never];
  });
  for (const [index, excuse] of unless.entries()) {
    faults.push(...triggerFaults(["unless", index], excuse), ...dashFaults(["unless", index], excuse));
    const fits = (trigger: Trigger | undefined) => overlap(trigger, triggerOf(excuse)) && !impossible(excuse, trigger);
    if (when.length === 0) faults.push([["unless"], '"unless" needs a "when".']);
    else if (!when.map(triggerOf).some(fits))
      faults.push([["unless", index], 'this "unless" can never hold for what "when" picks.']);
  }
  return faults;
}

/** A folder or a shell command can't stand for any word, so its named parts must always have a value. */
function partFaults(when: Condition[], { ran = [], passes = [] }: Requirement): Fault[] {
  const sets = capturedNames(when);
  const faults = (path: Fault[0], names: string[]) =>
    names
      .filter((name) => !sets.every((set) => set.includes(name)))
      .map(
        (name): Fault => [
          path,
          `<${name}> needs a value here, so each glob in "when" must have it, as in packages/<${name}>/.`,
        ],
      );
  return [
    ...ran.flatMap((each, index) => faults(["require", "ran", index, "in"], namesIn([each.in ?? ""]))),
    // In a shell command, text such as `<div>` is a named part only if the rule captures it.
    ...faults(
      ["require", "passes"],
      namesIn(passes).filter((name) => sets.flat().includes(name)),
    ),
  ];
}

export function requirementFaults(when: Condition[], require: Requirement | undefined): Fault[] {
  if (!require) {
    const endless = when.findIndex(
      (each) => each.finish && !filtersOf(each).some(({ narrowsFinish }) => narrowsFinish),
    );
    return endless < 0
      ? []
      : [[["when", endless, "finish"], 'this would refuse every finish. Add a "require" or a "changed".']];
  }
  if (when.length === 0) return [[["require"], '"require" needs a "when", which says before what it is required.']];
  if (Object.keys(require).length === 0)
    return [[["require"], `require: is empty. Give it one of: ${REQUIREMENT_KEYS.join(", ")}.`]];
  const did = require.did?.flatMap((condition, index) => triggerFaults(["require", "did", index], condition)) ?? [];
  return [...did, ...partFaults(when, require)];
}

export function exampleFaults(path: Fault[0], example: Example): Fault[] {
  return triggerOf(example)
    ? triggerFaults(path, example)
    : [[path, `an example needs one of: ${TRIGGERS.join(", ")}.`]];
}
