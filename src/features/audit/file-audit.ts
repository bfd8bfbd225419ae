import { messageOf } from "../../core/errors.ts";
import { matchesGlobs } from "../../core/match/glob.ts";
import { lineRegexes, nativeSearch, type Search } from "../../core/match/regex.ts";
import { OutOfTime } from "../../core/out-of-time.ts";
import type { Condition } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { coveredBy, findCode } from "../../core/syntax/find.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import { stops } from "../../core/verdict/verdict.ts";
import { inGroups, runStep } from "../../enforce/time-limit.ts";
import type { FileDiff, Hunk } from "../../facts/git/diff-format.ts";
import { shortPath } from "../../project/problems.ts";
import { isJustCode, readsContent } from "./content-rules.ts";
import { joined, lastLineOf, linesHolding, linesMatching, linesNotIn } from "./lines.ts";
import type { AuditResult, Spot } from "./report.ts";
import type { RuleRunner, ScopedRule } from "./rule-runner.ts";

/** For searching one file, and more for each megabyte of it. */
const SEARCH_MS = { least: 2_000, perMegabyte: 100 };
const ANYTHING = ["[\\s\\S]+"];

/** One condition of a rule, and the result that it adds to. */
export interface AuditedCondition extends ScopedRule {
  condition: Condition;
  result: AuditResult;
}

/** A diff holds only the changed lines, and these keys look at the rest of the file. */
function needsWholeFile({ condition, constraint }: AuditedCondition): boolean {
  return [condition, ...constraint.unless].some(({ code, contains }) => code ?? contains);
}

/** A condition that a file may break. Without `lines`, it is the file as a whole. */
interface Suspicion {
  form: AuditedCondition;
  lines?: Hunk[];
}

/** Finds the lines of one changed file that may break a rule, and has `evaluate` confirm them. */
export class FileAudit {
  private readonly runner: RuleRunner;
  private readonly file: FileDiff;
  private readonly path: string;
  private readonly forms: AuditedCondition[];
  private whole = "";
  private suspicions: Suspicion[] = [];

  constructor(runner: RuleRunner, file: FileDiff, forms: AuditedCondition[]) {
    this.runner = runner;
    this.file = file;
    this.path = runner.change.pathOf(file);
    this.forms = forms.filter((form) => this.concerns(form));
  }

  async read(): Promise<void> {
    if (this.file.kind !== "delete" && this.forms.some(needsWholeFile))
      this.whole = await this.runner.change.after(this.file);
  }

  async search(): Promise<void> {
    const { forms } = this;
    this.suspicions = await runStep(
      () => forms.flatMap((form) => this.suspect(form, nativeSearch)),
      this.patience,
    ).catch(async () => (await inGroups(forms, (form) => this.suspectPatiently(form))).flat());
  }

  async confirm(): Promise<void> {
    for (const suspicion of this.suspicions) await this.decide(suspicion);
  }

  private get patience(): number {
    return SEARCH_MS.least + Math.floor(this.file.source.length / 1e6) * SEARCH_MS.perMegabyte;
  }

  private concerns({ condition, area }: AuditedCondition): boolean {
    const globs = condition.write ?? condition.create ?? condition.edit ?? condition.delete;
    if (!globs || globs.every((glob) => glob === "**") || this.file.from !== undefined) return true;
    const { home, ignoresCase } = this.runner.context.facts;
    return matchesGlobs(globs, this.path, { root: area.rootOf(this.path), home, ignoresCase });
  }

  private suspect(form: AuditedCondition, search: Search): Suspicion[] {
    const { code, pattern, removes, text = pattern } = form.condition;
    const { added, removed, path, kind } = this.file;
    if (!readsContent(form.condition)) return [{ form }];
    const needsSyntax = code ?? (form.condition.text && form.constraint.unless.find(isJustCode));
    const lines = needsSyntax
      ? this.addedCode(form, search)
      : form.condition.limits?.on === "path"
        ? []
        : linesMatching(text ?? removes ?? [], text ? added : removed, search);
    if (lines.length > 0) return [{ form, lines }];
    const names =
      pattern && kind !== "delete" ? [{ line: 1, text: `/${path}\n${shortPath(this.runner.project, this.path)}` }] : [];
    return pattern && linesMatching(pattern, names, search).length > 0 ? [{ form }] : [];
  }

