import { matchesGlobs } from "../../../core/match/glob.ts";
import type { Condition } from "../../../core/rule/constraint.ts";
import { running } from "./commands.ts";
import { idiomOf, type Needle } from "./english/idioms.ts";
import { joined, listed, onlyWords } from "./english/words.ts";
import { importFromFolder, importOf, languageOf, needleOf } from "./needles.ts";
import { DOCS, except, type FileSelection, fileIn, NOT_DOCS, placesOf, TESTS } from "./places.ts";
import { LIBRARIES } from "./programs.ts";
import { type Instruction, merged, type PhraseTarget } from "./target.ts";

const COMMENT = String.raw`^\s*(//|/?\*|# )`;
const VERB =
  /^(?:(?:use|add|hardcode|write|leave|commit|introduce|reintroduce|include|put|place|call|declare|define|set|insert|cast to|(?:read|access)(?= <t)|rely on|depend on|contain|(?:silence|suppress|disable|ignore|bypass|work around)(?: [\w<>-]+){1,4} (?:with|use|via|through|by add|by call)|with|via)(?: (?:or|and|,) (?=\w+ ))?)+ ?|^(import|depend|install) (?:anything |directly )?(?:from )?/;
const isNeedleList = onlyWords(
  "type statement call function method keyword comment directive annotation decorator macro attribute tag element import library package module api global operator cast assertion class hook usage use of raw bare plain direct explicit new native built-in builtin deprecated legacy old stray leftover debug typescript python workflow trigger event block loop from with node",
);
/** Purposes that cover every use, as in "for logging", and so don't narrow the ban. */
const PURPOSE =
  / (for|as|to) (log|debug|debugging|output|diagnostics|type|typing|an escape hatch|(silence|suppress|hide|bypass|fix|work around|get around|paper over|mask)( [\w-]+){1,3})$/;
const SCOPE =
  / (?:, )?(in|on(?= (new|any) code)|inside|within|throughout|to|into|under|(?:anywhere )?(?:outside(?: of)?|except(?: for| in| inside)?|other than in))(?: anywhere in)? (?=\S)/g;
const PLACED = { root: "/", home: "/" };

/** The files that a rule about text covers: none, one or both of a place and its exceptions. */
export interface TextScope {
  inside?: FileSelection;
  outside?: FileSelection;
}

/** Splits "X in tests" and "X outside `scripts/`". Undefined if a place isn't understood. */
export function scoped(phrase: string, instruction: Instruction): [rest: string, TextScope] | undefined {
  const scope: TextScope = {};
  let rest = phrase;
  // From the right, so that "in files under `src/`" is tried as one place before its end is.
  for (let cuts = [...rest.matchAll(SCOPE)]; cuts.length > 0; cuts = [...rest.matchAll(SCOPE)]) {
    const places = cuts.map((cut) => ({ cut, place: placesOf(rest.slice(cut.index + cut[0].length), instruction) }));
    const found = places.find(({ place }) => place);
    if (!found) return undefined;
    scope[/outside|except|other/.test(found.cut[1] ?? "") ? "outside" : "inside"] ??= found.place;
    rest = rest.slice(0, found.cut.index);
  }
  return [rest, scope];
}

/** Where another clause says that the thing is fine: "it is only for tests". */
export function exemptFiles(instruction: Instruction): FileSelection | undefined {
  const clause =
    /(?:(?:fine|ok|okay|allow|acceptable|permit|only)(?: [\w-]+){0,3} (?:in|for)|not apply to) ([^.;!()]+?)(?: only| though)?(?: [.;!)]|$)|(?:^|[.;(] )([^.;!()]+?) (?:may|can|is exempt|is the exception|is fine|is ok)\b/.exec(
      instruction.sentence.text,
    );
  const phrase = clause?.[1] ?? clause?.[2];
  return phrase === undefined ? undefined : placesOf(phrase, instruction);
}

