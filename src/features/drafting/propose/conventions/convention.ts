import type { Instruction, PhraseTarget } from "../target.ts";

/** Each of these reads a whole clause that states a convention, and gives what breaks it. */
export type Convention = (clause: string, instruction: Instruction) => PhraseTarget | undefined;

export const NEGATIVE = /\b(never|not|no|avoid|without|omit)\b/;
export const IS_HEDGED = /\b(if|when (?!you commit|commit|write|create|make)|unless|except|optional|may|can)\b/;
