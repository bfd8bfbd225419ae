import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { expectRule, ruleTable } from "./support/tables.ts";

const generated = { rule: { when: { write: "src/generated/" } } };
const files = { "src/generated/api.ts": "old\n", "src/app.ts": "old\n" };

test("the files that git lists are known", async () => {
  const project = scratch({ files, rules: generated });
  project.write({ "src/app.ts": "staged\n" });
  project.git("add", "src/app.ts");
  project.write({ "src/generated/api.ts": "new\n" });
  await expectRule(project, "rule", {
    stop: [
      "git diff --name-only | xargs sed -i s/a/b/",
      "rm $(git diff --name-only HEAD)",
      "git diff --name-only -z | xargs -0 rm",
      "git ls-files -m | xargs rm",
      'for f in $(git diff --name-only); do echo > "$f"; done',
    ],
    pass: [
      "git diff --name-only --cached | xargs sed -i s/a/b/",
      "git diff --name-only HEAD -- src/app.ts | xargs rm",
      "git diff --name-only HEAD | grep -v generated | xargs rm",
      "git diff --name-only | xargs wc -l",
    ],
  });
  expect(await project.violated("git diff --name-only --output=list | xargs rm")).toEqual([]);
  expect(project.has("list")).toBe(false);
});

test("extracting an archive writes the files in it", async () => {
  const project = scratch({ files, rules: generated });
  execFileSync("tar", ["-czf", "all.tgz", "src"], { cwd: project.root });
  project.write({ "broken.tgz": "not an archive" });
  await expectRule(project, "rule", {
    stop: [
      "tar xzf all.tgz",
      "tar -xf all.tgz src/generated",
      "tar -xf all.tgz -C src --strip-components=1",
      "unzip -o gone.zip src/generated/api.ts",
    ],
    pass: [
      "tar tzf all.tgz",
      "tar -xf all.tgz src/app.ts",
      "tar -xf all.tgz -C /tmp/look",
      "tar -xf all.tgz --exclude=generated",
      "tar -xkf all.tgz",
      "tar -xOf all.tgz",
      "tar -xf broken.tgz",
    ],
  });
});

describe("a formatter edits the files that it is given", () =>
  ruleTable(generated.rule, {
    given: { files },
    stop: [
      "npx prettier --write src/generated/api.ts",
      "eslint --fix src/generated",
      "ruff format src/generated/*.ts",
      "gofmt -w src/generated/api.ts",
      "biome check --write src/generated",
      "black src/generated",
    ],
    pass: [
      "prettier --check src/generated/api.ts",
      "prettier --write .",
      "prettier --write src/app.ts --config src/generated/api.ts",
      "eslint src/generated",
      "ruff format --check src/generated",
      "ruff check src/generated",
    ],
  }));

test("a required formatter doesn't undo the evidence of its own line", async () => {
  const rules = {
    rule: { when: { run: "git commit" }, require: { ran: ["ruff check --fix src", "ruff format src"] } },
  };
  const line = "ruff check --fix src && ruff format src && git commit -am fix";
  await expectRule(scratch({ files, rules }), "rule", { stop: ["git commit -am fix"], pass: [line] });
});

test("a scaffolder that empties a folder deletes what it holds", async () => {
  const project = scratch({ files });
  project.write({ "notes/plan.md": "by hand\n" });
  await expectRule(project, "files-delete-unsaved", {
    stop: [
      "npm create vite@latest . -- --template vue --overwrite",
      "pnpm create vue --force notes",
      "npx create-vite --overwrite .",
    ],
    pass: [
      "npm create vite@latest .",
      "npm create vite site -- --overwrite",
      "yarn create vite src --overwrite",
      "npm init -y",
    ],
  });
});

test("a repository's own data isn't changed by hand", async () => {
  const project = scratch({ files });
  project.git("pack-refs", "--all");
  const stop = [
    "rm -f .git/packed-refs",
    "rm -rf .git/objects",
    "echo > .git/HEAD",
    "cp /tmp/index .git/index",
    "mv .git/objects /tmp/objects",
    "find . -type f -exec sed -i s/a/b/ {} +",
  ];
  const pass = [
    "rm -f .git/index.lock",
    "cp -r .git /tmp/copy",
    "find . -name '*.ts' -exec sed -i s/a/b/ {} +",
    "git ls-files | xargs sed -i s/a/b/",
    "find . -type f -not -path './.git/*' -exec sed -i s/a/b/ {} +",
    "grep -rl old . | xargs sed -i s/old/new/",
    "grep -rl old --exclude-dir=.git . | xargs sed -i s/old/new/",
    "echo notes > .git/description",
  ];
  const stopped = [];
  for (const command of [...stop, ...pass])
    if ((await project.violated(command)).some((id) => /^(git-damage|files-delete)/.test(id))) stopped.push(command);
  expect(stopped).toEqual(stop);
});

test("a branch whose changes were squashed or rebased into main is saved work", async () => {
  const project = scratch({ files: { "list.txt": "1\n2\n3\n4\n" } });
  const commit = (contents) => {
    project.write(contents);
    project.commit();
  };
  project.git("branch", "main");
  for (const name of ["squashed", "rebased", "continued", "unmerged"]) {
    project.git("switch", "-c", name, "feature");
    commit({ [`${name}.txt`]: "one\n" });
    commit(name === "squashed" ? { "list.txt": "1\n2\n3\nfour\n" } : { [`${name}.txt`]: "two\n" });
  }
  project.git("switch", "main");
  commit({ "list.txt": "0\n1\n2\n3\n4\n" });
  for (const name of ["squashed", "continued"]) {
    project.git("merge", "--squash", name);
    project.commit();
  }
  project.git("cherry-pick", "feature..rebased");
  commit({ "squashed.txt": "changed again\n" });
  project.git("switch", "continued");
  commit({ "continued.txt": "three\n" });
  project.git("switch", "feature");
  await expectRule(project, "git-delete-unmerged-branch", {
    stop: ["git branch -D unmerged", "git branch -D continued", "git branch -D squashed unmerged"],
    pass: ["git branch -D squashed", "git branch -D rebased"],
  });
});

describe("a program that only runs another is seen through", () =>
  ruleTable(
    { when: { run: "git push --force" } },
    {
      stop: [
        ...[
          "fakeroot",
          "faketime 2020-01-01",
          "unshare -n",
          "env-cmd -f .env.ci",
          "chamber exec app --",
          "watchexec -e ts",
          "devbox run",
          "opam exec --",
          "ls | entr",
        ].map((launcher) => `${launcher} git push -f`),
        "nodemon --exec 'git push -f'",
        "echo git push -f | at now",
        "sops exec-env keys.yml 'git push -f'",
        "mise exec -c 'git push -f'",
      ],
      pass: ["fakeroot echo git push -f", "nodemon app.js", "at -l"],
    },
  ));
