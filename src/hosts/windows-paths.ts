import { resolvePath, within } from "../core/paths.ts";
import type { ToolCall } from "./host.ts";
import { withPaths } from "./tools.ts";

/**
 * A host on Windows can run its hooks in WSL, where the session's folder has another name. Paths inside that folder
 * are made relative to it, which holds on both sides.
 */
export function fromWindows(call: ToolCall, folder: string): ToolCall {
  const local = (typed: string) => {
    const path = resolvePath(folder, typed);
    const inside = within(folder.toLowerCase(), path.toLowerCase());
    return inside === undefined ? path : `./${path.slice(folder.length + 1)}`;
  };
  return { ...call, action: withPaths(call.action, local), directory: call.directory && local(call.directory) };
}
