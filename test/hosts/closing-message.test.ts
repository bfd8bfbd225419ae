import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { DIALECTS } from "./support/dialects.ts";

const RULES = { guess: { when: { finish: true, says: "should work" } } };

const copilotSaid = (type, content) => ({ type: `${type}.message`, data: { content } });
const cursorSaid = (role, text) => ({ role, message: { content: [{ type: "text", text }] } });

/** The fields that carry the message. `saved` writes records to a transcript, and returns its path. */
const CARRIERS = {
  claude: (text) => ({ last_assistant_message: text }),
  codex: (text) => ({ last_assistant_message: text }),
  gemini: (text) => ({ prompt_response: text }),
  copilot: (text, saved) => ({ transcriptPath: saved(copilotSaid("assistant", text), { type: "hook.start" }) }),
  cursor: (text, saved) => ({
    transcript_path: saved(cursorSaid("user", "It should work."), cursorSaid("assistant", text)),
  }),
  opencode: (text) => ({ closingMessage: text }),
  openclaw: (text) => ({ event: { lastAssistantMessage: text } }),
};

async function finishVerdict(host, fieldsOf) {
  const project = scratch({ rules: RULES });
  const saved = (...records) => {
    writeFileSync(`${project.top}/transcript.jsonl`, records.map((record) => `${JSON.stringify(record)}\r\n`).join(""));
    return `${project.top}/transcript.jsonl`;
  };
  const payload = {
    ...DIALECTS[host].finish({ session: "s1", cwd: project.root, time: Date.now() }),
    ...fieldsOf(saved),
  };
  return DIALECTS[host].read(JSON.parse((await project.engine.hook(host, JSON.stringify(payload))) || "{}")).verdict;
}

test.each(Object.entries(CARRIERS))("%s: a rule sees the closing message", async (host, carry) => {
  expect(await finishVerdict(host, (saved) => carry("It should work now.", saved))).toBe("deny");
  expect(await finishVerdict(host, (saved) => carry("It works.", saved))).toBe("pass");
});

test("copilot: a message that is saved after the hook starts is waited for", async () => {
  const savedLate = (saved) => {
    setTimeout(() => saved(copilotSaid("assistant", "It should work.")), 0);
    return { transcriptPath: saved({ type: "assistant.message", data: { content: "Testing.", toolRequests: [{}] } }) };
  };
  expect(await finishVerdict("copilot", savedLate)).toBe("deny");
});

test("an earlier turn's message, or a missing transcript, refuses nothing", async () => {
  const earlier = [copilotSaid("assistant", "It should work."), copilotSaid("user", "Go on.")];
  expect(await finishVerdict("copilot", (saved) => ({ transcriptPath: saved(...earlier) }))).toBe("pass");
  expect(await finishVerdict("cursor", () => ({ transcript_path: "missing.jsonl" }))).toBe("pass");
});
