import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { DIALECTS } from "./dialects.ts";

/** One session of a host. Each event goes to every one of the named hooks, and the strictest reply holds. */
export function sessionIn(project, ...names) {
  const session = randomUUID();
  let time = Date.now();
  const place = (more) => ({ session, cwd: project.root, home: project.home, id: randomUUID(), ...more });

  async function send(event, at, ...args) {
    const answers = [];
    time++;
    for (const name of names) {
      const dialect = DIALECTS[name.replace(/:.*/, "")];
      const payload = JSON.stringify(dialect[event]({ ...at, time }, ...args));
      const reply = JSON.parse((await project.engine.hook(dialect.route ?? name, payload)) || "{}");
      // Codex runs the call if a reply has a key that it doesn't know.
      expect(dialect.keys).toEqual(expect.arrayContaining(Object.keys(reply)));
      answers.push({ ...dialect.read(reply), silent: Object.keys(reply).length === 0 });
    }
    const texts = answers.flatMap(({ text }) => text ?? []);
    return answers.find(({ verdict }) => verdict !== "pass") ?? { ...answers[0], text: texts.join("\n") || undefined };
  }

  return {
    start: () => send("start", place()),
    prompt: (text, more) => send("prompt", place(more), text),
    finish: () => send("finish", place()),
    attempt: (tool, more) => send("before", place(more), tool),
    /** A whole call, which isn't really run. With no `status`, it goes on in the background. */
    async call(tool, status) {
      const at = place();
      const before = await send("before", at, tool);
      if (before.verdict !== "pass") return before;
      const after = await send("after", at, tool, status);
      return {
        verdict: "pass",
        text: [before.text, after.text].filter(Boolean).join("\n"),
        silent: before.silent && after.silent,
      };
    },
  };
}
