import { messageOf } from "../../core/errors.ts";
import { Unreadable } from "../../core/evidence/history.ts";
import type { Found } from "../../core/match/regex.ts";
import { cached } from "../../core/memo.ts";
import { OutOfTime } from "../../core/out-of-time.ts";
import { extensionOf } from "../../core/syntax/languages.ts";
import { type CodePattern, mayMatch } from "../../core/syntax/rule.ts";
import { FetchedFacts } from "../fetched-facts.ts";
import type { Grammar } from "./grammars.ts";
import type { SearchText } from "./parser.ts";

const MOST_LENGTH = 2_000_000;

/** The project's own grammar for an extension, if it has one. It rejects if the person hasn't trusted that. */
export type TrustedGrammar = (extension: string) => Promise<Grammar | undefined>;

interface SearchedText {
  answers: FetchedFacts;
  /** Language → its parse. */
  parses: Map<string, SearchText>;
}

/** Searches code by its syntax. The parser is a native module, so it is loaded only when a rule could match. */
export class CodeSearch {
  private readonly texts = new Map<string, SearchedText>();
  private readonly trustedGrammar?: TrustedGrammar;

  constructor(trustedGrammar?: TrustedGrammar) {
    this.trustedGrammar = trustedGrammar;
  }

  /** `isNamed`: the rule names this kind of file, so it is an error if no grammar reads it. */
  find(patterns: readonly CodePattern[], path: string, text: string, isNamed: boolean): Found[] {
    const possible = text === "" ? [] : patterns.filter((pattern) => mayMatch(pattern, text));
    if (possible.length === 0) return [];
    const extension = extensionOf(path);
    const { answers, parses } = cached(this.texts, text, () => ({ answers: new FetchedFacts(), parses: new Map() }));
    const found = answers.get<Found[] | Error>(JSON.stringify([possible, extension, isNamed]), () =>
      this.search(possible, extension, text, isNamed, parses).catch((error) =>
        error instanceof OutOfTime ? error : new Unreadable(messageOf(error).replace(/\.$/, "")),
      ),
    );
    if (found instanceof Error) throw found;
    return found ?? [];
  }

  private async search(
    patterns: CodePattern[],
    extension: string,
    text: string,
    isNamed: boolean,
    parses: SearchedText["parses"],
  ): Promise<Found[]> {
    const { causeIn, loadedLanguage, parseText } = await import("./parser.ts");
    const language = loadedLanguage(extension);
    if (!language && !isNamed) return [];
    if (text.length > MOST_LENGTH) throw new Error("the file is larger than 2 MB, too large to parse");
    if (language) {
      // Loading the rule has reported what isn't valid in this language.
      const results = await cached(parses, language, () => parseText(language, text))(patterns);
      return results.flatMap((result) => (typeof result === "string" ? [] : result));
    }
    const { describeMissing, grammarFor, ownGrammars } = await import("./grammars.ts");
    const grammar = grammarFor(extension, ownGrammars()) ?? (await this.trustedGrammar?.(extension));
    if (!grammar) throw new Error(describeMissing(extension));
    const results = await (await import("./separate-parser.ts")).parseSeparately(grammar, text)(patterns);
    return results.flatMap((result) => {
      if (typeof result === "string") throw new Error(`its "code" isn't valid: ${causeIn(result)}`);
      return result;
    });
  }
}
