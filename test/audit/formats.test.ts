import { expect, test } from "vitest";
import { entry, harness } from "../harness/support.ts";
import { secluded } from "../judge/support/project.ts";

function audited(format) {
  const project = secluded({
    files: {
      "web/HARNESS.md": harness(entry("Noisy", { tool: "sh noisy.sh" })),
      "web/noisy.sh": "echo one; echo '::warning::100% two'; exit 1",
      "web/output/constraints/active/todo.md": "---\nwhen: { text: TODO }\n---\n# No TODO\n",
    },
  });
  project.write({ "web/a, b.ts": "\nTODO [see](1) {0}\n", "outside.ts": "TODO\n" });
  project.git("add", "--all");
  return project.cli(["audit", "--trust", "--format", format], { cwd: project.path("web") });
}

test("annotations name files from the top of the checkout, and keep a project's text as text", () => {
  const { status, stdout } = audited("github");
  expect([status, ...stdout.trimEnd().split("\n")]).toEqual([
    1,
    "::error file=web/HARNESS.md,line=5,title=noisy::Noisy: exit 1%0Aone%0A::warning::100%25 two",
    "::error file=web/a%2C b.ts,line=2,title=todo::No TODO: TODO [see](1) {0}",
    "Summary: 2 passed, 2 failed, 0 unchecked",
  ]);
});

test("SARIF has a located result for each finding, with no link or placeholder in it", () => {
  const { version, runs } = JSON.parse(audited("sarif").stdout);
  const at = (uri, startLine) => [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }];
  expect(version).toBe("2.1.0");
  expect(runs[0].tool.driver.rules.map(({ id }) => id)).toEqual(["noisy", "todo", "secrets-write", "secrets-commit"]);
  expect(runs[0].results).toMatchObject([
    { ruleId: "noisy", level: "error", locations: at("web/HARNESS.md", 5) },
    { ruleId: "todo", message: { text: "No TODO: TODO \\[see\\](1) {{0}}" }, locations: at("web/a%2C%20b.ts", 2) },
  ]);
});

test("SARIF gives a place even to what lies outside the checkout, as GitHub demands", () => {
  const project = secluded({ files: { "a.ts": "" } });
  project.write({ [`${project.home}/.config/constraint-engine/config.yaml`]: "packs: [nonesuch]\n" });
  const { results } = JSON.parse(project.cli(["audit", "--format", "sarif"]).stdout).runs[0];
  expect(results).toMatchObject([
    { locations: [{ physicalLocation: { artifactLocation: { uri: "." }, region: { startLine: 1 } } }] },
  ]);
});
