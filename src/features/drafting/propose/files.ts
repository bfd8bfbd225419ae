import { isRegenerable } from "../../../core/regenerable.ts";
import type { Condition, Example } from "../../../core/rule/constraint.ts";
import { quoted } from "../../../shell/quote.ts";
import { type FileSelection, fileIn, placesOf } from "./places.ts";
import { type Instruction, merged, type PhraseTarget } from "./target.ts";

type Access = "write" | "edit" | "create" | "delete" | "read" | "commit";

const VERBS: [string, Access[]][] = [
  [
    "(?:hand|manual|direct|schema) (?:edit|change)(?: (?:to|in|of))?|(?:make (?:any )?)?(?:change|edit|modification) (?:to|in|of)|edit|modify|change|touch|alter|update|overwrite|patch|rewrite|mess with|write(?: (?:file|anything|code))?(?: to| in| into| under)?",
    ["write"],
  ],
  [
    "(?:create|add|put|place|save)(?: any| new)*(?: file| anything| code)(?: to| in| into| under)|create(?: an?)?(?: new)?|add(?: an?)?(?: new)?|new file (?:in|under)|new(?= <p)",
    ["create"],
  ],
  ["delete|remove|move|rename", ["delete"]],
  ["read(?: from)?|open|view|inspect|look (?:at|in|into|inside)|cat|print|display|output|show", ["read"]],
  ["access", ["read", "write"]],
  ["commit|stage|check in|track|push", ["commit"]],
];
const VERB = `(?:${VERBS.map(([source]) => source).join("|")})`;
const PHRASE = new RegExp(
  `^(${VERB}(?: (?:, or|, and|,|or|and|/) ${VERB})*)(?: (?!or |and |, )(.*?))?(?: (?:to|into|in) (?:<c\\d+>|the repo|the repository|version control|source control))?$`,
);
const EXACT = VERBS.map(([source, access]) => [new RegExp(`^(?:${source})$`), access] as const);
const PRONOUN =
  /^((it|them|these|those|this|that)( file| directory| folder)?|(the )?(file|anything)( in it| there)?|either|any of them)?$/;

const WORDING: Record<Access, [doing: string, title: string]> = {
  write: ["changing _", "Never change _"],
  edit: ["editing _", "Never edit existing _"],
  create: ["creating _", "Never create _"],
  delete: ["deleting or moving _", "Never delete or move _"],
  read: ["reading _", "Never read _"],
  commit: ["committing _", "Never commit _"],
};

function accessing(access: Access, { globs, name }: FileSelection, folder: string): PhraseTarget {
  const files = globs.filter((glob) => glob[0] !== "!").map((glob) => fileIn(glob, folder));
  const [file = ""] = files;
  const other = fileIn("other/other.c", folder);
  const [doing = "", title = ""] = WORDING[access].map((text) => text.replace("_", () => name));
  if (access === "commit") {
    const commit = (changed: string): Example => ({ run: "git commit -m update", given: { changed: [changed] } });
    const named = globs.some((glob) => glob[0] === "!")
      ? globs.filter((glob, index) => index === 0 || !/^!|\*/.test(glob))
      : globs;
    const added = named.map((glob) => `git add ${quoted(glob.replace(/^\*\*\//, "")).replace(/^'([^ ']*)'$/, "$1")}`);
    const when: Condition[] = [{ run: ["git commit"], changed: globs }, { run: added }];
    return { when, stop: [commit(file), { run: `git add ${quoted(file)}` }], pass: [commit(other)], doing, title };
  }
  // Someone who may not edit migrations may still add one.
  const triggers = access === "edit" ? (["edit", "delete"] as const) : [access];
  const stop = triggers.flatMap((trigger) => files.map((path): Example => ({ [trigger]: path })));
  const pass: Example[] =
    access === "read" ? [{ read: other }] : [access === "edit" ? { create: file } : { write: other }];
  // Putting a file back as it was committed is how a change to it is taken back.
  const unless = access === "write" || access === "edit" ? [{ run: ["git restore"] }] : [];
  return { when: triggers.map((trigger) => ({ [trigger]: globs })), unless, stop, pass, doing, title };
}

