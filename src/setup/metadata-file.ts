import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../facts/disk.ts";
import { readIfThere } from "../files/text.ts";

export const METADATA = "metadata.json";

/** The scores are this machine's, so they stay out of git. So does the .gitignore, if we made it. */
export function ignoreMetadata(directory: string): void {
  const file = join(directory, ".gitignore");
  const text = attempt(() => readIfThere(file)) ?? "";
  if (!text.includes(METADATA))
    appendFileSync(file, `${/[^\n]$/.test(text) ? "\n" : ""}/${METADATA}\n${text === "" ? "/.gitignore\n" : ""}`);
}
