import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { attempt } from "../../facts/disk.ts";
import type { Checkout } from "../../facts/git/checkouts.ts";
import { nameFor, writeAtomically } from "../../files/text.ts";
import type { RulesLocation } from "./committed-copy.ts";
import type { CommittedCopy, CommittedRules } from "./loader.ts";
import { stat } from "./stamp.ts";

export interface Lookup {
  found?: CommittedRules;
  workers?: CommittedRules;
  /** HARNESS.md and Constraint Monitor's files. */
  otherFormats?: CommittedCopy;
  /** Why rules that git holds couldn't be read. */
  failure?: string;
  /** After git has failed, the time at which it is asked again. */
  retryAt?: number;
}

const RETRY_MS = 60_000;
const USUAL_DEFAULTS = ["main", "master", "trunk"];

const textOf = (file: string) => attempt(() => readFileSync(file, "utf8")) ?? "";

/** The refs that may be the default branch, the likeliest first. */
export function defaultRefs({ repository }: Checkout): string[][] {
  const named = /^ref: refs\/remotes\/origin\/(.+)/.exec(textOf(`${repository}/refs/remotes/origin/HEAD`))?.slice(1);
  return (named ?? USUAL_DEFAULTS).map((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]);
}

/** Changes whenever HEAD or one of the refs moves. It reads git's files, because running git takes far longer. */
export function stampOfRefs({ gitDir, repository }: Checkout, refs: string[]): string {
  const head = textOf(`${gitDir}/HEAD`);
  const loose = [...(/^ref: (.+)/.exec(head)?.slice(1) ?? []), ...refs].map((ref) => textOf(`${repository}/${ref}`));
  const tables = [`${repository}/packed-refs`, `${repository}/reftable/tables.list`, `${gitDir}/reftable/tables.list`];
  return [head, ...refs, ...loose, ...tables.map((file) => stat(file)?.ctimeMs)].join();
}

/** The rules in HEAD, or else in the default branch. The answer is kept, so git runs only after a ref has moved. */
export async function committedRules(checkout: Checkout, search: RulesLocation): Promise<Lookup> {
  const file = join(search.stateFolder, "committed", nameFor(search.root));
  const defaults = defaultRefs(checkout);
  const stamp = `${search.directory} ${stampOfRefs(checkout, defaults.flat())}`;
  const kept: (Lookup & { stamp: string }) | undefined = attempt(() => JSON.parse(textOf(file)));
  const isDue = kept?.retryAt !== undefined && kept.retryAt < Date.now();
  if (kept?.stamp === stamp && !isDue && [kept.found, kept.workers].every((copy) => !copy || existsSync(copy.root)))
    return kept;
  const { copyOtherFormats, copyRules, revisionsOf } = await import("./committed-copy.ts");
  const retryAt = Date.now() + RETRY_MS;
  const revisions = await revisionsOf(search, defaults).catch(() => undefined);
  let lookup: Lookup = revisions ? {} : { retryAt };
  try {
    for (const revision of revisions ?? []) lookup.found ??= await copyRules(search, revision, "rules");
    for (const revision of revisions ?? []) {
      lookup.otherFormats ??= await copyOtherFormats(search, revision);
      lookup.workers ??= await copyRules(search, revision, "workers");
      // A commit with a rules folder isn't from before the rules, so it lacks the other files on purpose.
      if (lookup.found?.revision === revision.name) break;
    }
  } catch (error) {
    lookup = { found: lookup.found, failure: messageOf(error).trim().split("\n").at(-1), retryAt };
  }
  attempt(() => writeAtomically(file, JSON.stringify({ ...lookup, stamp }), 0o600));
  return lookup;
}
