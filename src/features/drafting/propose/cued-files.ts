import { accessing } from "./files.ts";
import { placesOf } from "./places.ts";
import { type ClauseRule, forbidding, type Instruction } from "./target.ts";

const GENERATED =
  /^(?:the |all |any )?(?:commit )?(?:file in |everything in |anything in )?(<p\d+>(?: (?:,|and|, and) <p\d+>)*)(?: file| directory| folder)?(?: is| :)?(?: all| fully| entirely)? (?:(?:auto|machine-)?generate|generator output|build output)\b/;
const HANDS_OFF =
  /\b(regenerate|rebuild|refresh|overwrite|by hand|manually|hand edit|never (edit|touch|modify|change)|do not (edit|touch|modify|change)|instead|generate from|must not)\b/;

/** "`P` is generated; refresh it with `X`" says not to edit it, without the words. */
export function cuedGenerated(instruction: Instruction): ClauseRule[] {
  const { text } = instruction.sentence;
  const own = text.replace(/.*\|\|\| /, "");
  const subject = own
    .split(/ [.;] | : (?=<)/)
    .map((sentence) => GENERATED.exec(sentence)?.[1])
    .find(Boolean);
  const place =
    subject && HANDS_OFF.test(own) && !/\b(may|can|except|unless|but)\b/.test(own)
      ? placesOf(subject, instruction)
      : undefined;
  return place ? [forbidding(accessing("write", place, instruction.here.folder))] : [];
}
