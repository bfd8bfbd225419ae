import { renameSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const filesIn = (folder, count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/${name(at)}`, `${at}\n`]));

/** A checkout with more untracked files than are hashed, and a passing run. */
async function tested(ran) {
  const project = scratch({
    files: { "src/a.ts": "one\n", "check.sh": "true\n" },
    rules: { tests: { when: { run: "git commit" }, require: { ran } } },
  });
  project.write(filesIn("data", 1_100, (at) => `${at}.csv`));
  await new Promise((resolve) => setTimeout(resolve, 20));
  project.write(filesIn("later", 250, (at) => `${at}.csv`));
  const now = Date.now.bind(Date);
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 3_000);
  onTestFinished(() => clock.mockRestore());
  const agent = agentIn(project);
  await agent.run("sh check.sh");
  const refusal = async () => {
    const { violations } = await project.check("git commit -am x");
    return violations[0]?.evidence.observed;
  };
  return { project, agent, refusal };
}

test("among many untracked files, staging or committing some keeps a run, and an edit ends it", async () => {
  const { project, refusal } = await tested("sh check.sh");
  expect(await refusal()).toBeUndefined();
  project.git("add", "data/1.csv", "data/2.csv");
  expect(await refusal()).toBeUndefined();
  project.git("commit", "--message=Add two");
  expect(await refusal()).toBeUndefined();
  project.write({ "data/7.csv": "8\n" });
  expect(await refusal()).toContain("but data/7.csv changed since");
});

test.each([
  ["a file is deleted", (project) => rmSync(project.path("data/7.csv"))],
  ["a folder is renamed", (project) => renameSync(project.path("data"), project.path("rows"))],
])("among many untracked files, a run ends when %s", async (_, change) => {
  const { project, refusal } = await tested({ any: ["sh check.sh"], watch: "data/" });
  project.write({ "later/new.csv": "" });
  expect(await refusal()).toBeUndefined();
  change(project);
  expect(await refusal()).toContain("changed since");
});

test("a new file that the commit uses is found behind many others", async () => {
  const { project, agent, refusal } = await tested("sh check.sh");
  project.write({ "src/a.ts": 'import "./util/tax.ts";\n', "src/util/tax.ts": "" });
  await agent.run("sh check.sh");
  expect(await refusal()).toContain("the run saw src/util/tax.ts");
});

test("each of many packages has its own runs", async () => {
  const names = Array.from({ length: 33 }, (_, at) => `p${at}`);
  const project = scratch({
    files: Object.fromEntries(names.map((name) => [`packages/${name}/a.ts`, ""])),
    rules: {
      tests: {
        when: { run: "git commit", changed: "packages/<name>/" },
        require: { ran: { any: ["true"], in: "packages/<name>" } },
      },
    },
  });
  project.write(Object.fromEntries(names.map((name) => [`packages/${name}/a.ts`, "changed"])));
  const agent = agentIn(project);
  const runIn = (some) => agent.run(some.map((name) => `(cd packages/${name} && true)`).join(" && "));
  await runIn(names.slice(1));
  expect((await agent.attempt("git commit -am x")).verdict).toBe("deny");
  await runIn(["p0"]);
  expect((await agent.attempt("git commit -am x")).verdict).toBe("pass");
});
