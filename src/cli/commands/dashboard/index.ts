import type { Register } from "../../command.ts";

export const dashboard: Register[] = [];
