import { dateOf } from "../../../../core/time.ts";
import type { MemoryEntry } from "../../../../features/memory/index.ts";
import { type Common, count, define, positive, print, type Register } from "../../command.ts";
import { readInput } from "../../input.ts";
import { withProgress } from "../../terminal.ts";
import { type EntryOptions, FORCE, ofOneEntry, SCOPE } from "./entries.ts";
import { advise, draftLine, printJson } from "./output.ts";

type Scoped = Common & { scope?: string; force?: boolean };

const indented = (text: string) => text.replaceAll("\n", "\n    ");
const line = ({ scope, key, value, saved_by, name, updated_at }: MemoryEntry) =>
  indented(`[${scope}] ${key}: ${value}  (${saved_by} ${name}, ${dateOf(updated_at)})`);

export const upkeep: Register = (parent, { engine }) => {
  async function entriesFor({ scope, force }: Scoped): Promise<MemoryEntry[]> {
    const withheld = scope === undefined ? await engine.memory.withheld({ force }) : 0;
    if (withheld > 0)
      advise([`Left out: ${count(withheld, "scope")} of other sessions. If the person wants all, add --force.`]);
    return engine.memory.list(scope, { force });
  }

  const memory = define(
    parent,
    "memory",
    { personWith: ["--force"] },
    "list, review, restore, export and import remembered entries",
    ["memory list", "memory restore --scope global --key language", "memory export > memory.json"],
  ).helpCommand(false);

  define(memory, "list", "anyone", "show the entries, with who saved each", [
    "memory list",
    "memory list --scope project",
  ])
    .option(...SCOPE)
    .option(...FORCE)
    .action(async (options: Scoped) => {
      const entries = await entriesFor(options);
      print(options, entries, () => (entries.length > 0 ? entries.map(line) : ["Nothing is remembered."]));
    });

  ofOneEntry(
    define(memory, "history", "anyone", "show an entry's earlier values", [
      "memory history --scope global --key language",
    ]),
  )
    .option(...FORCE)
    .action(async (options: EntryOptions) => {
      const versions = await engine.memory.history(options.scope, options.key, { force: options.force });
      print(options, versions, () =>
        versions.length === 0
          ? ["There is no such entry."]
          : versions.map(({ revision, value, saved_by, name, updated_at }) =>
              indented(`${revision}  ${dateOf(updated_at)}  ${saved_by} ${name}: ${value ?? "(deleted)"}`),
            ),
      );
    });

  ofOneEntry(
    define(memory, "restore", "anyone", "undo an entry's deletion, or its last change", [
      "memory restore --scope global --key language",
    ]),
  )
    .option("--revision <n>", "go back to this line of its history", positive)
    .option(...FORCE)
    .action(async (options: EntryOptions & { revision?: number }) => {
      const { scope, key, revision, force } = options;
      const value = await engine.memory.restore(scope, key, { revision, force });
      print(options, { status: "restored", key, value }, () => [indented(`[RESTORED] ${key}: ${value}`)]);
    });

  ofOneEntry(
    define(memory, "draft", "anyone", "draft the rule that enforces an entry", [
      "memory draft --scope project --key package_manager",
    ]),
  ).action(async (options: EntryOptions) => {
    const drafts = await engine.memory.draft(options.scope, options.key);
    const none = "[NOT DRAFTED] Nothing in it can be checked. To word a rule yourself, run: constraints add";
    print(options, { drafts }, () => (drafts.length > 0 ? drafts.map(draftLine) : [none]));
    process.exitCode = drafts.length > 0 ? 0 : 1;
  });

  define(memory, "review", "anyone", "list the entries that are stale, or that repeat each other", ["memory review"])
    .option(...SCOPE)
    .option(...FORCE)
    .action(async (options: Scoped) => {
      const review = await engine.memory.review(options.scope, { force: options.force });
      const { stale, duplicates } = review;
      const group = (title: string, entries: MemoryEntry[]) => [title, ...entries.map((each) => `  ${line(each)}`)];
      const lines = [
        ...(stale.length > 0 ? group("Not saved for 90 days. Save each again to keep it, or delete it:", stale) : []),
        ...duplicates.flatMap((entries) => group("These say much the same, or share a key:", entries)),
      ];
      print(options, review, () => (lines.length > 0 ? lines : ["Nothing to review."]));
    });

  define(memory, "export", "anyone", "print the entries as JSON", ["memory export > memory.json"])
    .option(...SCOPE)
    .option(...FORCE)
    .action(async (options: Scoped) => printJson(await entriesFor(options)));

  define(
    memory,
    "import <file>",
    "anyone",
    "add the entries of an export, or of OpenBee's `get`; - is standard input",
    ["memory import memory.json", "memory import openbee.json --scope global"],
  )
    .option("--scope <scope>", "put them all in this scope")
    .option(...FORCE)
    .action(async (file: string, options: Scoped) => {
      const { scope, force } = options;
      const text = await readInput(file);
      const result = await withProgress((onProgress) => engine.memory.import(text, file, { scope, force, onProgress }));
      print(options, result, () => [
        `[IMPORTED] ${count(result.imported, "value")}; ${result.unchanged} unchanged.`,
        ...result.kept.map(({ scope, key }) => `  Kept [${scope}] ${key}: it is newer than the file's, or a person's.`),
      ]);
    });
};
