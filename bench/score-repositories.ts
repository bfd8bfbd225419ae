// Scores sets of rules on the real repositories of cases/repositories.jsonl. None of a repository's code is run.

import { cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createEngine } from "../src/api/index.ts";
import { commitAll, git } from "./setup/checkout.ts";
import { parseLines } from "./setup/data.ts";
import { bash, payload } from "./setup/payload.ts";
import { inSandbox, isInside, put, run, type Sandbox } from "./setup/sandbox.ts";

const USAGE = `Usage: tsx bench/score-repositories.ts SHARED CHECKOUTS RULES [--repo NAME] [--line N] [--verbose]

CHECKOUTS/NAME is a git repository that has the case's commit, and RULES/NAME holds its rule files.
NAME is the repository's name without its owner. A repository with no rules folder is skipped.`;

interface Step {
  run?: string;
  fails?: boolean;
  write?: string;
  append?: string;
  finish?: true;
  steps?: Step[];
}

interface RepositoryCase {
  repo: string;
  commit: string;
  wanted: { line: number; gist: string; must_stop: Step[]; must_pass: Step[] }[];
  everyday: Step[];
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { repo: { type: "string" }, line: { type: "string" }, verbose: { type: "boolean" } },
});
const [shared, checkouts, rules] = positionals.map((path) => resolve(path));
if (!shared || !checkouts || !rules) {
  console.error(USAGE);
  process.exit(2);
}

/** The commit's files and the rules, as the only commit of a new repository, which has no git hooks. */
function prepare(sandbox: Sandbox, source: string, commit: string, folder: string): void {
  const archive = join(sandbox.root, "files.tar");
  git(sandbox, "-C", source, "archive", "--output", archive, commit);
  run(sandbox, ["tar", "-xf", archive]);
  cpSync(folder, join(sandbox.project, "output/constraints/active"), { recursive: true });
  git(sandbox, "init", "--initial-branch=main");
  commitAll(sandbox);
  git(sandbox, "remote", "add", "origin", join(sandbox.root, "remote.git"));
  git(sandbox, "update-ref", "refs/remotes/origin/main", "main");
}

/** Only these git commands are carried out. Any other command is just reported to the hook. */
function carryOut(sandbox: Sandbox, command: string): void {
  const words = command.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  if (!/^git (add|commit|switch|mv) /.test(command) || words.some((word) => /^[&|;<>]/.test(word))) return;
  git(sandbox, ...words.slice(1).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")));
}

/** Plays an action as a new session on a clean branch. Returns the reason, if the hook stops a step. */
async function play(sandbox: Sandbox, action: Step): Promise<string | undefined> {
  git(sandbox, "checkout", "--force", "-B", "feature", "main");
  git(sandbox, "clean", "-fdx");
  const state = mkdtempSync(join(sandbox.root, "state-"));
  const engine = createEngine({ cwd: sandbox.project, env: { ...sandbox.env, XDG_STATE_HOME: state } });
  const send = async (hook_event_name: string, call: object, fields = {}): Promise<string | undefined> => {
    const reply = await engine.hook("claude", JSON.stringify({ ...call, hook_event_name, ...fields }));
    const { decision, reason, hookSpecificOutput: own } = JSON.parse(reply || "{}");
    if (decision === "block") return reason;
    return /deny|ask/.test(own?.permissionDecision) ? own.permissionDecisionReason : undefined;
  };
  const session = { session_id: "bench", cwd: sandbox.project };
  try {
    await send("SessionStart", session, { source: "startup" });
    for (const step of action.steps ?? [action]) {
      if (step.finish) return await send("Stop", session, { last_assistant_message: "Done." });
      const file_path = resolve(sandbox.project, step.write ?? "");
      const content = step.write && `${existsSync(file_path) ? readFileSync(file_path, "utf8") : ""}${step.append}`;
      const tool = content ? { tool_name: "Write", tool_input: { file_path, content } } : bash(step.run ?? "");
      const call = JSON.parse(payload(sandbox, tool));
      const reason = await send("PreToolUse", call);
      if (reason !== undefined || !action.steps) return reason;
      if (content && isInside(sandbox.project, file_path)) put(file_path, content);
      else if (step.run && !step.fails) carryOut(sandbox, step.run);
      if (step.fails) await send("PostToolUseFailure", call, { error: "Exit code 1" });
      else await send("PostToolUse", call, { tool_response: { stdout: "", stderr: "", interrupted: false } });
    }
    return undefined;
  } finally {
    engine.close();
  }
}

async function countWrong(sandbox: Sandbox, label: string, actions: Step[], mustStop: boolean): Promise<number> {
  let wrong = 0;
  for (const action of actions) {
    const reason = await play(sandbox, action);
    const isRight = (reason !== undefined) === mustStop;
    if (!isRight) wrong++;
    if (isRight && !(options.verbose && mustStop)) continue;
    const last = JSON.stringify(action.steps?.at(-1) ?? action).slice(0, 160);
    const outcome = reason === undefined ? "passed" : `stopped: ${reason.replace(/\s+/g, " ").slice(0, 300)}`;
    console.log(`${isRight ? "right" : "WRONG"} ${label}: ${last}\n  ${outcome}`);
  }
  return wrong;
}

const total = { lines: 0, right: 0, everyday: 0, stopped: 0 };
for (const sample of parseLines<RepositoryCase>(readFileSync(join(shared, "cases/repositories.jsonl"), "utf8"))) {
  const name = sample.repo.replace(/.*\//, "");
  if ((options.repo && options.repo !== name) || !existsSync(join(rules, name))) continue;
  await inSandbox(async (sandbox) => {
    prepare(sandbox, join(checkouts, name), sample.commit, join(rules, name));
    for (const { line, gist, must_stop, must_pass } of sample.wanted) {
      if (options.line && Number(options.line) !== line) continue;
      const label = `${name}:${line} (${gist})`;
      const missed = await countWrong(sandbox, label, must_stop, true);
      const stopped = await countWrong(sandbox, label, must_pass, false);
      total.lines++;
      if (missed + stopped === 0) total.right++;
    }
    if (options.line) return;
    total.everyday += sample.everyday.length;
    total.stopped += await countWrong(sandbox, `${name} (everyday)`, sample.everyday, false);
  });
}
console.log(
  `${total.right} of ${total.lines} lines right; ${total.stopped} of ${total.everyday} everyday actions stopped`,
);
