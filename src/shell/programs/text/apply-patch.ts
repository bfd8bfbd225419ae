import { changesIn } from "../../../core/patch.ts";
import type { Call, Programs } from "../../call.ts";

function applyPatch(call: Call): void {
  const { files } = call;
  for (const change of changesIn(call.args[0] ?? call.stdin())) {
    if (change.kind === "delete") files.remove(change.path);
    else if (change.kind === "write") files.write(change.path, { text: change.content });
    else {
      const { path, moveTo, replacements } = change;
      if (replacements.length > 0) files.write(path, { inPlace: { kind: "replacements", replacements } });
      if (moveTo) files.transfer([path], moveTo, { move: true, into: false });
      if (moveTo && replacements.length > 0) files.write(moveTo, { inPlace: { kind: "replacements", replacements } });
    }
  }
}

/** Codex's patch tool is a program on its agent's PATH too. */
export const applyPatchTool: Programs = { "apply_patch applypatch": { run: applyPatch } };
