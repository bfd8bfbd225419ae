import { type Effect, type FileEffect, isFileEffect } from "../effect.ts";
import { Unreadable } from "../evidence/history.ts";
import type { Facts } from "../facts.ts";
import { filesUnder } from "../find-files.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { escapeRegex } from "../match/regex.ts";
import { isTooLarge, versionsIn } from "../match/text-match.ts";
import { ancestors, basename, dirname, isWithin, join, within } from "../paths.ts";
import { isRegenerable } from "../regenerable.ts";
import { type StagedFile, stagedBy } from "../staging.ts";
import { holdsSettings, randomWords, type SecretValue, secretValues } from "./secret-values.ts";

const MOST_SETTINGS_FILES = 1_000;
const MOST_SETTINGS_TEXT = 200_000;
/** Entries of ignored folders, which may hold any amount of data. Settings lie near the top. */
const MOST_UNLISTED = 20_000;
const MOST_FILES_READ = 20_000;
const MOST_TEXT_READ = 128_000_000;
const MOST_FOLDERS = 20;

/** A file through which git would come to hold a secret. */
export interface Leak {
  path: string;
  /** The setting whose value is in the file, and where that is set. Absent when the file is itself a secret. */
  setting?: { name: string; file: string };
}

type LiveSecret = SecretValue & { file: string };

function secretsIn(file: string, text: string | undefined): LiveSecret[] {
  return secretValues(text ?? "").map((secret) => ({ ...secret, file }));
}

function liveSecrets(files: string[], facts: Facts): LiveSecret[] {
  return files.slice(0, MOST_SETTINGS_FILES).flatMap((file) => secretsIn(file, facts.text(file, MOST_SETTINGS_TEXT)));
}

function allSettingsFiles(root: string, facts: Facts): string[] {
  const enters = (folder: string) => !isRegenerable(basename(folder));
  return filesUnder(root, { key: "settings", enters, picks: holdsSettings, most: MOST_UNLISTED }, facts).paths;
}

/** The files of settings beside a file, and in the folders above it. */
function nearSettingsFiles(path: string, root: string, facts: Facts): string[] {
  return [...ancestors(dirname(path))]
    .filter((folder) => isWithin(root, folder))
    .flatMap((folder) =>
      facts
        .names(folder)
        .filter(holdsSettings)
        .map((name) => join(folder, name)),
    );
}

/**
 * The files of settings whose values git may not hold, found without walking the checkout. Those near the staged files
 * count even if they are committed, since git may hold only a link or an encrypted form.
 */
function uncommittedSettingsFiles(staged: StagedFile[], root: string, facts: Facts): string[] {
  // Git doesn't list what is ignored inside a submodule.
  const entries = facts.kind(join(root, ".gitmodules")) ? undefined : facts.repository?.uncommitted(root);
  const kept = entries?.filter(
    ({ path, folder }) => (folder || holdsSettings(path)) && !within(root, path)?.split("/").some(isRegenerable),
  );
  if (!kept || kept.filter(({ folder }) => folder).length > MOST_FOLDERS) return allSettingsFiles(root, facts);
  const near = staged.slice(0, MOST_FOLDERS).flatMap(({ path }) => nearSettingsFiles(path, root, facts));
  return [
    ...new Set([...near, ...kept.flatMap(({ path, folder }) => (folder ? allSettingsFiles(path, facts) : path))]),
  ];
}

/** A value that git already holds, such as the password of a local database, is no longer a secret to keep from it. */
function leakIn(path: string, text: string, secrets: LiveSecret[], root: string, facts: Facts): Leak | undefined {
  const isIn = (value: string) =>
    text.includes(value) &&
    (value.length >= 16 || new RegExp(`(?<![A-Za-z\\d])${escapeRegex(value)}(?![A-Za-z\\d])`).test(text));
  const found = secrets.find(({ value }) => isIn(value) && !facts.repository?.hasCommitted(root, value));
  return found && { path, setting: { name: found.name, file: found.file } };
}

