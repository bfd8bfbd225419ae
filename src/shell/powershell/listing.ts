import { ancestors, basename, isWithin } from "../../core/paths.ts";
import { ANY_FILE, type WordTarget } from "../expansion/holes.ts";
import type { Interpreter } from "./interpreter.ts";
import type { Listing } from "./values.ts";

/** An item that stands for all that a listing finds, as `{}` does in `find`. */
export function listingItem({ line, objects }: Interpreter, listing: Listing): string {
  const { top, only, tests } = listing;
  const passes = (path: string) => path !== top && isWithin(top, path) && tests.every((test) => test(path));
  // What is done to a folder may be done to all that it holds.
  const skips = (file: string) => ![...ancestors(file)].some(passes);
  const target: WordTarget = { path: top, found: true, only, skips: tests.length > 0 ? skips : undefined };
  const source = `${top}/**/${only?.join(",") ?? "*"}`;
  return objects.make(source, { listing }, line.holes.make(source, [target]));
}

/** The path stands for any file of a folder that isn't listed, so its name tells nothing. */
export function isAnyFile(path: string): boolean {
  return basename(path) === ANY_FILE;
}
