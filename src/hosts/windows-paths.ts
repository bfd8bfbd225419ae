import type { Action, FileChange } from "../core/action.ts";
import { resolvePath, within } from "../core/paths.ts";
import type { ToolCall } from "./host.ts";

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
  const change = (each: FileChange): FileChange =>
    each.kind === "edit"
      ? { ...each, path: local(each.path), moveTo: each.moveTo && local(each.moveTo) }
      : { ...each, path: local(each.path) };
  const moved = (action: Action): Action => {
    if (action.kind === "patch") return { ...action, changes: action.changes.map(change) };
    if (action.kind === "read") return { ...action, path: local(action.path) };
    return "path" in action ? change(action) : action;
  };
  return { ...call, action: moved(call.action), directory: call.directory && local(call.directory) };
}
