import { shortAction } from "../../../core/short-action.ts";
import type { CallDiff, CallSummary } from "../../../features/changes/index.ts";
import { undoLines } from "../../../features/changes/undo/text.ts";
import { type Common, define, positive, print, type Register } from "../command.ts";

const MOST_CALLS = 20;
const MOST_FILES = 8;

function heading({ id, time, action, files, unfinished }: CallSummary): string {
  return `${id}  ${time.slice(0, 19)}Z  ${shortAction(action, files)}${unfinished ? "  (unfinished)" : ""}`;
}

function callLines(call: CallSummary): string[] {
  const shown = call.files.slice(0, MOST_FILES);
  const more = call.files.length - shown.length + (call.omitted ?? 0);
  return [
    heading(call),
    ...shown.map(({ path, change }) => `    ${change.padEnd(7)}  ${path}`),
    ...(more > 0 ? [`    and ${more} more`] : []),
  ];
}

function diffLines(call: CallDiff): string[] {
  return [
    heading(call),
    ...call.files.flatMap(({ path, change, diff, note }) => [
      "",
      `${change} ${path}${note ? ` (${note})` : ""}`,
      ...(diff ? [diff] : []),
    ]),
  ];
}

export const changes: Register = (parent, { engine }) => {
  define(parent, "changes [id]", "anyone", "list the calls that changed files, newest first, or show one's diff", [
    "changes",
    "changes 3f9a1c07",
  ])
    .option("--limit <n>", `how many calls to list (default: ${MOST_CALLS}, or all with --json)`, positive)
    .action(async (id: string | undefined, options: Common & { limit?: number }) => {
      if (id !== undefined) {
        const call = await engine.changes.diff(id);
        return print(options, call, () => diffLines(call));
      }
      const calls = await engine.changes.list();
      const shown = calls.slice(0, options.limit ?? (options.json ? undefined : MOST_CALLS));
      print(options, shown, () => [
        ...shown.flatMap(callLines),
        ...(calls.length === 0
          ? ["No changes recorded."]
          : calls.length > shown.length
            ? ["There are older ones: raise --limit."]
            : []),
      ]);
    });
};

// The rule `guard-undo` decides when an agent may run this, because that depends on whose call is undone.
export const undo: Register = (parent, { engine }) => {
  define(parent, "undo [id]", "anyone", "put files back as they were before a call, by default the last", [
    "undo",
    "undo 3f9a1c07 --dry-run",
    "undo --file .env",
  ])
    .option("--file <path>", "only this file or folder; may be repeated", (path: string, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .option("--dry-run", "say what would be done, and change nothing")
    .option("--force", "also replace files that have changed since")
    .action(
      async (id: string | undefined, options: Common & { file?: string[]; dryRun?: boolean; force?: boolean }) => {
        const result = await engine.changes.undo(id, {
          files: options.file,
          dryRun: options.dryRun,
          force: options.force,
        });
        print(options, result, () => undoLines(result));
        if (result.skipped.length > 0 || result.omitted) process.exitCode = 1;
      },
    );
};
