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

  /** Someone else's files of the same names, and whatever stands in the way of ours, such as a broken link. */
  get foreign(): string[] {
    const found = this.files.flatMap(({ file, old }) =>
      old === undefined ? (this.folders.obstacleTo(file) ?? []) : old.includes(MARK) ? [] : file,
    );
    return [...new Set(found)];
  }

  get state(): "missing" | "altered" | "current" {
    if (this.files.every(({ old, text }) => old === text)) return "current";
    return this.files.some(({ old }) => old?.includes(MARK)) ? "altered" : "missing";
  }

  /** Returns the step that writes, if there is anything to write. */
  planInstall(): (() => void) | undefined {
    const { foreign } = this;
    const due = this.files.filter(
      ({ file, old, text }) => old !== text && !foreign.some((each) => isWithin(each, file)),
    );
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