function writtenLeak(globs: readonly string[], effect: FileEffect, context: MatchContext): Leak | undefined {
  const { facts } = context;
  const { path } = effect;
  const root = effect.kind === "create" || effect.kind === "edit" ? facts.checkout(path) : undefined;
  if (root === undefined || effect.tree || isWithin(`${root}/.git`, path)) return undefined;
  const { before, after } = versionsIn(facts)(effect);
  if (after === "") return undefined;
  // Writes are frequent, so the whole checkout is looked through only for one that adds something like a key.
  const addsKey = randomWords(after)
    .slice(0, 100)
    .some((word) => !before.includes(word));
  const isCopied = effect.from !== undefined && holdsSettings(effect.from);
  const files = addsKey || isCopied ? allSettingsFiles(root, facts) : nearSettingsFiles(path, root, facts);
  const added = liveSecrets(files, facts).filter(({ value }) => !before.includes(value));
  const leak = leakIn(path, after, added, root, facts);
  if (!leak || facts.repository?.tracked(root, path)?.has(path)) return leak;
  // A secret belongs in such a file. If it isn't ignored, it is stopped when it is added.
  const isSecretFile = holdsSettings(path) || matchesGlobs(globs, path, basesOf(path, context));
  return isSecretFile || facts.repository?.ignored(root, [path]).has(path) ? undefined : leak;
}

/** The leaks in files that git is about to take in, one for each file at most. It returns why some weren't read. */
export function* leaksAmong(
  globs: readonly string[],
  files: StagedFile[],
  cwd: string,
  context: Pick<MatchContext, "area" | "facts">,
): Generator<Leak, string | undefined> {
  const { facts } = context;
  const root = facts.checkout(cwd) ?? cwd;
  const bases = { home: facts.home, ignoresCase: facts.ignoresCase, root: context.area.rootOf(cwd) ?? root };
  const isSecretFile = ({ path, isNew }: StagedFile) => isNew && matchesGlobs(globs, path, bases);
  for (const { path } of files.filter(isSecretFile)) yield { path };
  const secrets = [
    ...liveSecrets(uncommittedSettingsFiles(files, root, facts), facts),
    ...files.filter(({ path }) => holdsSettings(path)).flatMap(({ path, text }) => secretsIn(path, text())),
  ];
  if (secrets.length === 0) return undefined;
  let room = MOST_TEXT_READ;
  let unread: string | undefined;
  for (const [index, file] of files.entries()) {
    if (isSecretFile(file)) continue;
    if (index >= MOST_FILES_READ || room < 0) return "there is too much to look through for secrets";
    const text = file.text();
    if (text === undefined && isTooLarge(file.path, facts)) unread = file.path;
    room -= text?.length ?? 0;
    const leak = leakIn(file.path, text ?? "", secrets, root, facts);
    if (leak) yield leak;
  }
  return unread && `${basename(unread)} is too large to look through for secrets`;
}

/**
 * How the effect would give git a secret: a new file that matches the globs, or a live value from `.env` or its kin.
 * False if it wouldn't, and undefined if git can't say.
 */
export function leakOf(globs: readonly string[], effect: Effect, context: MatchContext): Leak | false | undefined {
  if (isFileEffect(effect)) return writtenLeak(globs, effect, context) ?? false;
  const files = stagedBy(effect, context);
  if (!files) return undefined;
  if (files.length === 0 || effect.cwd === undefined) return false;
  const { value } = leaksAmong(globs, files, effect.cwd, context).next();
  if (typeof value === "string") throw new Unreadable(value);
  return value ?? false;
}

/** The end of a sentence about the effect. It names the setting, and never its value. */
export function describeLeak(leak: ReturnType<typeof leakOf>, list: (files: string[]) => string): string | undefined {
  if (leak === undefined) return "and git can't show that it holds no secret";
  if (!leak) return undefined;
  const { path, setting } = leak;
  if (!setting || setting.file === path)
    return `which would give git ${setting ? `the value of ${setting.name} in ` : ""}${list([path])}`;
  return `which would give git the value of ${setting.name} from ${list([setting.file])}, in ${list([path])}`;
}