/** Writing any of these. */
export function writing(needles: Needle[], { inside, outside }: TextScope, instruction: Instruction): PhraseTarget {
  const { here, sentence, allowed } = instruction;
  const limited = inside && inside.globs !== NOT_DOCS ? inside.globs : here.globs;
  // The recommended wrapper's own file has to use the forbidden code, so it is exempt.
  const wrapper = allowed
    .match(/<p\d+>/g)
    ?.find((mark) => /\w\.([jt]sx?|py|go|rs|rb)$/.test(sentence.literalsIn(mark)[0] ?? ""));
  const exempt =
    outside ?? exemptFiles(instruction) ?? (wrapper && !inside ? placesOf(wrapper, instruction) : undefined);
  const spared = exempt?.globs.filter((glob) => glob !== "**" && glob[0] !== "!") ?? [];
  const isForDocs = limited?.some((glob) => /md|docs/.test(glob) && glob[0] !== "!");
  const language = languageOf(sentence.literalsIn(sentence.text));
  const parts = needles.map(({ regex, files = language, sample, inComments }) => {
    const kinds = files ? [files] : isForDocs ? ["**"] : ["**", ...except(DOCS)];
    const write = [...new Set([...(limited && !files ? [...limited, ...kinds.slice(1)] : kinds), ...except(spared)])];
    const when: Condition = { write, ...(limited && files && { in: limited }), text: [regex] };
    const extension = /\.\{?(\w+)/.exec(files ?? "")?.[1];
    const candidates = [...(limited ?? []), ...(spared.length > 0 ? ["lib/"] : []), "src/"].filter(
      (glob) => glob[0] !== "!",
    );
    const paths = candidates.flatMap((glob) => [
      fileIn(glob, here.folder, extension),
      fileIn(glob.replace(/\{.*/, extension ?? ""), here.folder, extension),
    ]);
    const holds = (path: string) =>
      [when.write, when.in].every((globs) => !globs || matchesGlobs(globs, `/${path}`, PLACED));
    return { when, inComments, stop: { write: paths.find(holds) ?? paths[0], text: sample } };
  });
  const [{ stop: first } = { stop: {} as { write?: string; text?: string } }] = parts;
  const offered = sentence
    .literalsIn(allowed, "tw")
    .filter((each) => !needles.some(({ name }) => name === `\`${each}\``))
    .slice(0, 1);
  const skipsComments = !isForDocs && parts.every(({ inComments }) => !inComments);
  const elsewhere = [spared[0], limited && limited[0] !== "**" ? "other/" : limited && TESTS[0]].flatMap(
    (glob) => glob ?? [],
  );
  const extension = first.write?.split(".").at(-1);
  const where = `${inside?.name ?? "the code"}${outside ? ` outside ${outside.name}` : ""}`;
  const names = joined(needles.map(({ name }) => name));
  const place = inside || outside ? ` in ${where}`.replace(" in the code outside", " outside") : "";
  return {
    when: parts.map(({ when }) => when),
    unless: skipsComments ? [{ text: [COMMENT] }] : [],
    stop: parts.map(({ stop }) => stop),
    pass: [
      { write: first.write, text: offered[0] ?? "total = 1" },
      ...(skipsComments ? [{ write: first.write, text: `// Not: ${first.text}` }] : []),
      ...elsewhere
        .map((glob) => fileIn(glob, here.folder, extension))
        .filter((path) => !limited || spared.length > 0 || !matchesGlobs(limited, `/${path}`, PLACED))
        .slice(0, 1)
        .map((write) => ({ write, text: first.text })),
    ],
    doing: `adding ${names} to ${where}`,
    title: offered.length > 0 ? `Use ${listed(offered)} instead of ${names}${place}` : `Never use ${names}${place}`,
  };
}

/** The things that a noun phrase names in source text, without those that would be found everywhere. */
export function needlesIn(phrase: string, isImport: boolean, { sentence }: Instruction): Needle[] | undefined {
  const spelt = phrase.replace(/<\w\d+>/g, (mark) => sentence.literalsIn(mark)[0] ?? "");
  const idiom =
    idiomOf(phrase.replace(/( ,)? (such as|like|eg|as in) <.*/, "")) ??
    idiomOf(spelt.replace(/^(the|an?|use of) /, "")) ??
    (/^[^<]+ [^<]+ <\w+>$/.test(phrase) ? idiomOf(phrase.replace(/ <.*/, "")) : undefined) ??
    (phrase.includes("<") ? undefined : idiomOf(phrase.replace(/^any | (statement|call|keyword|type)$/g, "")));
  if (idiom) return [idiom];
  if (!phrase.includes("<")) {
    const parts = phrase.split(/ (?:, )?(?:or|and) | , /).map(idiomOf);
    return parts.includes(undefined) ? undefined : (parts as Needle[]);
  }
  const literals = sentence.literalsIn(phrase);
  const offered = sentence.literalsIn(sentence.text);
  const isModule = isImport || /\b(import|library|package|module)\b/.test(phrase);
  // "`A` from `b`" and "`A` with `b`" are one thing, which two searches would overstate.
  if (
    !isNeedleList(
      phrase.replace(/(?<=<t\d+>) (?!need|require|yet|here|is|alone|twice|first|only|there|inline)[a-z]+$/, ""),
    ) ||
    /> (from|with|of) /.test(phrase) ||
    /<[co]/.test(phrase) ||
    sentence.literalsIn(phrase, "p").some((path) => !isModule || /\.\w+$/.test(path))
  )
    return undefined;
  const needles = literals.map((literal) =>
    isModule && /^[@a-z~.][\w./@:*-]*$/.test(literal) && !/[A-Z]/.test(literal)
      ? (/^\w.*\/\**$/.test(literal) ? importFromFolder : importOf)(literal, offered)
      : needleOf(literal, /\b(call|function)\b/.test(phrase), offered),
  );
  return needles.flatMap((each) => each ?? []);
}

/** "use `any`", "`console.log` in `src/`", "import from `lodash`". */
export function codeTarget(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const [verb = "", imports] = VERB.exec(phrase) ?? [];
  const [object, scope] = scoped(phrase.slice(verb.length).replace(PURPOSE, ""), instruction) ?? [];
  if (object === undefined || !scope) return undefined;
  const noun = object.replace(PURPOSE, "");
  const needles = needlesIn(noun, imports !== undefined, instruction);
  // A text search finds reads of an environment variable, but not reads of anything else.
  if (/^(read|access)/.test(verb) && !/\b(env|environ|getenv)\b/i.test(instruction.sentence.literalsIn(noun).join()))
    return undefined;
  if (!needles?.length || (needles.some(({ inComments, common }) => inComments && common) && !scope.inside))
    return undefined;
  const target = writing(needles, scope, instruction);
  const packages = instruction.sentence
    .literalsIn(noun, "tw")
    .filter((each) => /^@[\w-]+\/[\w-]+$/.test(each) || LIBRARIES.has(each) || /^(react|vue|node)-/.test(each));
  if (packages.length === 0 || scope.inside || scope.outside) return target;
  const install = running([`npm|pnpm|yarn|bun install|add ${packages.join("|")}`], { ...instruction, allowed: "" });
  return { ...(merged([target, install]) ?? target), doing: target.doing, title: target.title };
}
