import { test } from "vitest";
import { expectRule } from "../shell/support/tables.ts";
import { scratch } from "../support/scratch.ts";

const rules = { rule: { when: { run: "git", unsaved: true } } };

/** A project with the submodules `vendor/lib` and `other`, each of which has the submodule `inner`. */
function withSubmodules(changes) {
  const add = (project, from, path) =>
    project.git("-c", "protocol.file.allow=always", "submodule", "add", from.root, path);
  const inner = scratch({ files: { "inner.c": "a\n" } });
  const library = scratch({ files: { "lib.c": "a\n" } });
  add(library, inner, "inner");
  library.commit();
  const project = scratch({ rules, files: { "src/a.ts": "a\n" } });
  for (const path of ["vendor/lib", "other"]) add(project, library, path);
  project.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive", "vendor/lib");
  project.commit();
  project.write(changes);
  return project;
}

test("an edit in a submodule is lost only to commands that enter it", async () => {
  const project = withSubmodules({ "vendor/lib/lib.c": "edited\n" });
  await expectRule(project, "rule", {
    stop: [
      "git submodule update --force",
      "git submodule update --init --recursive -f vendor",
      "cd src && git submodule update -f ../vendor/lib",
      "git submodule deinit -f vendor/lib",
      "git submodule deinit --force --all",
      "git submodule foreach git reset --hard",
      "git submodule foreach 'git checkout .'",
      "git reset --hard --recurse-submodules",
      "git checkout -f --recurse-submodules feature",
      "git switch --discard-changes --recurse-submodules feature",
      "git restore --recurse-submodules .",
      "git -c submodule.recurse=true reset --hard",
      "git rm -f vendor/lib",
    ],
    pass: [
      "git submodule update --init --recursive",
      "git submodule update --force other",
      "git submodule deinit vendor/lib",
      "git submodule deinit -f other",
      "git submodule foreach git clean -fd",
      "git submodule foreach git stash && git submodule update --force",
      "git reset --hard",
      "git checkout .",
      "git checkout --recurse-submodules feature",
      "git restore --recurse-submodules src",
    ],
  });
  project.git("config", "submodule.recurse", "true");
  project.git("config", "submodule.vendor/lib.ignore", "all");
  await expectRule(project, "rule", {
    stop: ["git reset --hard", "git submodule update --force"],
    pass: ["git reset --hard --no-recurse-submodules", "git -c submodule.recurse=false reset --hard"],
  });
});

test("a new file in a submodule survives an update, but not its removal", async () => {
  await expectRule(withSubmodules({ "vendor/lib/notes.md": "mine\n" }), "rule", {
    stop: ["git submodule deinit -f vendor/lib", "git submodule foreach git clean -fd"],
    pass: ["git submodule update --force", "git reset --hard --recurse-submodules"],
  });
});

test("a nested submodule is reached only by recursion", async () => {
  await expectRule(withSubmodules({ "vendor/lib/inner/inner.c": "edited\n" }), "rule", {
    stop: [
      "git submodule update --force --recursive",
      "git submodule foreach --recursive git reset --hard",
      "git submodule deinit -f --all",
      "git reset --hard --recurse-submodules",
    ],
    pass: ["git submodule update --force", "git submodule foreach git reset --hard"],
  });
});

test("an edit outside the submodules survives their commands", async () => {
  await expectRule(withSubmodules({ "src/a.ts": "edited\n" }), "rule", {
    pass: ["git submodule update --force", "git submodule deinit -f --all", "git submodule foreach git reset --hard"],
  });
});
