import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

test("Cursor gets valid JSON with no verdict in it, whenever there is nothing to say", async () => {
  const { engine, root } = scratch();
  const common = { conversation_id: "c", workspace_roots: [root] };
  const payloads = [
    { ...common, hook_event_name: "preToolUse", tool_name: "Shell", tool_input: { command: "ls" } },
    { ...common, hook_event_name: "subagentStart" },
  ];
  for (const route of ["cursor", "claude"])
    for (const payload of payloads) expect(await engine.hook(route, JSON.stringify(payload))).toBe("{}");
});
