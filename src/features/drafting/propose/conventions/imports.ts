import { writing } from "../code.ts";
import type { Needle } from "../english/idioms.ts";
import { LANGUAGES } from "../places.ts";
import { type Convention, IS_HEDGED, NEGATIVE } from "./convention.ts";

const files = LANGUAGES.javascript;
const BUILT_IN =
  "assert|buffer|child_process|crypto|events|fs|http|https|net|os|path|process|readline|stream|url|util|worker_threads|zlib";

/** The literal that asks for each spelling, how it is restated, and what breaks it. */
const SPELLINGS: [literal: string, keeping: string, Needle][] = [
  [
    "node:",
    "import Node's own modules with the `node:` prefix",
    {
      name: "a bare built-in module",
      files,
      regex: String.raw`(\bfrom|require\()\s*["'](${BUILT_IN})(/\w+)?["']`,
      sample: 'import fs from "fs";',
    },
  ],
  [
    ".js",
    "give a relative import its `.js` extension",
    {
      name: "an import without an extension",
      files,
      regex: String.raw`\bfrom\s*["']\.\.?(/\.\.)*(/[\w-]+)+["']`,
      sample: 'import a from "./a";',
    },
  ],
];

/** "Import built-ins with the `node:` prefix", "relative imports must have the `.js` extension". */
export const importSpelling: Convention = (clause, instruction) => {
  const [literal] = instruction.sentence.literalsIn(clause);
  const [, keeping, needle] = SPELLINGS.find(([each]) => each === literal) ?? [];
  if (
    !keeping ||
    !needle ||
    !/\bimport\b/.test(clause) ||
    !/\b(prefix|protocol|extensions?)\b/.test(clause) ||
    NEGATIVE.test(clause) ||
    IS_HEDGED.test(clause)
  )
    return undefined;
  return { ...writing([needle], {}, { ...instruction, allowed: "" }), keeping };
};
