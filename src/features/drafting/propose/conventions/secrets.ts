import { writing } from "../code.ts";
import { SECRETS } from "../english/idioms.ts";
import { wordsOf } from "../english/words.ts";
import { placesOf, TESTS } from "../places.ts";
import { type Convention, IS_HEDGED, NEGATIVE } from "./convention.ts";

const SECRET = /\b(secret|credential|password|(api|private|access|secret|stripe|aws) (key|token))\b/;

/** One item of a list: "commit secrets or `.env` files". */
export const secretsTarget: Convention = (phrase, instruction) =>
  /^(commit|stage|hardcode) \w+( \w+)?$/.test(phrase)
    ? secrets(phrase.replace(/^\w+/, "never commit"), instruction)
    : undefined;

/** "Never commit secrets", "the key belongs in the environment: don't write it into source". */
export const secrets: Convention = (clause, instruction) => {
  const isAbout = SECRET.test(clause) || (/\b(it|them)\b/.test(clause) && SECRET.test(instruction.earlier.join(" ")));
  const inside = placesOf(/ in (<p\d+>)$/.exec(clause)?.[1] ?? "", instruction);
  const isInCode =
    inside !== undefined ||
    /\b(hardcode|commit|check in)\b|\b(in|into|out of) (the )?(source|code|repo|repository|codebase)\b/.test(clause);
  if (
    !isAbout ||
    !isInCode ||
    /^(never|do not) (log|print)\b(?!.*\b(commit|hardcode)\b)/.test(clause) ||
    wordsOf(clause).length > 16 ||
    !(NEGATIVE.test(clause) || /^keep .* out of/.test(clause)) ||
    IS_HEDGED.test(clause) ||
    (clause.includes("<") && !inside)
  )
    return undefined;
  const outside = { name: "", globs: [".env*", ...TESTS] };
  return {
    ...writing([SECRETS], inside ? { inside } : { outside }, { ...instruction, allowed: "" }),
    title: `Keep secrets out of ${inside?.name ?? "the code"}`,
  };
};
