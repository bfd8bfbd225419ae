import type { Register } from "../../command.ts";

export const learning: Register[] = [];
