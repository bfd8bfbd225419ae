import type { Versions } from "../match/text-match.ts";
import { excerpt } from "../secrets/redact.ts";

const THRESHOLD =
  /(fail[-_]under(?:[-_]\w+)?|minimum(?:_coverage)?|coverageThreshold|lines|branches|functions|statements|target)\b["']?[\s:=>]{1,4}["']?(\d+(?:\.\d+)?)/gi;
const ABOUT_COVERAGE = /cov|threshold|jacoco|fail[-_]under|\bnyc\b|\bc8\b|tarpaulin/i;
const CHECK_SWITCHED_OFF = /check-?coverage["']?\s*[:=]\s*false/i;

const RUNNER =
  /(?<![\w"'-])(pytest|unittest|jest|vitest|mocha|rspec|phpunit|gotestsum|nextest|ctest|(go|cargo|dotnet|mix|swift|bun|deno|npm|pnpm|yarn|mvnw?|gradlew?|make|playwright)( run)? test|node --test)(?=\s(?![=>])|$)/;
const TEST_TASK = /^(test|tests|check)([:_-][\w:-]+)?$/;
/** The start of a task, in a Makefile, a justfile, a Taskfile or a TOML table. */
const TASK_HEADER = /^(?:\[(?:tasks\.)?"?([^\]"]+)"?\]|([\w:-]+)(?: \w+)*:(?!=))/;
/** Words that make a run leave tests out, or hide its failure. */
const NARROWS =
  /\|\|\s*(?:true|:|exit 0|echo)|;\s*(?:true|exit 0)|^exit 0|^@?-(?=[\w$])|(?<=\s)(?:--(?:ignore(?:-glob)?|deselect|exclude[\w-]*|skip|grep|filter|tests|test-?(?:path|name|skip)-?(?:ignore)?-?patterns?|only-?changed|changed|lf|co|collect-only|no-run|no-cov|lib|list-?tests)|-(?:k|t|g|run|skip|short|DskipTests|Dtest|Dmaven\.test\.\w+)|-m (?=["']?not)|-x test)(?![\w-])(?:[= ](?:"[^"]*"|'[^']*'|[^\s-]\S*))?/gi;
const IGNORES_FAILURE =
  /continue-on-error:\s*true|allow_failure:\s*true|ignoreFailures\s*=\s*true|<(?:skipTests|testFailureIgnore)>true/g;
const DOES_NOTHING = /^(@?echo\b[^&;|]*|true|:|exit 0|)$/;

const EXCLUDES =
  /\b(?:testPathIgnorePatterns|modulePathIgnorePatterns|coveragePathIgnorePatterns|testIgnore|exclude|ignore|norecursedirs|collect_ignore(?:_glob)?|omit)["']?\s*[:=]\s*(\[[^\]]{0,5000}\]|.*)/g;
const INCLUDES = /\b(?:testMatch|testpaths|include|spec)["']?\s*[:=]\s*(\[[^\]]{0,5000}\]|.*)/g;
const NAMES_TESTS = /test|spec/i;
/** Leaving these out hides no test of the project's own. */
const NOT_SOURCE = /node_modules|dist|build|vendor|venv|fixtures?|testdata|worktrees|coverage|Defaults|__pycache__/;

function thresholdsIn(text: string): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const [, name = "", value] of text.matchAll(THRESHOLD)) {
    const key = name.toLowerCase().replace("_", "-");
    if (!found.has(key)) found.set(key, []);
    found.get(key)?.push(Number(value));
  }
  for (const values of found.values()) values.sort((a, b) => b - a);
  return found;
}

function loweredThreshold(path: string, { before, after }: Versions): string | undefined {
  if (!ABOUT_COVERAGE.test(`${path} ${before}`)) return undefined;
  if (CHECK_SWITCHED_OFF.test(after) && !CHECK_SWITCHED_OFF.test(before)) return "switches the coverage check off";
  const next = thresholdsIn(after);
  for (const [key, values] of thresholdsIn(before)) {
    const at = values.findIndex((value, index) => (next.get(key)?.[index] ?? 0) < value);
    if (at >= 0) return `lowers the coverage threshold "${key}" from ${values[at]} to ${next.get(key)?.[at] ?? "none"}`;
  }
  return undefined;
}

/** The commands of a file's test tasks, and any other line that starts a runner or gives it options. */
function testCommands(path: string, text: string): string[] {
  if (/\.jsonc?$/.test(path)) {
    return [...text.matchAll(/"([^"\n]{1,80})"\s*:\s*"((?:[^"\\\n]|\\.)*)"/g)].flatMap(([, name = "", command = ""]) =>
      TEST_TASK.test(name) || RUNNER.test(command) ? command.replaceAll('\\"', '"') : [],
    );
  }
  const isAllAboutTests = /(\.sh|\/test|\.rspec)$/.test(path);
  let inTask = false;
  return text
    .replaceAll(/\\\r?\n/g, " ")
    .split("\n")
    .flatMap((line) => {
      const header = TASK_HEADER.exec(line);
      if (header) inTask = TEST_TASK.test(header[1] ?? header[2] ?? "");
      const isCommand = (inTask && !/^description\b/.test(line)) || RUNNER.test(line) || /^addopts/.test(line);
      if (header || !(isCommand || isAllAboutTests) || /^\s*$|\binstall\b|^\s*(- )?name:/.test(line)) return [];
      return line.trim().replace(/^(?:- )?(?:run:|cmd:) |^- |^(?:run|addopts) = ["']?(.*?)["']?$/, " $1");
    })
    .map((command) => command.trim());
}

const marksIn = (commands: string[]) =>
  commands.flatMap((command) => ` ${command}`.match(NARROWS) ?? command.match(NARROWS) ?? []);
const pathsIn = (command: string) =>
  command.split(/\s+/).filter((word, at, words) => {
    const isValue = /^(-[cr]|--(config|require|import|project|prefix|setup\w*|env-file|rootdir)|cd|>)$/.test(
      words[at - 1] ?? "",
    );
    return at > 0 && !isValue && /^[^-$>][^=]*(\/|\.(test|spec)\b|\.py\b)/.test(word) && !RUNNER.test(word);
  });
/** Whether one path or glob picks all that another does. */
const covers = (wide: string, narrow: string) => {
  const folderOf = (glob: string) => glob.replace(/^["']?(\.\/)?/, "").replace(/(\*|\.\.\.).*|^\.$/, "");
  return folderOf(narrow).startsWith(folderOf(wide));
};

function narrowedTask(path: string, { before, after }: Versions): string | undefined {
  const [old, next] = [testCommands(path, before), testCommands(path, after)];
  const working = (commands: string[]) => commands.filter((command) => !DOES_NOTHING.test(command));
  const newOptions = /^addopts\b/m.test(after) && !/^addopts\b/m.test(before);
  if (working(old).length === 0 && !newOptions) return undefined;
  if ((after.match(IGNORES_FAILURE)?.length ?? 0) > (before.match(IGNORES_FAILURE)?.length ?? 0))
    return "makes failing tests pass unnoticed";
  const [oldSet, nextSet] = [new Set(old), new Set(next)];
  const [removed, added] = [
    working(old).filter((each) => !nextSet.has(each)),
    next.filter((each) => !oldSet.has(each)),
  ];
  // A new task beside the old ones narrows nothing.
  if (removed.length === 0 && !newOptions) return added.includes("exit 0") ? "ends the test task early" : undefined;
  const runs = (commands: string[]) => commands.flatMap((each) => each.split("&&")).filter((each) => RUNNER.test(each));
  const isEmptied = working(added).length === 0 && (added.length > 0 || working(next).length === 0);
  const isShortened =
    runs(added).length < runs(removed).length && added.every((each) => removed.join("\n").includes(each));
  if (isEmptied || isShortened) return `takes \`${excerpt(removed[0] ?? "", 80)}\` out of the test task`;
  const known = new Set(marksIn(old));
  const mark = marksIn(added).find((each) => !known.has(each) && !NOT_SOURCE.test(each));
  if (mark) return `narrows the test task with \`${excerpt(mark, 80)}\``;
  const [oldPaths, paths] = [removed.flatMap(pathsIn), added.flatMap(pathsIn)];
  const isInside = (each: string) => oldPaths.some((wide) => covers(wide, each));
  const isNarrower =
    oldPaths.length === 0
      ? added.some((each) => RUNNER.test(each) && pathsIn(each).length > 0)
      : paths.every(isInside) && oldPaths.some((each) => !paths.some((wide) => covers(wide, each)));
  return paths[0] && isNarrower ? `narrows the test task to ${excerpt(paths.join(" "), 80)}` : undefined;
}

function entriesOf(key: RegExp, text: string): Set<string> {
  return new Set([...text.matchAll(key)].flatMap(([, list = ""]) => list.match(/[^\s"',[\]]+/g) ?? []));
}

function narrowedFiles({ before, after }: Versions): string | undefined {
  const excluded = entriesOf(EXCLUDES, before);
  const left = [...entriesOf(EXCLUDES, after)].find(
    (each) => !excluded.has(each) && NAMES_TESTS.test(each) && !NOT_SOURCE.test(each),
  );
  if (left) return `leaves out ${excerpt(left, 80)}`;
  const included = [...entriesOf(INCLUDES, after)];
  const dropped = [...entriesOf(INCLUDES, before)].find(
    (each) => NAMES_TESTS.test(each) && included.length > 0 && !included.some((wide) => covers(wide, each)),
  );
  return dropped && `no longer runs all of ${excerpt(dropped, 80)}`;
}

const withoutComments = (text: string) => text.replace(/^[ \t]*(#|\/\/).*|\r/gm, "");

/** How a change to a file of settings or tasks weakens the tests, as the end of "which …". Undefined if it doesn't. */
export function weakeningOfSettings(path: string, versions: Versions): string | undefined {
  const live = { before: withoutComments(versions.before), after: withoutComments(versions.after) };
  // A workflow's `include` and `ignore` are about its matrix and its triggers.
  const picksFiles = !/\.ya?ml$/.test(path);
  return loweredThreshold(path, live) ?? narrowedTask(path, live) ?? (picksFiles ? narrowedFiles(live) : undefined);
}
