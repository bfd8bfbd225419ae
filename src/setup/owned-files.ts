import { existsSync } from "node:fs";
import { isWithin } from "../core/paths.ts";
import { readIfThere } from "../files/text.ts";
import { MARK } from "../hosts/mark.ts";
import type { Folders } from "./folders.ts";

/** Files that are wholly ours, such as skills and plugins. Someone else's file of the same name is left alone. */
export class OwnedFiles {
  private readonly files: { file: string; text?: string; old?: string }[];
  private readonly folders: Folders;

  /** A path without a text is one that an earlier version wrote, and is removed. */
  constructor(texts: Record<string, string | undefined>, folders: Folders) {
    // Git may have checked a file out with other line ends.
    const read = (file: string) => (existsSync(file) ? readIfThere(file).replaceAll("\r\n", "\n") : undefined);
    this.files = Object.entries(texts).map(([file, text]) => ({ file, text, old: read(file) }));
    this.folders = folders;
  }

  /** Someone else's files of the same names. */
  get foreign(): string[] {
    return this.files.filter(({ old }) => old !== undefined && !old.includes(MARK)).map(({ file }) => file);
  }

  /** Broken links, and files in the place of a folder, that keep ours from being written. */
  get obstacles(): string[] {
    const missing = this.files.filter(({ old }) => old === undefined);
    return [...new Set(missing.flatMap(({ file }) => this.folders.obstacleTo(file) ?? []))];
  }

  get state(): "missing" | "altered" | "current" {
    if (this.files.every(({ old, text }) => old === text)) return "current";
    return this.files.some(({ old }) => old?.includes(MARK)) ? "altered" : "missing";
  }

  /** Returns the step that writes, if there is anything to write. */
  planInstall(): (() => void) | undefined {
    const taken = [...this.foreign, ...this.obstacles];
    const due = this.files.filter(({ file, old, text }) => old !== text && !taken.some((each) => isWithin(each, file)));
    if (due.length === 0) return undefined;
    return () => {
      for (const { file, text } of due) {
        if (text === undefined) this.folders.remove(file);
        else this.folders.write(file, text);
      }
    };
  }

  /** False if none of them was there. */
  uninstall(): boolean {
    const ours = this.files.filter(({ old }) => old?.includes(MARK));
    for (const { file } of ours) this.folders.remove(file);
    return ours.length > 0;
  }
}
