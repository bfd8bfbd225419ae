import type { Register } from "../../command.ts";

export const serving: Register[] = [];
