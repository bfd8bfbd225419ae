import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createEngine, type Engine } from "../../src/api/index.ts";
import { parseLines } from "./data.ts";
import { isInside, put, type Sandbox } from "./sandbox.ts";

interface CaseAction {
  tool: string;
  command?: string;
  file_path?: string;
  content?: string;
  branch?: string;
}

/** A line of an instruction file, with actions that must stop and must pass. */
export interface InstructionCase {
  text: string;
  kind: string;
  must_stop: CaseAction[];
  must_pass: CaseAction[];
}

export interface Score {
  /** A draft that denies or asks was admitted. */
  drafted: boolean;
  stopsAll: boolean;
  passesAll: boolean;
}

export const isCheckable = ({ kind }: InstructionCase): boolean => kind !== "judgement" && kind !== "guidance";

export function instructionCases(folder: string): InstructionCase[] {
  return parseLines(readFileSync(join(folder, "cases/instructions.jsonl"), "utf8"));
}

/** Sends the actions through the hook, as a session in which each succeeds. No command is run. */
async function stops(engine: Engine, root: string, actions: CaseAction[], finishes: boolean): Promise<boolean> {
  const send = async (hook_event_name: string, fields = {}) =>
    /"(permissionDecision":"(deny|ask)|decision":"block)"/.test(
      await engine.hook("claude", JSON.stringify({ session_id: root, cwd: root, hook_event_name, ...fields })),
    );
  await send("SessionStart");
  let stopped = false;
  for (const [index, { tool, command, file_path, content }] of actions.entries()) {
    const path = file_path && resolve(root, file_path);
    const call = { tool_name: tool, tool_input: { command, file_path: path, content }, tool_use_id: `call-${index}` };
    stopped = await send("PreToolUse", call);
    if (path && isInside(root, path) && content !== undefined) put(path, content);
    await send("PostToolUse", { ...call, tool_response: {} });
  }
  return finishes ? send("Stop") : stopped;
}

/** Scores the drafts that `draft` makes in an otherwise empty checkout, with the packs off. */
export async function scoreCase(
  sandbox: Sandbox,
  sample: InstructionCase,
  draft: (engine: Engine) => Promise<unknown>,
): Promise<Score> {
  const env = { ...sandbox.env, CLAUDE_PROJECT_DIR: undefined };
  const attempt = async (actions: CaseAction[]): Promise<boolean | undefined> => {
    const root = mkdtempSync(join(sandbox.root, "case-"));
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...args], {
        cwd: root,
        env: sandbox.env,
        stdio: "ignore",
      });
    mkdirSync(join(root, "output/constraints"), { recursive: true });
    put(join(root, "CLAUDE.md"), `${sample.text}\n`);
    put(join(root, ".claude/constraint-engine.yaml"), "packs: []\n");
    git("init", `--initial-branch=${actions.at(-1)?.branch ?? "feature"}`);
    const engine = createEngine({ cwd: root, env });
    try {
      await draft(engine);
      const drafts = (await engine.list()).constraints.filter(
        ({ status, response }) => status === "draft" && /deny|ask/.test(response),
      );
      if (drafts.length === 0) return undefined;
      for (const { id } of drafts) await engine.lifecycle(id, "active");
      git("add", "--all");
      git("commit", "--message=Start");
      return await stops(engine, root, actions, sample.kind === "after");
    } finally {
      engine.close();
    }
  };
  if ((await attempt([])) === undefined) return { drafted: false, stopsAll: false, passesAll: true };
  const results = async (actions: CaseAction[]) => {
    const found: (boolean | undefined)[] = [];
    for (const sequence of /^(order|after)$/.test(sample.kind) ? [actions] : actions.map((each) => [each]))
      found.push(await attempt(sequence));
    return found;
  };
  return {
    drafted: true,
    stopsAll: !(await results(sample.must_stop)).includes(false),
    passesAll: !(await results(sample.must_pass)).includes(true),
  };
}
