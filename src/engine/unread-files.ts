import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { CONFIG_FILES } from "../core/config.ts";
import { HARNESS_FILES } from "../core/harness.ts";
import { MONITOR_FILES } from "../core/monitor.ts";
import { attempt } from "../facts/disk.ts";

/** Of each kind, the first name that exists is read. */
const KINDS: [lookalike: RegExp, names: readonly string[]][] = [
  [
    /^\.?constraint[-_]?engine\.(ya?ml|json|toml)(\.txt)?$/i,
    CONFIG_FILES.flatMap((name) => [name, name.replace(/yaml$/, "yml")]),
  ],
  [/^\.?constraint[-_]?monitor\.(ya?ml|json)(\.txt)?$/i, MONITOR_FILES],
  [/^harness\.(md|markdown)(\.txt)?$/i, HARNESS_FILES],
];

/** Files whose names say that they are meant for us, but that aren't read; each with the one that is, or would be. */
export function unreadFiles(root: string): { file: string; instead: string }[] {
  const files = [".", ".claude", ".openclaw"].flatMap((folder) =>
    (attempt(() => readdirSync(join(root, folder))) ?? []).map((name) => posix.join(folder, name)),
  );
  return KINDS.flatMap(([lookalike, names]) => {
    const instead = names.find((name) => files.includes(name)) ?? (names[0] as string);
    return files
      .filter((file) => lookalike.test(posix.basename(file)) && file !== instead)
      .map((file) => ({ file, instead }));
  });
}
