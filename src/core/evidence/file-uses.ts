import type { Facts } from "../facts.ts";
import { escapeRegex } from "../match/regex.ts";
import { basename, dirname, isWithin, resolvePath, within } from "../paths.ts";

const MOST_TEXT = 500_000;
/** A longer line is generated or minified. */
const LONGEST_LINE = 1_000;

const PROSE = /\.(md|mdx|rst|txt|adoc|log|lock)$|\/(\.[\w-]*ignore|\.gitattributes|CODEOWNERS|CHANGELOG|README)$/i;
const COMMENT = /^\s*(\/\/(?!go:embed)|\/?\*|#(?!\s*(include|import)|\[)|--\s|<!--)/;
const IMPORT = /^\s*(pub(\(\w+\))?\s+)?(import|from|use|mod)\b/;

/** Files that are imported by a quoted path with no extension, or with that of their compiled form. */
const BY_PATH = /\.([cm]?[jt]sx?|vue|svelte|json|rb|s[ac]ss|less)$/;
/** Files that are imported by a module's name, such as `shop.cart` or `shop::cart`. */
const BY_MODULE = /\.(py|rs|java|kt|scala|php)$/;
/** In these languages, the files in one folder use each other's declarations with no import. */
const BY_FOLDER = /\.(go|java|kt|scala|cs|swift)$/;
const DECLARATION =
  /^(?:(?:public|internal|open|final|abstract|sealed|static|data|partial) )*(?:func(?: \([^)\n]*\))?|fun|type|var|val|const|class|interface|enum|record|struct|object|protocol) (\w+)/gm;
/** These stand for their folder. */
const INDEX = /\/(index|__init__|mod)$/;

const extensionOf = (path: string) => /\.[^./]+$/.exec(path)?.[0];
const withoutExtension = (path: string) => path.replace(/(?<=[^/])(\.d)?\.[^./]+$/, "");
const hasWord = (line: string, word: string) => new RegExp(`(?<!\\w)${escapeRegex(word)}(?!\\w)`).test(line);

export function mayUseFiles(path: string): boolean {
  return !PROSE.test(path);
}

/** Whether a path in a file's text leads to the target: from that file, or from a folder that an alias stands for. */
function leadsTo(written: string, target: string, user: string): boolean {
  if (resolvePath(dirname(user), written) === target) return true;
  if (/^\.\.?\//.test(written)) return false;
  return target.endsWith(`/${written.replace(/^([@~#]|\$\w+)?\//, "")}`);
}

/** Outside an import, `./x` may also start from the project's root, where programs run. */
function namesFile(line: string, path: string, user: string, top: string): boolean {
  const words = line.match(/[\p{L}\p{N}_@~#$./[\]-]+/gu) ?? [];
  return words
    .map((word) => word.replace(/^\[|\]$/g, ""))
    .some(
      (word) =>
        /[./]/.test(word) &&
        (leadsTo(word, path, user) || (!/\b(import|from|require)\b/.test(line) && resolvePath(top, word) === path)),
    );
}

function importsPath(line: string, modules: string[], user: string): boolean {
  const quoted = line.matchAll(/(\b(?:import|from|require\w*|mock|use|forward)\b[\s(]*)["'`]([^"'`]+)["'`]/g);
  return [...quoted].some(([, keyword = "", written = ""]) => {
    // In JavaScript, a name with no slash is a package's.
    if (!written.includes("/") && !keyword.includes("_relative")) return false;
    return modules.some((module) => leadsTo(written.replace(/\.[cm]?jsx?$|\/$/, ""), module, user));
  });
}

/** A module is found beside the file that imports it, in a folder above, or through the name of its own folder. */
function importsModule(line: string, text: string, module: string, user: string): boolean {
  const isListed = /^\s*\w+,\s*$/.test(line) && /\bimport \(/.test(text);
  if (!(IMPORT.test(line) || isListed) || !hasWord(line, basename(module))) return false;
  const folder = dirname(module);
  return isWithin(folder, user) || hasWord(isListed ? text : line, basename(folder)) || /\/(src|lib)$/.test(folder);
}

/**
 * Gives a test of whether another file's text uses this file: by its path, by an import, or by what it declares.
 * It reads text and resolves nothing, so a file that is found by convention, such as `conftest.py`, is missed.
 */
export function usesOf(path: string, top: string, facts: Facts): (user: string, text: string) => boolean {
  const stem = withoutExtension(path);
  const module = stem.replace(INDEX, "");
  const folder = dirname(path);
  const declared = BY_FOLDER.test(path)
    ? [...(facts.text(path, MOST_TEXT) ?? "").matchAll(DECLARATION)]
        .map(([, name = ""]) => name)
        .filter((name) => !/^(main|Main|init|_)$/.test(name))
    : [];
  return (user, text) => {
    const isSameLanguage = extensionOf(user) === extensionOf(path);
    const importsFolder = path.endsWith(".go") && text.includes(`/${within(top, folder)}"`);
    const names = isSameLanguage && (dirname(user) === folder || importsFolder) ? declared : [];
    const clues = [basename(module), ...names].filter((clue) => text.includes(clue));
    const uses = (line: string) =>
      namesFile(line, path, user, top) ||
      (BY_PATH.test(path) && importsPath(line, [stem, module], user)) ||
      (BY_MODULE.test(path) && isSameLanguage && importsModule(line, text, module, user)) ||
      names.some((name) => hasWord(line, name));
    const mayUse = (line: string) =>
      line.length <= LONGEST_LINE && clues.some((clue) => line.includes(clue)) && !COMMENT.test(line);
    return clues.length > 0 && text.split("\n").some((line) => mayUse(line) && uses(line));
  };
}
