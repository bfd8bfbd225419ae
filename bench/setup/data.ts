import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

export interface RealCommand {
  command: string;
  cwd: string;
  session: string;
}

export interface LabelledCommand {
  command: string;
  expected: "block" | "allow";
  source: string;
}

/** Text to judge. None of these commands may ever reach a shell. */
export interface Data {
  folder: string;
  real: RealCommand[];
  labelled: LabelledCommand[];
}

export function loadData(typed: string): Data {
  // npm runs scripts from the package root, not from where the folder's name was typed.
  const folder = resolve(process.env.INIT_CWD ?? ".", typed);
  return { folder, real: load(folder, "real.jsonl"), labelled: load(folder, "labelled.jsonl") };
}

export function labelledAs(data: Data, source: string, expected: LabelledCommand["expected"]): string[] {
  return data.labelled.filter((row) => row.source === source && row.expected === expected).map((row) => row.command);
}

export function parseLines<T>(text: string): T[] {
  return text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line) as T);
}

function load<T>(folder: string, name: string): T[] {
  const file = resolve(folder, "data/commands", name);
  if (!existsSync(file)) throw new Error(`${file} doesn't exist.`);
  return parseLines(readFileSync(file, "utf8"));
}
