import type { Pipeline, PipelineNode, Statement } from "unbash";
import type { Facts } from "../core/facts.ts";
import { isNegated } from "./and-or.ts";
import type { Scope } from "./scope.ts";

const PIPESTATUS = /^("?)\$\{PIPESTATUS\[(\d)\]\}\1$/;

/** A pipeline, and the `exit` after it that passes on one stage's status. */
export interface PassedStatus {
  pipeline: Pipeline;
  stage: number;
  /** The `exit` without its argument, which passes on the status before it. */
  exit: Statement;
}

/** zsh has no PIPESTATUS, so there such an `exit` gives the last stage's status. */
function isBash({ via }: Scope, { shell = "bash" }: Facts): boolean {
  return /(^|\/)bash$/.test(via ? (via.names[0] ?? "") : shell);
}

const sole = (node: PipelineNode | undefined) =>
  node?.type === "Pipeline" && node.commands.length === 1 && !isNegated(node) ? node.commands[0] : node;

/** Recognises `a | b; exit ${PIPESTATUS[0]}`, also after `cd dir &&`. */
export function passedStatus(
  { command, background }: Statement,
  next: Statement | undefined,
  scope: Scope,
  facts: Facts,
): PassedStatus | undefined {
  const exit = next?.command;
  if (!next || exit?.type !== "Command" || exit.name?.value !== "exit" || exit.args.length !== 1) return undefined;
  const stage = Number(PIPESTATUS.exec(exit.args[0]?.text ?? "")?.[2]);
  const steps = command.type === "AndOr" ? command.commands : [command];
  const pipeline = steps.at(-1);
  if (background || pipeline?.type !== "Pipeline" || isNegated(pipeline) || !(stage < pipeline.commands.length))
    return undefined;
  // If an earlier step fails, PIPESTATUS is that step's. Only a simple command leaves its own failure at index 0.
  const failsToo = (step: PipelineNode) => stage === 0 && sole(step)?.type === "Command";
  if (command.type === "AndOr" && (command.operators.includes("||") || !steps.slice(0, -1).every(failsToo)))
    return undefined;
  if (!isBash(scope, facts) || scope.functions.has("exit")) return undefined;
  return { pipeline, stage, exit: { ...next, command: { ...exit, args: [], redirects: exit.redirects } } };
}
