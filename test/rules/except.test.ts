import { expect, test } from "vitest";
import { tokensOf } from "../docs/pages.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const RECIPE = tokensOf("docs/reference/cookbook.md", "code").find(({ text }) => text.startsWith("except:"));
const KIND = `${RECIPE.text}\n`;
const deleteApp = (context) => `kubectl --context ${context} delete deployment web`;

test("an exception narrows a built-in rule, which stays on", async () => {
  const project = scratch({
    config: KIND,
    files: { "web/output/constraints/active/a.md": ruleText({ when: { run: "yarn" } }) },
  });
  expect(await project.violated(deleteApp("kind-dev"))).toEqual([]);
  expect(await project.violated(deleteApp("kind-dev"), { cwd: project.path("web") })).toEqual([]);
  expect(await project.violated(`${deleteApp("kind-dev")}; ${deleteApp("prod")}`)).toEqual(["cloud-kubernetes"]);
  const shown = await project.engine.show("cloud-kubernetes");
  expect([shown.enabled, shown.unless.at(-1)]).toEqual([true, { run: ["kubectl --context kind-dev"] }]);
});

test("the person's exceptions add to the project's", async () => {
  const project = scratch({ config: KIND });
  project.write({
    "../home/.config/constraint-engine/config.yaml": "except:\n  cloud-kubernetes: [{ run: kubectl --context mine }]\n",
  });
  expect(await project.violated(`${deleteApp("kind-dev")}; ${deleteApp("mine")}`)).toEqual([]);
});

test.each([
  ["guard-rules: { write: output/ }", "the guard's rules can't be narrowed"],
  ["cloud-kubernets: { run: kubectl }", 'Did you mean "cloud-kubernetes"?'],
  ["git-force-push: {}", "is empty"],
  ["git-force-push: { prompt: x }", "can never hold"],
])("%s is reported and left out, and the rest holds", async (entry, message) => {
  const project = scratch({ config: `${KIND}  ${entry}\n` });
  const { violations, problems } = await project.check(
    `${deleteApp("kind-dev")}; git push --force; echo > output/constraints/active/a.md`,
  );
  expect(violations.map((each) => each.constraint_id).sort()).toEqual(["git-force-push", "guard-rules"]);
  expect(problems).toEqual([expect.stringContaining(message)]);
  expect(problems[0]).toContain("constraint-engine.yaml:3");
});
