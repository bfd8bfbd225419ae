import type { Register } from "../../command.ts";
import { get, remove, save } from "./entries.ts";
import { upkeep } from "./upkeep.ts";
import { worker } from "./worker.ts";

export const memory: Register[] = [get, save, remove, upkeep, worker];
