import { type Effect, type FileEffect, isFileEffect } from "../../core/effect.ts";
import type { Facts } from "../../core/facts.ts";
import { applied } from "../../core/match/text-match.ts";
import { memoText } from "../../core/memo.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { attempt } from "../../facts/disk.ts";
import type { Guarded } from "../../hosts/host.ts";
import { GUARDED, HOSTS } from "../../hosts/index.ts";
import { fieldsOf } from "../../hosts/payload.ts";
import { PACK_RULES } from "../../rules/load/packs.ts";
import { escapeGlob } from "../../shell/expansion/pathnames.ts";
import { movedSettings } from "./moved-settings.ts";

/** Where this project and this person keep what the guard protects. */
export interface Places {
  RULES: string;
  /** The Constraint Monitor file in use. */
  MONITOR: string;
  CONFIG: string;
  STATE: string;
}

/** A path that doesn't start with `~/` is guarded both in the project and in the home folder. */
const HOOK_SETTINGS = GUARDED.flatMap(({ files }) =>
  files.flatMap((file) => (file.startsWith("~/") ? file : [`./${file}`, `~/${file}`])),
);

/** The variables through which a host's settings could send the hook elsewhere. */
const steersHook = (name: string) =>
  /^(PATH|HOME|XDG_\w+|NODE_OPTIONS|BASH_ENV|CONSTRAINT_ENGINE\w*)$/.test(name) ||
  HOSTS.some(({ variables }) => variables.guarded?.includes(name));

/** `//` makes a glob absolute only. With one slash, a home in /data would also guard the project's own `data`. */
const globOf = (place: string) => escapeGlob(place).replace(/^\//, "//");

/** Compiled rules are cached by identity, so the same places must give the same rules. */
const filledGuard = memoText((key) => fillGuard(...(JSON.parse(key) as [Places, Guarded[]])));

/** The guard pack, with its `$NAME` placeholders filled in. */
export function guardRules(places: Places, moved: Guarded[] = []): Constraint[] {
  return filledGuard(JSON.stringify([places, moved]));
}

function fillGuard(places: Places, moved: Guarded[]): Constraint[] {
  const fill = (globs: string[]) =>
    globs.flatMap((glob) =>
      glob === "$HOOK_SETTINGS"
        ? [...HOOK_SETTINGS, ...moved.flatMap(({ files }) => files.map(globOf))]
        : glob.replace(/\$(RULES|MONITOR|CONFIG|STATE)/, (_, name: keyof Places) => globOf(places[name])),
    );
  return PACK_RULES.filter(({ pack }) => pack === "guard").map((rule) => ({
    ...rule,
    when: rule.when.map((each) => ({
      ...each,
      ...(each.write && { write: fill(each.write) }),
      ...(each.read && { read: fill(each.read) }),
    })),
  }));
}

/** The file's whole text after the effect, where that is certain. What we infer from `sed` or a script isn't. */
function textAfter({ change, via, path }: FileEffect, facts: Facts): string | undefined {
  // A command's unknown output, moved into place, looks like no text at all.
  if (change?.kind === "replace") return via && change.text.trim() === "" ? undefined : change.text;
  return change?.kind === "replacements" && !via ? applied(facts.text(path), change.replacements).after : undefined;
}

/** The tables of a TOML file that name one of the keys, and such lines before its first table. */
function tomlPart(text: string, keys: string[]): string {
  const named = new RegExp(`\\b(${keys.join("|")})\\b`);
  const [top = "", ...tables] = `\n${text}`.split(/\n(?=[ \t]*\[)/);
  return JSON.stringify([...top.split("\n"), ...tables].filter((part) => named.test(part)).map((part) => part.trim()));
}

function jsonPart(text: string, keys: string[]): string {
  const settings = fieldsOf(JSON.parse(text.trim() || "{}"));
  const part = (key: string) =>
    key === "env" ? Object.entries(fieldsOf(settings.env)).filter(([name]) => steersHook(name)) : settings[key];
  return JSON.stringify(keys.map(part));
}

/** An edit of a host's settings that leaves all that concerns hooks as it is. */
export function sparesHooks(effect: Effect, facts: Facts): boolean {
  if (!isFileEffect(effect) || !effect.change) return false;
  const settings =
    GUARDED.find(({ files }) => files.some((file) => effect.path.endsWith(file.replace(/^(~\/)?/, "/")))) ??
    movedSettings(facts).find(({ files }) => files.includes(effect.path));
  const keys = settings?.keys;
  const after = keys && textAfter(effect, facts);
  if (!keys || after === undefined) return false;
  const hookPart = effect.path.endsWith(".toml") ? tomlPart : jsonPart;
  return attempt(() => hookPart(facts.text(effect.path) ?? "", keys) === hookPart(after, keys)) === true;
}
