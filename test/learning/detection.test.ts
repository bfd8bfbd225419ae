import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cleanTrace } from "../../src/core/events/stored-text.ts";
import { gistOf } from "../../src/features/learning/detect/gist.ts";
import { edit, failed, found, ok, rejected, say } from "./support.ts";

/** The history keeps only the shape of a command and the gist of its output, and live detection must find the same in them. */
const asStored = (trace) =>
  cleanTrace({ ...trace, output: trace.outcome === "rejected" ? trace.output : gistOf(trace) });
const table = (cases) =>
  test.each(cases)("%s", (_, moves, ...expected) =>
    expect([found(moves), found(moves, asStored)]).toEqual([expected, expected]),
  );
const NOT_FOUND = "gh: Not Found (HTTP 404)";

describe("a misused command", () =>
  table([
    [
      "an unknown option",
      [
        failed("cd web && git log --oneline --no-graphs", "fatal: unrecognized argument: --no-graphs"),
        ok("ls"),
        ok("git log --oneline"),
      ],
      "option git log --no-graphs -> git log --oneline",
    ],
    ["a bundled one, behind a pipe", [ok("grep -oP 'a' f | head", "grep: invalid option -- P")], "option grep -P"],
    [
      "one under a wrapper",
      [failed("npx jest --fast", 'Unrecognized option "fast".'), ok("npx jest")],
      "option jest --fast -> npx jest",
    ],
    [
      "one of argparse",
      [failed("pytest --covv=src", "pytest: error: unrecognized arguments: --covv=src", 4)],
      "option pytest --covv",
    ],
    [
      "one of the project's script, once put right",
      [failed("./ship.sh --env prod", "Unknown option: --env"), ok("./ship.sh --target prod")],
      "option ship.sh --env -> ./ship.sh --target prod",
    ],
    [
      "a missing script",
      [failed("npm run tests", 'npm error Missing script: "tests"'), ok("npm run"), ok("npm test")],
      "subcommand npm run tests -> npm test",
    ],
    [
      "a missing target",
      [failed("make check", "make: *** No rule to make target 'check'.  Stop.", 2)],
      "subcommand make check",
    ],
    [
      "a missing program",
      [failed("pytest t/a.py", "bash: pytest: command not found", 127), ok("cat t/a.py"), ok("bin/test t/a.py")],
      "program pytest -> bin/test t/a.py",
    ],
    [
      "one in zsh",
      [failed("python a.py", "zsh: command not found: python", 127), ok("python3 a.py")],
      "program python -> python3 a.py",
    ],
    ["one known only by its status", [failed("tree src", "", 127)], "program tree"],
    ["a missing module", [failed("python -m nose", "/usr/bin/python: No module named nose")], "program python -m nose"],
    [
      "an address",
      [failed("gh api repos/a/b/issues/4/notes/91", NOT_FOUND), ok("gh api repos/a/b/issues/4/comments --jq '.[91]'")],
      "address gh api repos/OWNER/REPO/issues/N/notes/N -> gh api repos/a/b/issues/4/comments --jq '.[91]'",
    ],
    [
      "one of curl",
      [
        failed(
          "curl -f https://u:pw@shop.test/v1/item/3?key=a",
          "curl: (22) The requested URL returned error: 404",
          22,
        ),
      ],
      "address curl shop.test/v1/item/N",
    ],
    [
      "the wrong package manager",
      [failed("npm install", 'Use "pnpm install" in this project'), ok("pnpm install")],
      "replaced npm install -> pnpm install",
    ],
    [
      "a missing wrapper",
      [failed("python a.py", "ModuleNotFoundError: No module named 'x'"), ok("uv run python a.py")],
      "replaced python -> uv run python a.py",
    ],
    [
      "a missing variable",
      [failed("make deploy", "STAGE must be set"), ok("make deploy STAGE=test")],
      "incomplete make deploy STAGE=* -> make deploy STAGE=test",
    ],
  ]));

describe("ordinary work", () =>
  table([
    ["a failing test, then a fix", [failed("npm test", "1 failed"), edit("a.ts"), ok("npm test")]],
    ["a narrowed test run", [failed("go test ./...", "exit status 1"), ok("go test -short ./...")]],
    [
      "a test whose output has a complaint",
      [failed("npm test", "FAIL a.test.ts\nunknown flag: --x\nsh: foo: command not found")],
    ],
    ["a complaint in a file that is read", [ok("cat -n notes.txt", "unknown option -n")]],
    [
      "a program that is then installed",
      [failed("jq . a", "jq: command not found", 127), ok("brew install jq"), ok("jq . a")],
    ],
    ["a probe", [failed("yq --version", "yq: command not found", 127)]],
    ["an option that is being added", [failed("./cli --new", "unknown flag: --new"), edit("cli"), ok("./cli --new")]],
    ["a wrong id", [failed("gh api repos/a/b/pulls/99", NOT_FOUND), ok("gh api repos/a/b/pulls/9")]],
    ["force as the fix", [failed("git push", "rejected"), ok("git push --force")]],
    ["a search that finds nothing", [failed("grep x a"), ok("grep -i x a")]],
    ["design talk", [ok("git commit -m a"), say("I don't think we should commit to this API, use a map instead")]],
    ["a plain rejection", [rejected("git push"), say("let's look at the docs")]],
    ["a rejected test run", [rejected("npm test", "don't run tests, too slow")]],
    ["an objection for now", [rejected("git push", "don't push yet")]],
    ["an objection to a part", [ok("git commit -am a"), say("don't commit the debug output")]],
    ["a fault in a check that did run", [edit("a"), ok("npm run lint"), ok("git push"), say("lint is failing")]],
    ["a fault after further edits", [ok("git push"), edit("a"), say("lint is failing")]],
    [
      "a push that is behind",
      [failed("git push", "! [rejected] test -> test (fetch first)\nerror: failed to push some refs")],
    ],
    [
      "a path named after a check",
      [failed("git commit -m a test", "error: pathspec 'test' did not match"), ok("npm test")],
    ],
    [
      "nothing to commit",
      [failed("git commit -m a", "modified: .husky/pre-commit\nno changes added to commit"), ok("npm test")],
    ],
    ["a new task after a commit", [ok("git commit -m a"), say("Now add a failing test for the error case")]],
    ["a question after a commit", [ok("git commit -m a"), say("were the tests like that before?")]],
    ["one side of a merge", [edit("a.ts"), ok("git checkout --theirs -- a.ts")]],
    ["a branch's first push", [failed("git push", "fatal: no upstream branch"), ok("git push -u origin fix")]],
    ["a fresh start on a file", [edit("a.ts"), ok("git restore a.ts"), ok("cat a.ts"), edit("a.ts")]],
    ["a command that worked earlier", [ok("git pull"), failed("git pull", "divergent"), ok("git pull --rebase")]],
    ["a long report of a failing check", [failed("python t.py", "a\nb\nAssertionError\nc"), ok("uv run python t.py")]],
    ["a restore of another's change", [ok("git restore a.ts")]],
  ]));

