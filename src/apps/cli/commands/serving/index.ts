import type { Register } from "../../command.ts";
import { mcp } from "./mcp.ts";
import { statusline } from "./statusline.ts";

export const serving: Register[] = [statusline, mcp];
