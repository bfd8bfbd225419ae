import { firstOf, type Instruction, type PhraseTarget } from "../target.ts";
import { branches } from "./branches.ts";
import { messages } from "./messages.ts";
import { secrets } from "./secrets.ts";
import { tools } from "./tools.ts";

const CONVENTIONS = [...messages, secrets, ...branches, ...tools];

export function conventionTarget(clause: string, instruction: Instruction): PhraseTarget | undefined {
  return firstOf(CONVENTIONS, clause, instruction);
}
