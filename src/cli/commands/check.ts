import { existsSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Action } from "../../core/action.ts";
import { SEVERITIES, type Severity } from "../../core/constraint.ts";
import { type Decision, stops } from "../../core/decide.ts";
import { DOUBT_IDS } from "../../core/doubts.ts";
import { InputError } from "../../core/errors.ts";
import type { Violation } from "../../core/violation.ts";
import { describeAction, describeCircuit } from "../../engine/describe.ts";
import { checkBatch } from "../batch.ts";
import { type Common, define, oneOf, print, type Register, warn } from "../command.ts";

interface Options extends Common {
  file?: string;
  content?: string;
  batch?: boolean;
  severity?: Severity;
  dryRun?: boolean;
  trust?: boolean;
}

async function fileAction(path: string, given: string | undefined): Promise<Action> {
  const content = given ?? (process.stdin.isTTY ? undefined : (await text(process.stdin)) || undefined);
  if (content !== undefined) return { kind: "write", path, content };
  if (!existsSync(path))
    throw new InputError(`${path} doesn't exist. Give its text with --content, or on standard input.`);
  return { kind: "edit", path, replacements: [{ old: "", new: readFileSync(path, "utf8") }] };
}

function violationLines(violation: Violation): string[] {
  const { constraint_id, statement, severity, response, message, evidence, unmet } = violation;
  const label = { deny: "Constraint violated", ask: "Constraint violated", warn: "Warning", log: "Logged" }[response];
  const details = {
    Severity: severity.toUpperCase(),
    Found: evidence.observed,
    "What counts": unmet && evidence.expected,
    Response: response === "ask" && "an agent must ask a person first",
    Circuit: describeCircuit(violation),
  };
  return [
    "",
    `${label}: ${constraint_id}`,
    `  "${statement}"`,
    ...Object.entries(details).flatMap(([name, text]) => (text ? `  ${name}: ${text}` : [])),
    "",
    `Action: ${message}`,
    ...(stops(response) && !DOUBT_IDS.includes(constraint_id)
      ? [`Override: /ce override ${constraint_id} "emergency hotfix"`]
      : []),
  ];
}

function report(
  action: Action,
  { verdict, checked, violations, met = [], overridden = [], notes = [] }: Decision,
): string[] {
  const details = [...violations.flatMap(violationLines), ...notes.map((note) => `Note: ${note}`)];
  if (stops(verdict)) return [`[CHECK BLOCKED] ${describeAction(action)}`, ...details];
  return [
    `[CHECK PASSED] ${describeAction(action)}`,
    `Active constraints checked: ${checked}`,
    ...met.map(({ constraint_id, requirement }) => `  ✓ ${constraint_id}: ${requirement}`),
    ...overridden.map(({ constraint_id, reason }) => `  Overridden: ${constraint_id} (${reason})`),
    ...(violations.length + overridden.length === 0 ? ["All constraints satisfied."] : []),
    ...details,
  ];
}

export const check: Register = (parent, { engine }) => {
  define(parent, "check [action...]", "judge a shell command or a file's new text, without running anything", [
    'check "git push --force"',
    'check --file src/app.ts --content "debugger;"',
    "check --batch < calls.jsonl",
  ])
    .option("--file <path>", "judge a write to this file")
    .option("--content <text>", "the text to write (default: standard input, else the file's own text)")
    .option("--batch", 'read one {"tool_name", "tool_input", "cwd"} a line, and print one verdict a line')
    .option("--severity <lowest>", `the lowest severity checked: ${SEVERITIES.join(", ")}`, oneOf(SEVERITIES))
    .option("--dry-run", "record nothing")
    .option("--trust", "let the rules run their commands and ask a model, as in CI")
    .action(async (words: string[], options: Options) => {
      const { file, content, batch, severity, dryRun, trust } = options;
      const command = words.join(" ").trim();
      if (content !== undefined && file === undefined)
        throw new InputError("--content needs --file, the path that the text would be written to.");
      if ([command, file, batch].filter(Boolean).length !== 1) {
        throw new InputError(
          'Give one thing to check: a command in quotes, --file or --batch. For example: constraints check "git push"',
        );
      }
      if (batch) return checkBatch(engine, severity);
      const action: Action = file ? await fileAction(file, content) : { kind: "shell", command };
      const result = await engine.check(action, {
        severity,
        record: !dryRun,
        trust,
        session: process.env.CLAUDE_CODE_SESSION_ID,
      });
      warn(result.problems);
      print(options, result, () => report(action, result));
      process.exitCode = stops(result.verdict) ? 1 : 0;
    });
};
