import { messageOf } from "../../core/errors.ts";
import { matchesGlobs } from "../../core/match/glob.ts";
import { nativeSearch, type Search } from "../../core/match/regex.ts";
import type { Condition } from "../../core/rule/constraint.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { stops } from "../../core/verdict/decide.ts";
import type { Finding } from "../../core/verdict/judge.ts";
import { inGroups, OutOfTime, runStep } from "../../enforce/time-limit.ts";
import { shortPath } from "../lifecycle/rule-details.ts";
import { readsContent } from "./content-rules.ts";
import type { FileDiff, Hunk } from "./diff-format.ts";
import { joined, lastLineOf, linesHolding, linesMatching, linesNotIn } from "./lines.ts";
import type { AuditResult, Spot } from "./report.ts";
import type { Rule, Trial } from "./rule-runner.ts";

/** For searching one file, and more for each megabyte of it. */
const SEARCH_MS = { least: 2_000, perMegabyte: 100 };
const ANYTHING = ["[\\s\\S]+"];

/** One condition of a rule, and the result that it adds to. */
export interface Form extends Rule {
  condition: Condition;
  result: AuditResult;
}

/** A form that a file may break. No `lines`: as a whole. */
interface Suspicion {
  form: Form;
  lines?: Hunk[];
}

/** Finds the lines of one changed file that the rules may object to, then lets `evaluate` say whether they do. */
export class FileAudit {
  private readonly trial: Trial;
  private readonly file: FileDiff;
  private readonly path: string;
  private readonly forms: Form[];
  private whole = "";
  private suspicions: Suspicion[] = [];

  constructor(trial: Trial, file: FileDiff, forms: Form[]) {
    this.trial = trial;
    this.file = file;
    this.path = trial.change.pathOf(file);
    this.forms = forms.filter((form) => this.concerns(form));
  }

  /** A code pattern needs the whole file, which a diff doesn't hold. */
  async read(): Promise<void> {
    if (this.file.added.length > 0 && this.forms.some(({ condition }) => condition.code))
      this.whole = await this.trial.change.after(this.file);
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
    return SEARCH_MS.least + Math.floor(this.file.size / 1e6) * SEARCH_MS.perMegabyte;
  }

  private concerns({ condition, territory }: Form): boolean {
    const globs = condition.write ?? condition.create ?? condition.edit ?? condition.delete;
    if (!globs || globs.every((glob) => glob === "**") || this.file.from !== undefined) return true;
    const { home, ignoresCase } = this.trial.workspace.evaluationInputs(undefined).facts;
    return matchesGlobs(globs, this.path, { root: territory.rootOf(this.path), home, ignoresCase });
  }

  private suspect(form: Form, search: Search): Suspicion[] {
    const { code, pattern, removes, text = pattern } = form.condition;
    const { added, removed, path, kind } = this.file;
    if (!readsContent(form.condition)) return [{ form }];
    const lines = code
      ? this.addedCode(code)
      : form.condition.limits?.on === "path"
        ? []
        : linesMatching(text ?? removes ?? [], text ? added : removed, search);
    if (lines.length > 0) return [{ form, lines }];
    const names =
      pattern && kind !== "delete"
        ? [{ line: 1, text: `/${path}\n${shortPath(this.trial.workspace, this.path)}` }]
        : [];
    return pattern && linesMatching(pattern, names, search).length > 0 ? [{ form }] : [];
  }

  private async suspectPatiently(form: Form): Promise<Suspicion[]> {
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

  private addedCode(patterns: string[]): Hunk[] {
    const matches = this.trial.workspace.checks.code(patterns, this.path, this.whole);
    const added = matches.length > 0 ? this.file.added.map((hunk) => [hunk.line, lastLineOf(hunk)] as const) : [];
    return linesHolding(
      matches.toSorted((a, b) => a.index - b.index),
      { line: 1, text: this.whole },
    ).filter((found) => added.some(([first, last]) => found.line <= last && lastLineOf(found) >= first));
  }

  private async judge(form: Form): Promise<Finding | undefined> {
    const { trial, file, path } = this;
    if (file.from !== undefined && !readsContent(form.condition)) {
      const moved = await trial.judgeWrite(form, trial.change.pathOf({ path: file.from }), "");
      return moved?.violation ? moved : trial.judgeWrite(form, path, undefined, joined(file.added));
    }
    const [before, after] = form.condition.code
      ? [await trial.change.before(file), this.whole]
      : [joined(file.removed), joined(file.added)];
    const { kind } = file;
    return trial.judgeWrite(form, path, kind === "create" ? undefined : before, kind === "delete" ? undefined : after);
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
    const file = shortPath(this.trial.workspace, this.path);
    const spots: Spot[] = lines ? await this.spots(form, lines, file) : [];
    if (spots.length === 0) spots.push({ file, line: this.file.added[0]?.line, text: violation.evidence.observed });
    for (const spot of spots) result.findings.push(spot);
  }

  /** Without the lines that were only moved, and those that `unless` excuses. */
  private async spots(form: Form, lines: Hunk[], file: string): Promise<Spot[]> {
    const { condition, constraint } = form;
    const adds = (condition.text ?? condition.code ?? condition.pattern) !== undefined;
    const fresh = linesNotIn(joined(adds ? this.file.removed : this.file.added), lines);
    const anyLine: Rule = {
      ...form,
      constraint: {
        ...constraint,
        require: undefined,
        when: [{ write: ["**"], [adds ? "text" : "removes"]: ANYTHING }],
      },
    };
    const byLine = constraint.unless.some(({ text, removes }) => text ?? removes);
    const spots = await inGroups(fresh.length > 0 ? fresh : lines, async ({ line, text }) => {
      const [before, after] = adds ? ["", text] : [text, ""];
      const excused = byLine && !(await this.trial.judgeWrite(anyLine, this.path, before, after));
      return excused ? [] : { file, line, text: `${adds ? "" : "removes "}${excerpt(text, 160)}` };
    });
    return spots.flat();
  }

  private leaveUnchecked({ result }: Form, cause: string, blocking: boolean): void {
    if (result.status === "pass") result.status = "unchecked";
    result.reason ??= `${shortPath(this.trial.workspace, this.path)} couldn't be checked: ${cause}`;
    result.blocking ||= blocking;
  }
}
