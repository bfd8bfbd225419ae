import { join } from "node:path";
import { type Row, tenfoldRow } from "../row.ts";
import type { Rule } from "../rules/rule.ts";
import { withDaemon } from "../setup/daemon.ts";
import { medianOf, TimedHook } from "../setup/hook-timing.ts";
import { install } from "../setup/install.ts";
import type { ToolCall } from "../setup/payload.ts";
import { raceHooks } from "../setup/race.ts";
import { inSandbox } from "../setup/sandbox.ts";
import { sourceCode } from "./write.ts";

const LINES = 2000;
const SIZES = [200, LINES, 20_000];
const within = (kind: string) => ({ kind, stopBy: "end" });

/** The file has the words of every pattern, so none of the rules can be skipped. */
const CODE = [
  { kind: "predefined_type", regex: "^any$" },
  { kind: "non_null_expression" },
  { kind: "enum_declaration" },
  { kind: "variable_declaration" },
  { kind: "debugger_statement" },
  { kind: "await_expression", inside: within("for_in_statement") },
  { kind: "try_statement", inside: within("try_statement") },
  { kind: "ternary_expression", inside: { kind: "ternary_expression" } },
  { kind: "catch_clause", not: { has: within("throw_statement") } },
  { kind: "function_declaration", not: { has: { field: "return_type", kind: "type_annotation" } } },
  { kind: "required_parameter", nthChild: 5 },
  { kind: "throw_statement", has: { kind: "string" } },
  { kind: "string", regex: "http://" },
  { kind: "identifier", regex: "^_[a-z]" },
  { pattern: "db.query($A + $B)" },
  { pattern: "Date.now()" },
  { pattern: "new Date()" },
  { pattern: "$A == $B" },
  { pattern: "logger.error($MESSAGE)" },
  { pattern: "$LIST.filter($TEST)[0]" },
];

export function syntax(): Promise<Row[]> {
  return inSandbox((sandbox) => {
    const rules = CODE.map(
      (code, index): Rule => ({ statement: `Keep style ${index}`, when: { write: "*.ts", code } }),
    );
    const hookCommand = install(sandbox, rules);
    const declarations = sourceCode().split("\n\n");
    const endingWith = (line: string, lines = LINES): ToolCall => ({
      tool_name: "Write",
      tool_input: {
        file_path: join(sandbox.project, "src/load.ts"),
        content: `${declarations.slice(0, Math.ceil(lines / 12)).join("\n\n")}\n${line}\n`,
      },
    });
    const hook = new TimedHook(sandbox, hookCommand);
    const timeAt = (lines: number) => {
      hook.requireDenial(endingWith("debugger;", lines));
      return medianOf((round) => hook.before(endingWith(`export const round = ${round};`, lines)));
    };
    return withDaemon(sandbox, () => [
      raceHooks(sandbox, {
        measure: `Whole hook, daemon up, a 2,000-line Write under ${rules.length} syntax rules`,
        timesFaster: 1,
        hookCommand,
        calls: Array.from({ length: 35 }, (_, round) => endingWith(`export const revision = ${round};`)),
        warmUp: 5,
        forbiddenByProject: endingWith("debugger;"),
      }),
      tenfoldRow("The same, by lines", SIZES, SIZES.map(timeAt)),
    ]);
  });
}
