import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/v4";
import type { Engine } from "../../api/engine.ts";
import type { Action } from "../../core/action.ts";
import { messageOf } from "../../core/errors.ts";
import { UNNAMED } from "../../core/match/pattern-match.ts";
import { debug } from "../../project/debug.ts";
import { IDENTITY, jsonSchemaValidator } from "./identity.ts";

type Tool = (server: McpServer, engine: Engine) => void;

const word = <const Words extends readonly [string, ...string[]]>(words: Words) =>
  z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), z.enum(words));
const text = (most: number) => z.string().trim().min(1).max(most);
const sessionId = z.string().optional().describe("Only this agent session. Default: the whole project.");

/** Constraint Monitor calls the whole project's session `default`. */
const sessionOf = (id: string | undefined) => (id && id !== "default" ? id : undefined);

/** Each result is one text item that holds indented JSON. */
function tool<Input extends z.ZodObject>(
  name: string,
  { description, readOnly, input }: { description: string; readOnly: boolean; input: Input },
  run: (engine: Engine, input: z.output<Input>) => Promise<object>,
): Tool {
  const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
  const config = { description, inputSchema: input as z.ZodObject, annotations };
  return (server, engine) =>
    server.registerTool(name, config, async (given): Promise<CallToolResult> => {
      const started = performance.now();
      const result = await run(engine, given as z.output<Input>).then(
        (value) => ({ text: JSON.stringify(value, null, 2), isError: false }),
        (error) => ({ text: messageOf(error), isError: true }),
      );
      debug("mcp call", { tool: name, failed: result.isError, ms: Math.round(performance.now() - started) });
      return { content: [{ type: "text", text: result.text }], isError: result.isError };
    });
}

const checkConstraints = tool(
  "check_constraints",
  {
    description: "Judge a shell command or a file's new text against the project's rules. It isn't run or written.",
    readOnly: true,
    input: z.object({
      content: z.string().describe("The command, or the text to write."),
      type: word(["code", "action", "file"]).default("code").describe("action: a shell command. Otherwise: text."),
      filePath: z.string().max(4096).optional().describe("The file that the text is for."),
    }),
  },
  async (engine, { content, type, filePath }) => {
    const action: Action =
      type === "action" ? { kind: "shell", command: content } : { kind: "write", path: filePath || UNNAMED, content };
    const { verdict, violations, compliance, suggestions, risk, overridden, notes, problems } = await engine.check(
      action,
      { advisory: true },
    );
    const checked_at = new Date().toISOString();
    return {
      verdict,
      violations: violations.map((each) => ({ ...each, detected_at: checked_at })),
      compliance_score: compliance,
      suggestions,
      risk_assessment: risk,
      checked_at,
      overridden,
      notes,
      problems,
    };
  },
);

const getConstraintStatus = tool(
  "get_constraint_status",
  {
    description: "The project's compliance score and violations over the last 24 hours, and its open circuits.",
    readOnly: true,
    input: z.object({ sessionId }),
  },
  (engine, input) => engine.serving.standing(sessionOf(input.sessionId)),
);

const getViolationHistory = tool(
  "get_violation_history",
  {
    description: "The project's recorded violations, newest first.",
    readOnly: true,
    input: z.object({ limit: z.number().int().min(1).max(1000).default(10), sessionId }),
  },
  (engine, input) => engine.serving.violationHistory(input.limit, sessionOf(input.sessionId)),
);

const updateConstraints = tool(
  "update_constraints",
  {
    description: "Propose regex rules. They are saved as drafts, and are enforced only once a person activates them.",
    readOnly: false,
    input: z.object({
      constraints: z
        .array(
          z.object({
            id: text(200),
            pattern: z.string().min(1).max(2000).describe("A JavaScript regex, tried on commands and written text."),
            message: text(2000).describe("The rule, in one sentence."),
            severity: word(["critical", "error", "warning", "info", "important", "minor"]).optional(),
            enabled: z.boolean().optional(),
            suggestion: z.string().max(2000).optional().describe("What to do instead."),
            example: z.string().max(2000).optional().describe("A text that the pattern matches."),
          }),
        )
        .min(1)
        .max(200),
    }),
  },
  async (engine, { constraints }) => {
    const { drafts, left_on, active_constraints } = await engine.serving.draftPatterns(constraints);
    const waiting = drafts.filter(({ state }) => state === "draft").map(({ id }) => id);
    const message = [
      waiting.length > 0 &&
        `Saved as drafts, which aren't enforced yet: ${waiting.join(", ")}. A person activates one with: constraints lifecycle ID active`,
      ...drafts.map(
        ({ given_id, id, state }) => state !== "draft" && `${given_id} checks the same as ${id}, which is ${state}.`,
      ),
      left_on.length > 0 && `Left as they are, since only a person can switch a rule off: ${left_on.join(", ")}.`,
    ];
    return {
      updated_constraints: waiting,
      drafts,
      active_constraints,
      updated_at: new Date().toISOString(),
      message: message.filter(Boolean).join("\n"),
    };
  },
);

/** One server serves one connection. */
export function serverFor(engine: Engine): McpServer {
  const server = new McpServer(IDENTITY, { jsonSchemaValidator });
  for (const register of [checkConstraints, getConstraintStatus, getViolationHistory, updateConstraints])
    register(server, engine);
  return server;
}
