import type { RunEffect } from "../effect.ts";
import type { SessionHistory, TestRun } from "../evidence/history.ts";
import { isWithin } from "../paths.ts";

const TASK = "test|tests|test:*|test-*|test_*|*:test|e2e|coverage";

/** The commands that run a project's tests: its test tasks, and the usual runners. */
export const TEST_COMMANDS = [
  `npm|pnpm|yarn|bun run ${TASK}`,
  `make|gmake ${TASK}|check`,
  `just|task|mise|rake|turbo|nx|composer|poe|pdm|hatch|pixi|mage ${TASK}|spec`,
  "go|cargo|deno|bun|dotnet|swift|dart|flutter|mix|zig|sbt|lein|stack|cabal|bazel|meson|xcodebuild|playwright|rails|ng test",
  "vitest|jest|mocha|ava|jasmine|pytest|py.test|unittest|nose2|tox|nox|rspec|phpunit|pest|ctest|bats|gotestsum|ginkgo",
  "node|tsx --test",
  "cargo|cargo-nextest nextest run",
  "python|python3|php manage.py|artisan test",
  "mvn|mvnw test|verify",
  "gradle|gradlew test|check|*:test|test*UnitTest",
  "test.sh|tests.sh|run-tests.sh|run_tests.sh|runtests.sh|runtests.py",
];

/** An argument that picks some of the tests, or none: a filter, a file, or a folder below the top. */
const SELECTS =
  /^(-[ktg]|-run|-Dtest|--(grep|filter|tests|test-?name-?pattern|testNamePattern|lf|help|version|list|co|collect-only|no-run))(=|$)|^(?!\.\/\.\.\.$)[^-][^=]*(\/[^/]|\.(test|spec)\b|\.(py|rb|exs)\b)/;

/** Whether a run is of only some of the tests. */
export function isPartial({ args }: RunEffect): boolean {
  return args.some(
    (arg, at) =>
      SELECTS.test(arg) && !/^(-[cC]|--(config|prefix|dir|cwd))$/.test(args[at - 1] ?? "") && arg !== "manage.py",
  );
}

/** Whether a later run takes the place of one that failed. */
function supersedes(run: TestRun, failure: TestRun): boolean {
  // One package's tests say nothing about another's, and a few tests say nothing about the whole suite.
  if (!(isWithin(run.cwd, failure.cwd) || isWithin(failure.cwd, run.cwd))) return false;
  if (run.partial && !failure.partial) return false;
  // Where the result is unknown, the tests may have been fixed, unless no file has changed.
  return run.outcome !== "unknown" || JSON.stringify(run.snapshot) !== JSON.stringify(failure.snapshot);
}

/** The session's latest failed run of the tests that no later run has superseded. */
export function standingFailure(history: SessionHistory): TestRun | undefined {
  const runs = history.testRuns();
  return runs.find(
    (failure, at) => failure.outcome === "failed" && !runs.slice(0, at).some((run) => supersedes(run, failure)),
  );
}

/** No test depends on these. */
const NOT_CODE =
  /\.(mdx?|rst|adoc|txt|log|out|png|jpe?g|gif|svg|pdf)$|\/(LICENSE|CODEOWNERS|\.gitignore)$|\/\.(claude|cursor|codex|gemini|github|vscode|changeset)\//i;

/** The code that has changed since the session last ran the tests. Empty if it never has. */
export function untestedFiles(history: SessionHistory): string[] {
  const [last] = history.testRuns();
  if (!last?.snapshot) return [];
  return history.changedSince(last.snapshot, last.root).filter((path) => !NOT_CODE.test(path.slice(last.root.length)));
}
