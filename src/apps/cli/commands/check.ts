import { statSync } from "node:fs";
import type { CheckResult } from "../../../api/engine.ts";
import type { Action } from "../../../core/action.ts";
import { InputError } from "../../../core/errors.ts";
import { UNNAMED } from "../../../core/match/pattern-match.ts";
import { SEVERITIES, type Severity } from "../../../core/rule/constraint.ts";
import type { Decision } from "../../../core/verdict/decide.ts";
import { DOUBT_IDS } from "../../../core/verdict/doubts.ts";
import { stops } from "../../../core/verdict/verdict.ts";
import type { Violation } from "../../../core/verdict/violation.ts";
import { describeAction, describeCircuit } from "../../../enforce/describe.ts";
import { DEFAULT_HOST } from "../../../hosts/index.ts";
import { checkBatch } from "../batch.ts";
import { type Common, define, oneOf, print, type Register, warn } from "../command.ts";
import { readBytes } from "../input.ts";
import { verbose } from "../verbose.ts";

const ONE_THING =
  'Give one thing to check: a command in quotes, --file, --content or --batch. For example: constraints check "git push"';
const TYPES = ["code", "action", "file"] as const;

interface Options extends Common {
  file?: string;
  content?: string;
  type?: (typeof TYPES)[number];
  batch?: boolean;
  severity?: Severity;
  dryRun?: boolean;
  trust?: boolean;
}

async function actionOf(command: string, { file, content: given, type }: Options): Promise<Action> {
  if (command && (file ?? given) !== undefined) throw new InputError(ONE_THING);
  if (command) return { kind: "shell", command };
  const content = given ?? (process.stdin.isTTY ? undefined : String(await readBytes("-")) || undefined);
  if (content !== undefined)
    return type === "action" && !file
      ? { kind: "shell", command: content }
      : { kind: "write", path: file ?? UNNAMED, content };
  if (file === undefined) throw new InputError(ONE_THING);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${file} doesn't exist as a file. Give its text with --content, or on standard input.`);
  return { kind: "edit", path: file, replacements: [{ old: "", new: String(await readBytes(file)) }] };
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
    `Action: ${violation.suggestion ?? message}`,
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

/** Constraint Monitor's footer, for those who check content as they did there. */
function scoreLine(
  { compliance, risk, violated_constraints, total_constraints }: CheckResult,
  wanted: boolean,
): string[] {
  return wanted
    ? ["", `compliance ${compliance}/10 · risk ${risk} · ${violated_constraints}/${total_constraints} violated`]
    : [];
}

export const check: Register = (parent, { engine }) => {
  define(
    parent,
    "check [action...]",
    "anyone",
    "judge a shell command or a file's new text, without running anything",
    ['check "git push --force"', 'check --file src/app.ts --content "debugger;"', "check --batch < calls.jsonl"],
  )
    .showHelpAfterError('Put a command that has options in quotes: constraints check "git commit -m fix"')
    .option("--file <path>", "judge a write to this file")
    .option("--content <text>", "the text to write (default: standard input, else the file's own text)")
    .option(
      "--type <type>",
      "what --content is: code or file (text to write), or action (a shell command)",
      oneOf(TYPES),
    )
    .option("--batch", 'read one {"tool_name", "tool_input", "cwd"} a line, and print one verdict a line')
    .option("--severity <lowest>", `the lowest severity checked: ${SEVERITIES.join(", ")}`, oneOf(SEVERITIES))
    .option("--dry-run", "record nothing")
    .option("--trust", "let the rules run their commands and ask a model, as in CI")
    .addOption(verbose())
    .action(async (words: string[], options: Options) => {
      const { file, content, batch, severity, dryRun, trust } = options;
      const command = words.join(" ").trim();
      if (batch && (command || (file ?? content) !== undefined)) throw new InputError(ONE_THING);
      if (batch) return checkBatch(engine, { severity, trust });
      const action = await actionOf(command, options);
      const result = await engine.check(action, {
        severity,
        record: !dryRun,
        trust,
        session: process.env[DEFAULT_HOST.variables.session ?? ""],
      });
      warn(result.problems);
      const detected_at = new Date().toISOString();
      const violations = result.violations.map((each) => (each.level ? { ...each, detected_at } : each));
      print(options, { ...result, violations }, () => [
        ...report(action, result),
        ...scoreLine(result, command === ""),
      ]);
      process.exitCode = stops(result.verdict) ? 1 : 0;
    });
};
