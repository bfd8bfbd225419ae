import { messageOf } from "../../core/errors.ts";
import { Unreadable } from "../../core/evidence/history.ts";
import type { Found } from "../../core/match/regex.ts";
import { cached } from "../../core/memo.ts";
import { OutOfTime } from "../../core/out-of-time.ts";
import type { Constraint } from "../../core/rule/constraint.ts";
import { extensionOf, namedExtensions } from "../../core/syntax/languages.ts";
import { type CodePattern, mayMatch } from "../../core/syntax/rule.ts";
import { FetchedFacts } from "../fetched-facts.ts";
import type { GrammarPackage } from "./grammars.ts";
import type { ParsedText } from "./parser.ts";

const MOST_LENGTH = 2_000_000;

/** What a search may ask of the project whose rules it serves. */
export interface SyntaxSources {
  /** The rules in force, so that their syntax rules can share one walk of a file's tree. */
  constraints(): Constraint[];
  /** The project's own grammar for an extension, if it has one. It rejects if the person hasn't trusted that. */
  trustedGrammar(extension: string): Promise<GrammarPackage | undefined>;
}

/** One text, as a file with one extension. */
interface SearchedText {
  answers: FetchedFacts;
  parsed?: ParsedText;
  absent?: Set<CodePattern>;
}

/** Searches code by its syntax. The parser is a native module, so it is loaded only when a rule could match. */
export class CodeSearch {
  private readonly texts = new Map<string, Map<string, SearchedText>>();
  private readonly sources?: SyntaxSources;

  constructor(sources?: SyntaxSources) {
    this.sources = sources;
  }

  /** `isNamed`: the rule names this kind of file, so it is an error if no grammar reads it. */
  find(patterns: readonly CodePattern[], path: string, text: string, isNamed: boolean): Found[] {
    const extension = extensionOf(path);
    const byText = cached(this.texts, extension, () => new Map<string, SearchedText>());
    const searched = cached(byText, text, (): SearchedText => ({ answers: new FetchedFacts() }));
    const possible = patterns.filter((code) => text !== "" && !searched.absent?.has(code) && mayMatch(code, text));
    if (possible.length === 0) return [];
    const found = searched.answers.get<Found[] | Error>(JSON.stringify([possible, isNamed]), () =>
      this.search(possible, extension, text, isNamed, searched).catch((error) =>
        error instanceof OutOfTime ? error : new Unreadable(messageOf(error).replace(/\.$/, "")),
      ),
    );
    if (found instanceof Error) throw found;
    return found ?? [];
  }

  private expected(extension: string, text: string): CodePattern[] {
    return (this.sources?.constraints() ?? [])
      .flatMap(({ when }) => when)
      .filter(
        (when) => when.code && namedExtensions(when).some((named) => named.length === 0 || named.includes(extension)),
      )
      .flatMap(({ code = [] }) => code.filter((pattern) => mayMatch(pattern, text)));
  }

  private async search(
    patterns: CodePattern[],
    extension: string,
    text: string,
    isNamed: boolean,
    searched: SearchedText,
  ): Promise<Found[]> {
    const { causeIn, loadedLanguage, parseText } = await import("./parser.ts");
    const language = loadedLanguage(extension);
    if (!language && !isNamed) return [];
    if (text.length > MOST_LENGTH) throw new Error("the file is larger than 2 MB, too large to parse");
    if (language) {
      searched.parsed ??= parseText(language, text, this.expected(extension, text));
      searched.absent = new Set(await searched.parsed.absent);
      const results = await searched.parsed.search(patterns);
      // Loading the rule has reported what isn't valid in this language.
      return results.flatMap((result) => (typeof result === "string" ? [] : result));
    }
    const { describeMissing, grammarFor, ownGrammars } = await import("./grammars.ts");
    const grammar = grammarFor(extension, ownGrammars()) ?? (await this.sources?.trustedGrammar(extension));
    if (!grammar) throw new Error(describeMissing(extension));
    const results = await (await import("./separate-parser.ts")).parseSeparately(grammar, text)(patterns);
    return results.flatMap((result) => {
      if (typeof result === "string") throw new Error(`its "code" isn't valid: ${causeIn(result)}`);
      return result;
    });
  }
}
