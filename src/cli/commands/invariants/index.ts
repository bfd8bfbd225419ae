import type { Register } from "../../command.ts";

export const invariants: Register[] = [];
