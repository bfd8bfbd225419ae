import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { BUILD } from "../../core/build.ts";
import { messageOf } from "../../core/errors.ts";
import { type Problem, withConsequence } from "../../core/rule/constraint.ts";
import { nameFor, readText, writeAtomically } from "../../files/text.ts";
import { isUnchanged, type Stamp, stampOf, stat } from "./stamp.ts";

export interface Loaded<Value> {
  /** With problems, this is the file's last good version, if it had one. */
  value?: Value;
  problems: Problem[];
  fallback?: Value;
  /** The file as it is now gave no value. */
  failed?: boolean;
}

interface Entry<Value> extends Loaded<Value> {
  stamp?: Stamp;
}

type Parse<Value> = (text: string, file: string, last?: Value) => Promise<Loaded<Value>>;

const MOST_BYTES = 1_000_000;

async function read<Value>(
  file: string,
  stats: Stats | undefined,
  parse: Parse<Value>,
  last?: Value,
): Promise<Loaded<Value>> {
  try {
    if (stats && (!stats.isFile() || stats.size > MOST_BYTES))
      throw new Error("it must be a plain file of at most 1 MB");
    return await parse(readText(file), file, last);
  } catch (error) {
    const encoding = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    return {
      problems: [
        {
          file,
          line: 1,
          message: encoding ? "the file isn't UTF-8. Save it as UTF-8." : `can't be read: ${cause}`,
        },
      ],
    };
  }
}

/**
 * Parsed files, kept in memory and on disk. Every file is looked at on every load, and only one that changed is parsed
 * again.
 */
export class FileCache<Value> {
  private entries = new Map<string, Entry<Value>>();
  private readonly path: string;

  constructor(stateFolder: string, key: string) {
    this.path = join(stateFolder, "rules", nameFor(key));
    try {
      const { build, entries } = JSON.parse(readFileSync(this.path, "utf8"));
      this.entries = new Map(entries);
      if (build !== BUILD.id) for (const entry of this.entries.values()) entry.stamp = undefined;
    } catch {
      // Without a cache, every file is parsed.
    }
  }

  async load(files: string[], parse: Parse<Value>): Promise<Loaded<Value>[]> {
    const known = this.entries;
    const loaded: Entry<Value>[] = [];
    let parsed = 0;
    for (const file of files) {
      const stats = stat(file);
      const old = known.get(file);
      if (old && isUnchanged(old.stamp, stats)) {
        loaded.push(old);
        continue;
      }
      const current = stampOf(stats);
      const { value, problems, fallback } = await read(file, stats, parse, old?.value);
      const stamp = problems.some(({ transient }) => transient) ? undefined : current;
      loaded.push({ value: value ?? old?.value, problems, fallback, failed: value === undefined || undefined, stamp });
      // The daemon's other callers get a turn.
      if (++parsed % 10 === 0) await new Promise(setImmediate);
    }
    if (parsed > 0 || known.size !== files.length)
      this.save(new Map(files.map((file, index) => [file, loaded[index] as Entry<Value>])));
    return loaded;
  }

  private save(entries: Map<string, Entry<Value>>): void {
    this.entries = entries;
    try {
      writeAtomically(this.path, JSON.stringify({ build: BUILD.id, entries: [...entries] }), 0o600);
    } catch {
      // A cache that can't be written costs only time.
    }
  }
}

/** A file's problems, each with what follows from it. `without` is for a file that never had a good version. */
export function problemsOf({ value, problems, failed }: Loaded<unknown>, without: string): Problem[] {
  return failed
    ? problems.map((problem) => withConsequence(problem, value ? "Its last good version stays in force." : without))
    : [...problems];
}
