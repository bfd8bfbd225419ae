import type { Register } from "../../command.ts";

export const memory: Register[] = [];
