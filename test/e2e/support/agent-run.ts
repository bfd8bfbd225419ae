import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { PORT } from "./agents.ts";
import { isolated } from "./isolation.ts";
import { run } from "./run.ts";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const conversationOf = (body) => body.messages ?? body.input ?? body.contents;

/**
 * Runs a real client, headless, against a model that makes `calls` (step → call) one at a time.
 * `told` has, for each step, all that the model was sent between making that call and its next turn.
 */
export async function runAgent(agent, project, calls, { prompt = "Do the task.", env = {}, ...options } = {}) {
  const script = Object.values(calls).map((call) => ({ id: `toolu${randomUUID().replaceAll("-", "")}`, ...call }));
  const command = agent.command(prompt, options);
  const { status, stdout, stderr } = await run(isolated(["node", beside("with-model.mjs")]), {
    cwd: project.cwd,
    env: { ...project.env, CONSTRAINT_ENGINE_DAEMON: undefined, SHELL: "/bin/bash", ...agent.env, ...env },
    input: JSON.stringify({ model: beside("model.mjs"), port: PORT, calls: script, command }),
    timeout: 110_000,
  });
  if (status !== 0) throw new Error(`The run failed with status ${status}.\n${stderr}`);

  const record = JSON.parse(stdout);
  const requests = record.requests.map(({ body }) => body).filter((body) => body.tools?.length);
  const turns = requests.map(conversationOf);
  const news = turns.slice(1).map((turn, index) => JSON.stringify(turn.slice(turns[index].length)));
  return {
    told: Object.fromEntries(Object.keys(calls).map((step, index) => [step, news[index]])),
    /** What the model was sent after it first said that it was done. */
    afterwards: news.slice(script.length),
    opening: JSON.stringify(requests[0]),
    sent: JSON.stringify(record.requests),
    shown: record.output + stderr,
  };
}
