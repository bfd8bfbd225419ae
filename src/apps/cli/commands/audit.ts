import { readFileSync } from "node:fs";
import { Option } from "commander";
import { HARNESS_SCOPES, type HarnessScope } from "../../../core/rule/harness.ts";
import type { AuditOptions } from "../../../features/audit/audit.ts";
import { withInput } from "../../../project/invariant-source.ts";
import { githubLines } from "../audit/github.ts";
import { sarifOf } from "../audit/sarif.ts";
import { textLines } from "../audit/text.ts";
import { type Common, define, oneOf, positive, print, type Register, warn } from "../command.ts";
import { exitOnSignals, withProgress } from "../terminal.ts";

const FORMATS = ["text", "json", "sarif", "github"] as const;

type Options = Common &
  AuditOptions & { scope?: HarnessScope[]; format: (typeof FORMATS)[number]; quiet?: boolean; messageFile?: string };

/** Reads `pr`, `commit,pr`, `commit + pr` or `all`, and adds to the scopes given before. */
export function scopeList(typed: string, earlier: HarnessScope[] = []): HarnessScope[] {
  const words = typed
    .trim()
    .split(/\s*[+,]\s*/)
    .map(oneOf([...HARNESS_SCOPES, "all"]));
  return HARNESS_SCOPES.filter((scope) => [...earlier, ...words].some((word) => word === scope || word === "all"));
}

export const audit: Register = (parent, { engine }) => {
  define(parent, "audit", "anyone", "run the rules' tools, and apply the content rules to a change", [
    "audit",
    "audit --staged",
    "audit --since origin/main --trust --format github",
    "audit --scope weekly --write-status",
  ])
    .option(
      "--scope <scope>",
      `${HARNESS_SCOPES.join(", ")} or all (default: commit with --staged, pr with --since, else all)`,
      scopeList,
    )
    .addOption(new Option("--staged", "audit what the next commit would hold").conflicts("since"))
    .option("--since <ref>", "audit what has changed since this branch left ref")
    .option("--message-file <file>", "the message of the staged commit, whose trailers may waive rules")
    .option("--trust", "run the project's tools without `constraints trust`, as CI does")
    .option("--strict", "also fail if a rule's tool is prose, or its judge can't be asked")
    .option("--format <format>", FORMATS.join(", "), oneOf(FORMATS), "text")
    .option("--quiet", "print only what needs attention")
    .option("--timeout <seconds>", "for each tool (default: 600)", positive)
    .option("--jobs <number>", "how many rules are checked at once (default: 8)", positive)
    .option("--write-status", "refresh the Status block of HARNESS.md")
    .action(async (options: Options) => {
      exitOnSignals();
      const { messageFile: file } = options;
      const message = file && withInput(file, () => readFileSync(file, "utf8"));
      const report = await withProgress((onProgress) =>
        engine.audit({ ...options, scopes: options.scope, message, onProgress }),
      );
      const { format } = options;
      process.exitCode = report.passed ? 0 : 1;
      if (format === "sarif") return print({ json: true }, sarifOf(report), () => []);
      if (format === "json" || options.json) return print({ json: true }, report, () => []);
      if (format === "text") warn(report.problems);
      const lines = format === "github" ? githubLines(report) : textLines(report, options.quiet);
      if (lines.length > 0) print({}, report, () => lines);
    });
};