describe("a skipped check", () =>
  table([
    [
      "faulted by a hook",
      [
        edit("a"),
        failed("git commit -m a", "eslint found errors\nhusky - pre-commit script failed"),
        edit("a"),
        ok("npm run lint"),
      ],
      "skipped lint -> npm run lint",
    ],
    [
      "by a hook that names none",
      [failed("git commit -m a", "pre-commit hook exited with 1"), ok("cargo fmt")],
      "skipped format -> cargo fmt",
    ],
    [
      "by CI",
      [
        ok("make test"),
        edit("a"),
        ok("git push"),
        failed("gh pr checks", "lint\tpass\ntest\tfail\t2m"),
        failed("make test 2>&1 | tail"),
      ],
      "skipped tests -> make test",
    ],
    [
      "after a rebase has changed the files",
      [ok("make lint"), ok("git rebase origin/main"), ok("git push"), say("lint fail")],
      "skipped lint",
    ],
    [
      "among a hook's other output",
      [failed("git commit -m a", "Stashing\ntrim...Passed\nmypy...Failed\n- hook id: mypy\na.py:1: bad"), ok("mypy .")],
      "skipped typecheck -> mypy .",
    ],
    [
      "after a long here-document",
      [ok(`cat > a <<'END'\n${"text\n".repeat(1000)}END\ngit commit -am a`), say("You forgot to lint")],
      "skipped lint",
    ],
    ["by the person", [edit("a"), ok("git commit -am a"), say("You forgot to run the tests")], "skipped tests"],
    [
      "in a rejection",
      [edit("a"), rejected("git push", "run lint first"), ok("pnpm lint")],
      "skipped lint -> pnpm lint",
    ],
  ]));

describe("a person's objection", () =>
  table([
    [
      "as a rejection's reason",
      [rejected("git push -f origin fix", "Never force push."), ok("git push origin fix")],
      "refused git push --force -> git push origin fix",
    ],
    [
      "in the next prompt",
      [ok("git push origin main"), say("Please don't push to main, open a PR")],
      "refused git push main",
    ],
    [
      "both in a rejection and after it, which is one occurrence",
      [rejected("git reset --hard"), say("never reset --hard")],
      "refused git reset --hard",
      "refused git reset --hard",
    ],
    [
      "naming the right program",
      [ok("npm install zod"), say("No, we use pnpm here"), ok("pnpm add zod")],
      "refused npm -> pnpm add zod",
    ],
    ["naming both", [ok("grep -r a ."), say("use rg instead of grep"), ok("rg a")], "refused grep -> rg a"],
    ["to an edit", [edit("src/gen/api.ts", "rejected", "don't edit generated files")], "protected src/gen/api.ts"],
    ["to a folder", [edit("db/migrations/1.sql"), say("Never modify the migrations")], "protected db/migrations/**"],
    ["as a standing rule", [edit("a.ts"), say("Always give dates in UTC.")], "note Always give dates in UTC"],
  ]));

describe("a revert", () =>
  table([
    ["with git", [edit("/home/ada/shop/a.ts"), ok("git checkout HEAD -- a.ts")], "reverted a.ts"],
    ["of the agent's commit", [edit("a.ts"), ok("git commit -am a"), ok("git revert HEAD --no-edit")], "reverted a.ts"],
    ["at the person's word", [edit("a.ts"), say("No, undo that")], "reverted a.ts"],
  ]));

test("checks that fail and pass between edits are never a mistake, whatever they print", () => {
  const command = fc.constantFrom("npm test", "go build ./...", "cargo clippy", "make lint", "pytest");
  const output = fc.oneof(fc.string(), fc.constantFrom("unknown flag: --x", "y: command not found", "HTTP 404"));
  const run = fc.tuple(fc.constantFrom(ok, failed), command, output).map(([end, ...rest]) => end(...rest));
  const session = fc.array(fc.oneof(run, fc.constant(edit("a.ts"))), { maxLength: 30 });
  fc.assert(
    fc.property(session, (moves) => found(moves).length === 0),
    { seed: 7 },
  );
});
