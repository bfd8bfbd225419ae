import type { CheckAnswer, Checks } from "../../core/match/context.ts";
import type { Found } from "../../core/match/regex.ts";
import type { Given } from "../../core/rule/constraint.ts";
import type { CodePattern } from "../../core/syntax/rule.ts";
import { CodeSearch, type SyntaxSources } from "../syntax/code-search.ts";

/** Examples run no tool and ask no model. Every such check fails, unless `given` says otherwise. */
export class ExampleChecks implements Checks {
  private readonly given: Given;
  private readonly search: CodeSearch;

  constructor(given: Given, sources?: SyntaxSources) {
    this.search = new CodeSearch(sources);
    this.given = given;
  }

  passes(): CheckAnswer {
    return { ok: this.given.passes === true, detail: "as examples assume" };
  }

  invariant(): CheckAnswer {
    return { ok: this.given.invariant === true, detail: "as examples assume" };
  }

  judge(): CheckAnswer {
    return { ok: this.given.judge === true, detail: "as examples assume" };
  }

  code(patterns: readonly CodePattern[], path: string, text: string, isNamed: boolean): Found[] {
    return this.search.find(patterns, path, text, isNamed);
  }
}
