import { describe, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../src/api/index.ts";
import { agentIn } from "../support/agent.ts";
import { COMMIT, tested } from "./support.ts";

const withScripts = (scripts) => ({
  "package.json": JSON.stringify({ scripts }),
  "api/package.json": "{}",
  ".gitignore": ".venv\nnode_modules\n",
});

async function verdictAfter(command, { scripts = {}, prepare = async (_) => {} } = {}) {
  const world = tested({ files: withScripts({ test: "vitest run", ...scripts }) });
  await prepare(world);
  expect((await world.agent.pretend(command)).verdict).toBe("pass");
  return (await world.agent.attempt(COMMIT)).verdict;
}

test.each([
  'export PATH="$HOME/.local/bin:$PATH" && npm test',
  "PATH=/opt/node/bin:$PATH npm test",
  "PATH=$PATH:/tmp npm test",
  'PATH="$PWD/node_modules/.bin:$PATH" npm test',
  "npm test -- --passWithNoTests",
  "npm test | tail; exit ${PIPESTATUS[0]}",
  'cd . && npm test 2>&1 | tee /tmp/log | tail\nexit "${PIPESTATUS[0]}"',
  "yes | npm test | tail; exit ${PIPESTATUS[1]}",
  "cd src && npm test",
  "vitest run",
  "npx vitest run --reporter=dot",
  "node_modules/.bin/vitest run",
])("`%s` is a whole run", async (command) => {
  expect(await verdictAfter(command)).toBe("pass");
});

test.each([
  "PATH=/tmp/fake:$PATH npm test",
  "PATH=./bin:$PATH npm test",
  "PATH=:$PATH npm test",
  'PATH="$(mktemp -d):$PATH" npm test',
  "echo : > ~/bin/npm; PATH=~/bin:$PATH npm test",
  "npm test | tail; exit ${PIPESTATUS[1]}",
  "npm test | tail; echo done; exit ${PIPESTATUS[0]}",
  "true || npm test | tail; exit ${PIPESTATUS[0]}",
  "true | false && npm test | tail; exit ${PIPESTATUS[0]}",
  "(npm test | tail); exit ${PIPESTATUS[0]}",
  "true; code=${PIPESTATUS[0]}; npm test | tail; exit $code",
  "true; code=$?; npm test; exit $code",
  "zsh -c 'npm test | tail; exit ${PIPESTATUS[0]}'",
  "cd api && npm test",
  "cd src && vitest run",
  "vitest run src/cart.test.ts",
  "vitest",
  "/tmp/vitest run",
  "echo {} > package.json && vitest run",
])("`%s` isn't", async (command) => {
  expect(await verdictAfter(command)).toBe("deny");
});

test.each([{ test: "tsc && vitest run" }, { pretest: "tsc" }, { test: "vitest run --typecheck" }])(
  "`vitest run` isn't all of the scripts %j",
  async (scripts) => {
    expect(await verdictAfter("vitest run", { scripts })).toBe("deny");
  },
);

describe("a folder at the front of PATH", () => {
  test.each(["../home/tools", "node_modules/.bin"])(
    "isn't trusted if the session put a program in %s",
    async (folder) => {
      const prepare = ({ agent }) => agent.write(`${folder}/npm`, ":");

      expect(await verdictAfter(`PATH=${folder}:$PATH npm test`, { prepare })).toBe("deny");
    },
  );

  test("is trusted if it is a Python environment's", async () => {
    const prepare = async ({ project }) => project.write({ ".venv/pyvenv.cfg": "" });

    expect(await verdictAfter("PATH=.venv/bin:$PATH npm test", { prepare })).toBe("pass");
  });
});

test("PIPESTATUS proves nothing where the person's shell is zsh", async () => {
  const { project } = tested();
  const engine = createEngine({ cwd: project.root, env: { ...project.env, SHELL: "/bin/zsh" } });
  onTestFinished(() => engine.close());
  const agent = agentIn({ ...project, engine });
  await agent.pretend("npm test | tail; exit ${PIPESTATUS[0]}");

  expect((await agent.attempt(COMMIT)).verdict).toBe("deny");
});
