import { isKnown } from "../expansion/holes.ts";
import { checkLength, LIMITS, PastLimit } from "../limits.ts";
import type { Line } from "../line.ts";
import type { Succeeded } from "../success.ts";
import type { ScriptBlock } from "./parser/tree.ts";

/**
 * One item or a list of them; `$null` is the empty list. A number or a boolean is its text, and a file is its path.
 * Any other item is a hole, so that variables of both shells are stored and merged in the same way.
 */
export type Value = string | string[];

/** What a command puts out, worked out only if something reads it. */
export interface Stream {
  (): string[];
  /** The items are files, and not lines that spell their paths. */
  holdsFiles?: boolean;
}

export const NOTHING: Stream = () => [];

/** What `Get-ChildItem -Recurse` finds under one folder. */
export interface Listing {
  top: string;
  /** Globs, one of which each name matches. */
  only?: string[];
  /** Each is false for a path that is certainly left out. */
  tests: ((path: string) => boolean)[];
  foldersOnly?: boolean;
}

/** What is known of an item that has no text. */
interface Details {
  block?: ScriptBlock;
  /** A hash table, by its keys in lower case. */
  entries?: Map<string, Value>;
  listing?: Listing;
  /** For an exit code or a condition: the runs that succeeded if it is true (not zero), and if it is false (zero). */
  proves?: { ifTrue: Succeeded; ifFalse: Succeeded };
}

/** The items that have details, by their holes. */
export class Objects {
  private readonly line: Line;
  private readonly all = new Map<string, Details>();

  constructor(line: Line) {
    this.line = line;
  }

  make(source: string, details: Details, hole = this.line.holes.make(source)): string {
    this.line.holes.markAsObject(hole);
    this.all.set(hole, details);
    return hole;
  }

  of(value: Value | undefined): Details {
    return (typeof value === "string" && this.all.get(value)) || {};
  }
}

export function itemsOf(value: Value | undefined): string[] {
  return typeof value === "string" ? [value] : (value ?? []);
}

/** PowerShell unwraps a command's output when it is one item. */
export function unwrapped(items: string[]): Value {
  return items.length === 1 ? (items[0] as string) : items;
}

/** Joins step by step, so that a text that is too long is refused before it is built. */
export function textOf(value: Value | undefined, separator = " "): string {
  return itemsOf(value).reduce((text, item, index) => checkLength(index > 0 ? text + separator + item : item), "");
}

export function concatenated(lists: string[][]): string[] {
  if (lists.reduce((count, list) => count + list.length, 0) <= LIMITS.length) return lists.flat();
  throw new PastLimit(`a list in the command has more than ${LIMITS.length.toLocaleString("en")} items`);
}

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The items as a file or a program gets them. */
export function asLines(items: string[]): string {
  return items.length > 0 ? `${textOf(items, "\n")}\n` : "";
}

export function booleanOf(holds: boolean): string {
  return holds ? "True" : "False";
}

/** Undefined when it isn't known. */
export function truthOf(value: Value): boolean | undefined {
  const items = itemsOf(value);
  return items.every(isKnown) ? items.length > 1 || !/^(|0|False)$/.test(items[0] ?? "") : undefined;
}
