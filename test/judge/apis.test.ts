import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { collect, DIST } from "../support/scratch.ts";
import { fails, judged, mockApi } from "./support/api.ts";
import { AGREES, CRITERION, JUDGED, secluded, write } from "./support/project.ts";

const KEY = "made-up-value";

describe.each([
  ["anthropic", {}, "ANTHROPIC_API_KEY", "/v1/messages", { "x-api-key": KEY }],
  ["gemini", {}, "GEMINI_API_KEY", "/v1/models/mock:generateContent", { "x-goog-api-key": KEY }],
  ["groq", {}, "GROQ_API_KEY", "/v1/chat/completions", { authorization: `Bearer ${KEY}` }],
  [
    "openai-compatible",
    { api_key_env: "MY_KEY" },
    "MY_KEY",
    "/v1/chat/completions",
    { authorization: `Bearer ${KEY}` },
  ],
])("%s", (provider, more, variable, path, headers) => {
  const model = { provider, ...more };

  test("is asked with the key from the environment, and no tools", async () => {
    const { project, api } = await judged({ model });
    project.env[variable] = KEY;
    expect(await project.check(write("one"))).toMatchObject({ verdict: "deny" });
    expect(api.requests).toMatchObject([{ path, headers }]);
    expect(api.requests[0].body.tools).toBeUndefined();
    expect(JSON.stringify(api.requests[0].body)).toContain(CRITERION);
    api.reply = AGREES;
    expect(await project.check(write("two"))).toMatchObject({ verdict: "pass" });
  });

  test("names the key that is missing", async () => {
    const { project, api } = await judged({ model });
    expect((await project.check(write("one"))).problems).toEqual([
      `small couldn't be fully checked: mock needs a key, and ${variable} isn't set`,
    ]);
    expect(api.requests).toEqual([]);
  });

  test("tells of a refused key without repeating it", async () => {
    const error = { type: "authentication_error", code: 401, status: "UNAUTHENTICATED", message: `Bad: ${KEY}` };
    const { project } = await judged({ model, reply: fails(401, { type: "error", error }) });
    project.env[variable] = KEY;
    expect((await project.check(write("one"))).problems).toEqual([
      "small couldn't be fully checked: the model, mock, refused the key or login (HTTP 401: Bad: [redacted])",
    ]);
  });
});

test("Ollama is sent no key, not even another provider's", async () => {
  const { project, api } = await judged({ model: { provider: "ollama" } });
  project.env.OPENAI_API_KEY = KEY;
  expect(await project.violated(write("one"))).toEqual(["small"]);
  expect(api.requests[0].headers.authorization).toBeUndefined();
});

test.each([
  ["an endpoint", (url) => JSON.stringify({ provider: "ollama", name: "mock", base_url: url })],
  ["nonsense", () => "gpt"],
])("a project's own model, %s, is named and ignored, and the rest of its config holds", async (_, model) => {
  const api = await mockApi();
  const project = secluded({ rules: { small: JUDGED }, config: `model: ${model(api.url)}\npacks: []\n` });
  const { problems } = await project.check(write("one"), { trust: true });
  expect(problems).toEqual([
    expect.stringContaining(".claude/constraint-engine.yaml: model: is ignored"),
    expect.stringContaining("there is no model to ask"),
  ]);
  expect(api.requests).toEqual([]);
  expect(await project.violated("git push --force")).toEqual([]);
});

test.each([
  [{ provider: "olama", name: "x" }, "ollama"],
  [{ provider: "ollama" }, "ollama needs a name"],
  [{ provider: "openai-compatible", name: "x" }, "needs a base_url"],
  [{ base_url: "http://127.0.0.1:1/v1" }, "base_url needs a provider"],
  [{ provider: "groq", api_key: "x" }, "environment variable"],
])("the mistake in %j is named, and no other model is asked instead", async (model, words) => {
  const project = secluded({ rules: { small: JUDGED } });
  project.configure(model);
  expect((await project.check(write("one"), { trust: true })).problems).toEqual([
    expect.stringContaining(words),
    expect.stringContaining("it isn't known which model to ask"),
  ]);
});

test("the command line and the library load the AI SDK from outside the main bundle", async () => {
  expect(readFileSync(`${DIST}/main.cjs`, "utf8")).not.toContain("vercel.ai.error");
  expect(readFileSync(`${DIST}/vendor/ai-sdk.cjs`, "utf8")).toContain("vercel.ai.error");
  const { project, api } = await judged();
  const command = await project.spawn(["check", "--json", "--file", "src/a.ts", "--content", "one"]);
  expect([command.status, JSON.parse(command.stdout).verdict, command.stderr]).toEqual([1, "deny", ""]);
  const script = `const { createEngine } = await import(${JSON.stringify(`${DIST}/library/index.js`)});
    console.log((await createEngine().check(${JSON.stringify(write("two"))})).verdict);`;
  const options = { cwd: project.root, env: project.env };
  const library = await collect([process.execPath, "--input-type=module", "-e", script], options);
  expect(library).toEqual({ status: 0, stdout: "deny\n", stderr: "" });
  expect(api.requests).toHaveLength(2);
});