/** A file name or a build folder, which any package may hold. */
const isAnywhere = (glob: string) => /^[^/]*\.[^/]+$/.test(glob) || isRegenerable(glob.replace(/\/$/, ""));

/** Renaming, copying or removing a package isn't editing the `env.d.ts` or the `dist/` in it. */
function sparingFolders(target: PhraseTarget): PhraseTarget {
  return { ...target, unless: [...(target.unless ?? []), { with_folder: true }] };
}

/** The files that an earlier clause named, for "it" and "them". */
function antecedent(instruction: Instruction): FileSelection | undefined {
  const first = instruction.earlier.find((clause) => clause.includes("<p")) ?? "";
  // What they are made from, or described in, is another file.
  const subject = /^(.*?)(<p\d+>(?: (?:,|and|, and|or) <p\d+>)*)/.exec(first);
  return !subject ||
    (/\b(from|see|in|of|to|edit|read|use|run) (the )?$/.test(
      subject[1]?.replace(/(file|everything|anything|lives?) in $/, "") ?? "",
    ) &&
      !/>( file)? is (re|auto)?generate/.test(first))
    ? undefined
    : placesOf(subject[2] ?? "", instruction);
}

/** "edit `dist/`", "read or commit .env files", "edit it", "edit anything in `src/` except `src/app/`". */
export function fileTarget(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const [, verbs, rest = ""] = PHRASE.exec(phrase) ?? [];
  // "Remove `A` from `B`" is about a line of B.
  if (verbs === undefined || /> from </.test(rest)) return undefined;
  if (/^(delete|remove)$/.test(verbs) && /^(an? |any )?(existing )?file$/.test(rest))
    return accessing("delete", { globs: ["**"], name: "files" }, instruction.here.folder);
  const [object = "", spared] = rest.split(/ (?:, )?(?:except(?: for| in)?|other than) /);
  const isOld =
    /\b(existing|old|previous|past)\b|\bmigration\b/.test(object) ||
    /migrat/.test(instruction.sentence.literalsIn(object).join());
  const noun = object.replace(
    /\b(old|previous|past|applied|already|merge|commit) (?=\w)| (that|once|after) (have|is|they)\b.*(applied|merge|commit|run|release|deploy)$/g,
    (each) => (isOld ? "" : each),
  );
  const place = PRONOUN.test(object) ? antecedent(instruction) : placesOf(noun, instruction);
  const exception = spared === undefined ? { globs: [] } : placesOf(spared, instruction);
  if (!place || !exception || place.globs[0] === "**") return undefined;
  const globs = [...place.globs, ...exception.globs.map((glob) => `!${glob}`)];
  const accesses = verbs
    .split(/ (?:, or|, and|,|or|and|\/) /)
    .flatMap((verb) => EXACT.find(([regex]) => regex.test(verb))?.[1] ?? []);
  // "Never add tests" is about content.
  if (!object.includes("<") && !PRONOUN.test(object) && /^(add|push|show|print|output)$/.test(verbs)) return undefined;
  const distinct = new Set(
    accesses.map((access) =>
      access === "write" && isOld ? "edit" : verbs === "write" && !object.includes("<") ? "create" : access,
    ),
  );
  if (distinct.has("write")) for (const part of ["create", "delete"] as const) distinct.delete(part);
  if (distinct.has("edit")) distinct.delete("delete");
  const sparesFolders = !accesses.includes("delete") && place.globs.every(isAnywhere);
  return merged(
    [...distinct].map((access) => {
      const target = accessing(access, { ...place, globs }, instruction.here.folder);
      return access === "write" && sparesFolders ? sparingFolders(target) : target;
    }),
  );
}
