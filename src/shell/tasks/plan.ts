import type { DataFormat } from "../../core/facts.ts";
import { ancestors, join } from "../../core/paths.ts";
import { LIMITS, PastLimit } from "../limits.ts";
import { quoted } from "../quote.ts";

/** A script, target or task, as its file defines it. */
export interface TaskDefinition {
  name: string;
  /** The other tasks that run first. */
  needs: string[];
  lines: string[];
}

/** Where task files are read from: the working tree, or the last commit. */
export interface TaskFiles {
  text(path: string): string | undefined;
  kind(path: string): "file" | "folder" | undefined;
  names(folder: string): string[];
  parse(format: DataFormat, text: string): unknown;
}

/** Text that a task runner hands to one shell. */
export interface TaskStep {
  names: string[];
  file: string;
  cwd: string | undefined;
  script: string;
  /** The script before its variables were filled in, if it has any. */
  template?: string;
  env?: Record<string, string>;
  /** `$1` and so on. */
  args?: string[];
}

const GENERATED = /^#.*\bgenerated (file|(automatically )?by (automake|configure|cmake|qmake|gyp|premake))/im;

export const shellVariable = (name: string): string => `\${${name}}`;

/** Shell text for a value that only the task runner can compute. The shell's analysis takes it for unknown. */
export const COMPUTED = shellVariable("COMPUTED");

export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};

export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const stringsOf = (value: unknown): string[] => listOf(value).filter((each) => typeof each === "string");

export const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

export function withArguments(script: string, args: string[]): string {
  return [script.trimEnd(), ...args.map(quoted)].join(" ");
}

/** Fills in each `{{…}}` of a template. */
export function filled(template: string, fill: (expression: string) => string): string {
  let length = 0;
  return template.replace(/\{\{([^{}]*)\}\}/g, (_, expression: string) => {
    const value = fill(expression.replace(/^-|-$/g, "").trim());
    length += value.length;
    if (length > LIMITS.length) throw new PastLimit("a task expands to too much text");
    return value;
  });
}

/** A function that counts pieces of work and throws when there are too many, so that no task file can be slow to read. */
export function workLimit(): (amount?: number) => void {
  let work = 0;
  return (amount = 1) => {
    work += amount;
    if (work > LIMITS.steps) throw new PastLimit("a task takes too many steps to work out");
  };
}

/** The steps that one call of a task runner would take, in order. */
export class TaskPlan {
  readonly steps: TaskStep[] = [];
  /** Why some of the steps can't be known. */
  readonly unresolved: string[] = [];
  /** Why the plan ends early. */
  pastLimit?: string;
  /** The files that a build system wrote. */
  readonly generated = new Set<string>();
  readonly files: TaskFiles;
  readonly spend = workLimit();
  /** The names of the tasks that are being planned, outermost first. */
  private names: string[] = [];
  private readonly keys: string[] = [];
  private readonly planned = new Set<string>();

  constructor(files: TaskFiles) {
    this.files = files;
  }

  /** Plans a task once for each `key`, however many others need it. */
  task(name: string, key: string, plan: () => void): void {
    this.spend();
    if (this.keys.includes(key) || this.keys.length >= LIMITS.depth) this.unresolved.push(`${name} calls itself`);
    else if (!this.planned.has(key)) {
      const outer = this.names;
      this.planned.add(key);
      this.keys.push(key);
      this.names = [...outer, name];
      plan();
      this.names = outer;
      this.keys.pop();
    }
  }

  add(step: Omit<TaskStep, "names">): void {
    this.spend();
    if (step.script.trim() !== "") this.steps.push({ ...step, names: this.names });
  }

  /** The first of these files in the folder. */
  find(folder: string, names: string[]): string | undefined {
    return names.map((name) => join(folder, name)).find((path) => this.files.kind(path) === "file");
  }

  /** The first of these files in the folder, or in the nearest one above it. */
  findAbove(folder: string, names: string[]): string | undefined {
    for (const each of ancestors(folder)) {
      const file = this.find(each, names);
      if (file) return file;
    }
    return undefined;
  }

  text(file: string): string {
    const text = this.files.text(file);
    if (text === undefined) this.unresolved.push(`${file} can't be read`);
    if (GENERATED.test(text?.slice(0, 500) ?? "")) this.generated.add(file);
    // A larger file may take more work.
    this.spend(-(text?.length ?? 0) / 20);
    return text ?? "";
  }

  data(format: DataFormat, file: string): Record<string, unknown> {
    const data = this.files.parse(format, this.text(file));
    if (data === undefined) this.unresolved.push(`${file} isn't valid ${format.toUpperCase()}`);
    return fieldsOf(data);
  }
}
