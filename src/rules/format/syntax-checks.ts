import { dirname } from "../../core/paths.ts";
import type { Condition } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { BUILT_IN, namedExtensions, SHIPPED } from "../../core/syntax/languages.ts";
import { type CodePattern, mapPatterns } from "../../core/syntax/rule.ts";
import { attempt } from "../../facts/disk.ts";
import { describeMissing, grammarFor, ownGrammars, projectGrammar } from "../../facts/syntax/grammars.ts";
import { faultIn, loadedLanguage } from "../../facts/syntax/parser.ts";
import type { Fault } from "./constraint-checks.ts";

interface SyntaxFindings {
  /** The rule can't be enforced. */
  faults: Fault[];
  /** A part of it can never match. */
  doubts: Fault[];
  /** A grammar isn't installed. */
  missing: Fault[];
}

const USUAL_EXTENSIONS = Object.values({ ...BUILT_IN, ...SHIPPED }).flatMap(([first]) => first ?? []);

function patternDoubt(pattern: string): string | undefined {
  if (/[(,] ?\.\.\. ?[,)]/.test(pattern))
    return "has three dots. In an ast-grep pattern, $$$ stands for any arguments.";
  if (/\$\$\$[a-z]|\$\d/.test(pattern.replace(/(["'`]).*?\1/g, "")))
    return "has a variable that ast-grep doesn't read. Name it in capitals, as in $NAME or $$$ARGS.";
  const count = (bracket: RegExp) => pattern.replace(/(["'`]).*?\1|\\./g, "").match(bracket)?.length ?? 0;
  return count(/[([{]/g) === count(/[)\]}]/g) ? undefined : "has unmatched brackets. A pattern must be whole code.";
}

/** The path down to the deepest part of a rule whose value the cause quotes, so that its line is named. */
function pathTo(value: unknown, cause: string): Fault[0] | undefined {
  if (typeof value === "string") return cause.includes(`\`${value}\``) || cause.endsWith(` ${value}.`) ? [] : undefined;
  for (const [key, each] of typeof value === "object" && value ? Object.entries(value) : []) {
    const rest = pathTo(each, cause);
    if (rest) return [Array.isArray(value) ? Number(key) : key, ...rest];
  }
  return undefined;
}

function checkPattern(at: Fault[0], code: CodePattern, named: string[][], found: SyntaxFindings): void {
  mapPatterns(code, (pattern) => {
    const advice = patternDoubt(pattern);
    if (advice) found.doubts.push([at, `code: "${excerpt(pattern, 60)}" ${advice}`]);
    return { pattern };
  });
  // If the parser doesn't load on this machine, each check that needs it says so.
  const languageOf = (extension: string) => attempt(() => loadedLanguage(extension));
  const faultFor = (extension: string) => {
    const language = languageOf(extension);
    return language && faultIn(code, language);
  };
  const own = [...new Set(named.flat())];
  const isOpen = named.some((extensions) => extensions.length === 0);
  const [first] = own.filter(faultFor);
  const extension = first ?? (isOpen ? USUAL_EXTENSIONS[0] : undefined);
  const cause = extension && faultFor(extension);
  if (!cause) return;
  const path = [...at, ...(pathTo(code, cause) ?? [])];
  if ([...own, ...(isOpen ? USUAL_EXTENSIONS : [])].every(faultFor)) {
    // A rule may list several plain patterns, and a bad one leaves the others in force.
    const list = typeof code === "string" ? found.doubts : found.faults;
    list.push([path, `code: isn't valid${first ? ` for .${first} files` : " in any usual language"}. ${cause}`]);
  } else if (first) found.doubts.push([path, `code: can never match in .${first} files. ${cause}`]);
}

function isReadable(extension: string, file: string): boolean {
  if (Object.values(BUILT_IN).flat().includes(extension)) return true;
  return (grammarFor(extension, ownGrammars()) ?? projectGrammar(extension, dirname(file))) !== undefined;
}

/** Compiles each syntax rule for the languages of the files that its rule picks. */
export function checkSyntaxRules(when: Condition[], unless: Condition[], file: string): SyntaxFindings {
  const found: SyntaxFindings = { faults: [], doubts: [], missing: [] };
  for (const [side, conditions] of Object.entries({ when, unless }))
    for (const [index, condition] of conditions.entries()) {
      if (!condition.code) continue;
      const own = namedExtensions(condition);
      const named = side === "when" || own.flat().length > 0 ? own : when.flatMap(namedExtensions);
      const at = [side, index, "code"];
      for (const [item, code] of condition.code.entries()) checkPattern([...at, item], code, named, found);
      for (const extension of new Set(named.flat()))
        if (!isReadable(extension, file)) found.missing.push([at, `code: ${describeMissing(extension)}`]);
    }
  return found;
}
