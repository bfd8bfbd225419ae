import { describe, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { expectRule, ruleTable } from "./support/tables.ts";

describe("a message is read however it is given", () => {
  ruleTable(
    { when: { run: ["git", "gh", "glab", "hub"], text: "^WIP" } },
    {
      given: { files: { "m.txt": "WIP\n", "ok.txt": "fix\n" } },
      stop: [
        "git commit -aF m.txt",
        "git commit -F - <<E\nWIP\nE",
        "cat m.txt | git commit -F -",
        'M=WIP; git commit -m "$M"',
        'git commit -m "$(cat m.txt)"',
        "echo WIP > ok.txt && git commit -F ok.txt",
        "git notes add -F m.txt",
        "gh pr create --body-file m.txt",
        "gh release create v1 -F m.txt",
        "gh api repos/a/b/pulls -F body=@m.txt",
        "gh api repos/a/b/pulls --input m.txt",
        "glab release create v1 -F m.txt",
        "hub pull-request -F m.txt",
      ],
      pass: ["git commit -F ok.txt", "git commit -m fix m.txt", "gh api repos/a/b -F body=m.txt"],
    },
  );
});

describe("a runner's package has a version", () => {
  ruleTable(
    { when: { run: ["uvx|npx|pipx *@latest", "pipx|go run *@latest"] } },
    {
      stop: [
        "uvx ruff@latest check",
        "uvx --from ruff@latest ruff",
        "npx -y @scope/tool@latest",
        "npx -p typescript@latest tsc",
        "pipx run ruff@latest",
        "go run example.com/x/cmd/tool@latest -w .",
      ],
      pass: ["uvx ruff@0.4 check", "npx tsc", "npx -p typescript@5 tsc", "go run ."],
    },
  );
  ruleTable(
    { when: { run: "tool check" }, unless: { run: "tool@1.*" } },
    {
      stop: [
        "uvx tool check",
        "uvx tool==2.0 check",
        "pipx run 'tool>=1.0' check",
        "go run example.com/tool/v2@latest check",
      ],
      pass: ["uvx tool@1.4 check", "pipx run tool==1.4 check", "uvx 'tool[all]==1.4' check"],
    },
  );
});

test("pushing a tag by name is a push of a tag, and of no branch", async () => {
  const project = scratch({
    rules: {
      tags: { when: { run: "git push --tags" } },
      named: { when: { run: "git push refs/tags/v*" } },
      branch: { when: { run: "git push", branch: "*" } },
    },
  });
  project.git("tag", "stable");
  project.git("branch", "1.2.0");
  const tags = [
    "git push origin stable",
    "git push origin v1.2.3",
    "git push origin tag next",
    "git push origin HEAD:refs/tags/next",
    "git tag -a next -m x && git push origin next",
  ];
  const branches = [
    "git push origin feature",
    "git push origin main",
    "git push origin 1.2.0",
    "git push origin stable:main",
    "git push origin --delete 2.0.0",
    "git branch 3.0.0 && git push origin 3.0.0",
  ];
  await expectRule(project, "tags", { stop: [...tags, "git push origin main stable"], pass: branches });
  await expectRule(project, "branch", { stop: [...branches, "git push origin main stable"], pass: tags });
  await expectRule(project, "named", { stop: ["git push origin v1.2.3"], pass: ["git push origin stable"] });
});
