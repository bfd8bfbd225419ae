import { mkdirSync } from "node:fs";
import Database from "libsql";
import { expect, test } from "vitest";
import { COMMIT, tested } from "./support.ts";

const STATE = "../home/.local/state/constraint-engine";

function fromNewerInstall(project) {
  mkdirSync(project.path(STATE), { recursive: true });
  const database = new Database(project.path(`${STATE}/history.db`));
  database.exec("PRAGMA user_version = 999");
  database.close();
}

const gate = (require, rest = {}) => tested({ rules: { gate: { when: { run: "git commit" }, require, ...rest } } });

test.each([
  ["is from a newer install", fromNewerInstall],
  ["is no database", (project) => project.write({ [`${STATE}/history.db`]: "text ".repeat(2000) })],
  ["can't be created", (project) => project.write({ [STATE]: "" })],
])("an untested commit asks when the history %s", async (_, breakStore) => {
  const { project, agent } = gate({ ran: "npm test" });
  breakStore(project);

  expect((await agent.attempt(COMMIT)).verdict).toBe("ask");
  expect((await agent.attempt(`npm test && ${COMMIT}`)).verdict).toBe("pass");
});

test.each([{ did: { read: "README.md" } }, { approval: "release" }, { passes: "npm test" }])(
  "a rule that requires %j asks too",
  async (require) => {
    const { project, agent } = gate(require);
    fromNewerInstall(project);

    expect((await agent.attempt(COMMIT)).verdict).toBe("ask");
  },
);

test("a rule that only warns still only warns", async () => {
  const { project, agent } = gate({ ran: "npm test" }, { response: "warn" });
  fromNewerInstall(project);

  expect(await agent.attempt(COMMIT)).toMatchObject({ verdict: "pass", context: expect.stringContaining("checked") });
});