  private async suspectPatiently(form: AuditedCondition): Promise<Suspicion[]> {
    const { linearSearch } = await import("../../enforce/linear-search.ts");
    const attempt = (search: Search) => runStep(() => this.suspect(form, search), this.patience);
    try {
      return await attempt(nativeSearch).catch(() => attempt(linearSearch));
    } catch (error) {
      const cause = error instanceof OutOfTime ? "it took too long; a regex may need simplifying" : messageOf(error);
      this.leaveUnchecked(form, cause, stops(form.constraint.response));
      return [];
    }
  }

  private addedCode({ condition, constraint }: AuditedCondition, search: Search): Hunk[] {
    const find = ({ code = [] }: Condition) => findCode(code, condition, this.path, this.whole, this.runner.context);
    const found = condition.code
      ? find(condition)
      : lineRegexes(condition.text ?? []).flatMap((regex) => [...search(regex, this.whole)]);
    const excuses = found.length > 0 ? constraint.unless.filter(isJustCode) : [];
    const isExcused = coveredBy(excuses.flatMap(find));
    const matches = found.filter((match) => !isExcused(match));
    const added = matches.length > 0 ? this.file.added.map((hunk) => [hunk.line, lastLineOf(hunk)] as const) : [];
    const lines = linesHolding(
      matches.toSorted((a, b) => a.index - b.index),
      { line: 1, text: this.whole },
    );
    const changed = lines.filter((hunk) =>
      added.some(([first, last]) => hunk.line <= last && lastLineOf(hunk) >= first),
    );
    // A change to other lines can make a match, as when an import is removed.
    return changed.length > 0 ? changed : lines;
  }

  private async judge(form: AuditedCondition): Promise<Finding | undefined> {
    const { runner, file, path } = this;
    if (file.from !== undefined && !readsContent(form.condition)) {
      const moved = await runner.judgeWrite(form, runner.change.pathOf({ path: file.from }), "");
      return moved?.violation ? moved : runner.judgeWrite(form, path, undefined, joined(file.added));
    }
    const [before, after] = needsWholeFile(form)
      ? [await runner.change.before(file), this.whole]
      : [joined(file.removed), joined(file.added)];
    const { kind } = file;
    return runner.judgeWrite(form, path, kind === "create" ? undefined : before, kind === "delete" ? undefined : after);
  }

  private async decide({ form, lines }: Suspicion): Promise<void> {
    const { violation, unchecked } = (await this.judge(form)) ?? {};
    if (!violation) return;
    if (unchecked) {
      const blocking = stops(form.constraint.require?.judge ? violation.response : form.constraint.response);
      return this.leaveUnchecked(form, unchecked, blocking);
    }
    const { result } = form;
    result.blocking ||= stops(violation.response);
    if (result.status !== "fail") result.status = stops(violation.response) ? "fail" : "warn";
    const file = shortPath(this.runner.project, this.path);
    const spots: Spot[] = lines ? await this.spots(form, lines, file) : [];
    if (spots.length === 0) spots.push({ file, line: this.file.added[0]?.line, text: violation.evidence.observed });
    for (const spot of spots) result.findings.push(spot);
  }

  /** Without the lines that were only moved, and those that `unless` excuses. */
  private async spots(form: AuditedCondition, lines: Hunk[], file: string): Promise<Spot[]> {
    const { condition, constraint } = form;
    const adds = (condition.text ?? condition.code ?? condition.pattern) !== undefined;
    const fresh = linesNotIn(joined(adds ? this.file.removed : this.file.added), lines);
    const anyLine: ScopedRule = {
      ...form,
      constraint: {
        ...constraint,
        require: undefined,
        unless: constraint.unless.filter(({ code }) => !code),
        when: [{ write: ["**"], [adds ? "text" : "removes"]: ANYTHING }],
      },
    };
    const byLine = constraint.unless.some(({ text, removes }) => text ?? removes);
    const spots = await inGroups(fresh.length > 0 ? fresh : lines, async ({ line, text }) => {
      const [before, after] = adds ? ["", text] : [text, ""];
      const excused = byLine && !(await this.runner.judgeWrite(anyLine, this.path, before, after));
      return excused ? [] : { file, line, text: `${adds ? "" : "removes "}${excerpt(text, 160)}` };
    });
    return spots.flat();
  }

  private leaveUnchecked({ result }: AuditedCondition, cause: string, blocking: boolean): void {
    if (result.status === "pass") result.status = "unchecked";
    result.reason ??= `${shortPath(this.runner.project, this.path)} couldn't be checked: ${cause}`;
    result.blocking ||= blocking;
  }
}
