const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kts?|scala|groovy|cs|fs|php|swift|dart|exs?|c|cc|cpp|cxx|mm?|lua|bats|sh)$/;
const TEST_NAME =
  /([._-](tests?|spec|cy|e2e-spec)|[a-z\d](Tests?|Spec|IT)|(^|\/)(tests|test_[^/]*|Test[A-Z]\w*))\.\w+$|\.bats$/;
const TEST_FOLDER = /(^|\/)(tests?|Tests|specs?|__tests__)\//;
const TEST_DATA = /(^|\/)_*(fixtures?|testdata|mocks)_*\//;
/** These runners find tests by the file's name alone, wherever it lies. */
const FOUND_BY_NAME = /\.(py|go|rb|exs)$/;

const SETTINGS = new RegExp(
  `(^|/)(${[
    String.raw`(package|composer|deno|project)\.jsonc?|(GNU)?makefile|[^/]+\.mk|\.?justfile|taskfile\.ya?ml|\.?mise\.toml`,
    String.raw`pyproject\.toml|setup\.cfg|(tox|pytest)\.ini|\.coveragerc|conftest\.py|noxfile\.py`,
    String.raw`(jest|vitest|vite|playwright|cypress|karma)(\.\w+)?\.conf(ig)?\.\w+|\.(nyc|c8|mocha)rc(\.\w+)?|bunfig\.toml`,
    String.raw`\.?codecov\.ya?ml|pom\.xml|build\.gradle(\.kts)?|phpunit\.xml(\.dist)?|\.rspec|\.simplecov|spec_helper\.rb`,
    String.raw`\.?tarpaulin\.toml|\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|(run[-_]?)?tests?\.sh|(scripts?|bin)/test`,
  ].join("|")})$`,
  "i",
);

/** Whether a path, from the project's root, is that of a file of tests. */
function isTestFile(path: string): boolean {
  return CODE.test(path) && (isNamedAsTest(path) || TEST_FOLDER.test(path)) && !TEST_DATA.test(path);
}

export function isNamedAsTest(path: string): boolean {
  return CODE.test(path) && TEST_NAME.test(path);
}

/** Rust keeps tests in the files of the code that they test. */
export function mayHoldTests(path: string): boolean {
  return isTestFile(path) || path.endsWith(".rs");
}

/** The part of a file's text that holds its tests. */
export function testCodeOf(path: string, text: string): string {
  if (isTestFile(path)) return text;
  const start = mayHoldTests(path) ? text.search(/#\[(cfg\(|\w+::)?test\b/) : -1;
  return start < 0 ? "" : text.slice(start);
}

/** Whether a runner that found the tests at one path would still find them at the other. */
export function isStillFound(from: string, to: string): boolean {
  if (!isNamedAsTest(from)) return mayHoldTests(to);
  return isNamedAsTest(to) || (!FOUND_BY_NAME.test(to) && isTestFile(to));
}

/** Whether a file may say which tests run, or how much they must cover. */
export function isTestSettings(path: string): boolean {
  return SETTINGS.test(path);
}
