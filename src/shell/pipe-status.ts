import type { Pipeline, PipelineNode, Statement } from "unbash";
import type { Facts } from "../core/facts.ts";
import { isNegated } from "./and-or.ts";
import type { Scope } from "./scope.ts";
import { isZsh } from "./zsh/settings.ts";

const PIPESTATUS = /^("?)\$\{(PIPESTATUS|pipestatus)\[(\d)\]\}\1$/;

/** A pipeline, and the `exit` after it that passes on one stage's status. */
export interface PassedStatus {
  pipeline: Pipeline;
  stage: number;
  /** The `exit` without its argument, which passes on the status before it. */
  exit: Statement;
}

/** The stage whose status the word stands for. Each shell has only its own variable, and zsh counts from 1. */
function stageIn(word: string, scope: Scope, { shell = "bash" }: Facts): number {
  const [, , name, index] = PIPESTATUS.exec(word) ?? [];
  if (isZsh(scope)) return name === "pipestatus" && index !== "0" ? Number(index) - 1 : Number.NaN;
  const isBash = /(^|\/)bash(\.exe)?$/.test(scope.via ? (scope.via.names[0] ?? "") : shell);
  return isBash && name === "PIPESTATUS" ? Number(index) : Number.NaN;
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
  const stage = stageIn(exit.args[0]?.text ?? "", scope, facts);
  const steps = command.type === "AndOr" ? command.commands : [command];
  const pipeline = steps.at(-1);
  if (background || pipeline?.type !== "Pipeline" || isNegated(pipeline) || !(stage < pipeline.commands.length))
    return undefined;
  // If an earlier step fails, PIPESTATUS is that step's. Only a simple command leaves its own failure at index 0.
  const failsToo = (step: PipelineNode) => stage === 0 && sole(step)?.type === "Command";
  if (command.type === "AndOr" && (command.operators.includes("||") || !steps.slice(0, -1).every(failsToo)))
    return undefined;
  if (scope.functions.has("exit")) return undefined;
  return { pipeline, stage, exit: { ...next, command: { ...exit, args: [], redirects: exit.redirects } } };
}
