import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { compileRegex } from "../../core/match/regex.ts";

const MOST_SPELLINGS = 32;
const MOST_REPEATS = 500;
const CHARACTERS = [..."ax1A _-./\"'=\n"];

function parse(source: string): AST.Pattern {
  const regex = compileRegex(source);
  return new RegExpParser().parsePattern(regex.source, 0, undefined, { unicode: regex.unicode });
}

function sample(node: AST.Node): string {
  if (node.type === "Character") return String.fromCodePoint(node.value);
  if (node.type === "CharacterClassRange") return sample(node.min);
  if (node.type === "Alternative") return node.elements.map(sample).join("");
  // `.*` mostly stands between two words.
  if (node.type === "Quantifier")
    return node.element.raw === "." && node.min === 0 && node.max > 1
      ? " "
      : sample(node.element).repeat(Math.min(node.min, MOST_REPEATS));
  if (node.type === "Assertion") return "";
  if ("alternatives" in node) return sample(node.alternatives[0] as AST.Node);
  if (node.type !== "CharacterClass" && node.type !== "CharacterSet") return "";
  const set = compileRegex(node.raw);
  return (
    CHARACTERS.find((each) => each.search(set) === 0) ??
    ("elements" in node && node.elements[0] ? sample(node.elements[0]) : "")
  );
}

/** A short text that the regex matches, if one is easily found. */
export function sampleOf(source: string): string | undefined {
  const texts = parse(source).alternatives.map(sample);
  return texts.find((text) => text.trim() !== "" && text.search(compileRegex(source)) >= 0);
}

/** Every text that the node matches, with `*` for any run of characters; undefined if there are too many. */
function spellings(node: AST.Node): string[] | undefined {
  const any = (nodes: AST.Node[]) => {
    const all = nodes.map(spellings);
    return all.includes(undefined) ? undefined : (all as string[][]).flat();
  };
  if (node.type === "Character") return /[*?[\]{}!^$\\]/.test(sample(node)) ? undefined : [sample(node)];
  if (node.type === "Assertion") return node.kind === "start" || node.kind === "end" ? [node.raw] : undefined;
  if (node.type === "CharacterSet") return node.kind === "any" ? ["?"] : undefined;
  if (node.type === "CharacterClass") return node.negate ? undefined : any(node.elements);
  if (node.type === "Quantifier") {
    if (node.max === 1) return spellings(node.element)?.concat(node.min === 0 ? [""] : []);
    return /^(\.|\[\^\\?\/\])$/.test(node.element.raw) ? ["*"] : undefined;
  }
  if ("alternatives" in node) return any(node.alternatives);
  if (node.type !== "Alternative") return undefined;
  let texts = [""];
  for (const element of node.elements) {
    const next = spellings(element);
    if (!next || texts.length * next.length > MOST_SPELLINGS) return undefined;
    texts = texts.flatMap((text) => next.map((each) => text + each));
  }
  return texts;
}

/** Globs for the paths in which the regex finds a match; undefined if it is more than a list of spellings. */
export function globsOf(source: string): string[] | undefined {
  const globs = spellings(parse(source))?.map((spelling) => {
    const whole = `${spelling.startsWith("^") ? "" : "*"}${spelling}${spelling.endsWith("$") ? "" : "*"}`;
    const glob = whole
      .replace(/^\^|\$$/g, "")
      .replace(/\*+/g, "*")
      .replace(/\/\*(?=[^/])/g, "/**/*");
    return glob.includes("/") ? `**/${glob.replace(/^\*?\//, "")}` : glob;
  });
  return globs?.some((glob) => /[$^]/.test(glob)) ? undefined : globs && [...new Set(globs)];
}
