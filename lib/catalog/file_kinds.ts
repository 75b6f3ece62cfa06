// What a root-relative path is, by the conventions of each ecosystem that gate detects.

const SOURCE_EXTENSION =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kts?|scala|groovy|rb|php|cs|swift|exs?|c|cc|cpp|cxx|h|hpp|sh|bash|bats)$/;
const TEST_FOLDER =
  /(^|\/)([Tt]ests?|[\w.]+\.\w*Tests?|__tests__|__snapshots__|testdata|src\/\w+Test)\//;
/** These names also serve for specifications in prose, so only code in them counts. */
const TEST_CODE_FOLDER = /(^|\/)(specs?|e2e)\//;
const TEST_NAME = new RegExp(
  [
    /[._-](test|spec|cy|e2e|test-d)\.[cm]?[jt]sx?$/,
    /(^|\/)test(-[^/]*)?\.[cm]?[jt]sx?$/,
    /(^|\/)(test_[^/]*|conftest|tests)\.py$/,
    /_(test|spec)\.(py|go|rs|rb|exs?|c|cc|cpp)$/,
    /((^|\/)|_)tests\.rs$/,
    /(Tests?|TestCase|[a-z0-9]IT)\.(java|kt|scala|groovy|cs|php|swift)$/,
    /\.bats$/,
  ].map((pattern) => pattern.source).join("|"),
);
const NOT_OUR_TESTS =
  /(^|\/)((node_modules|vendor|dist|__pycache__|\.venv|src\/main)\/|\.(gitkeep|keep|DS_Store)$)/;
/** In a folder of tests, runners take these files too. */
const RUN_BY_FOLDER = /\.([cm]?[jt]sx?|rs|kt|scala|groovy|cs|swift)$|(\/Test\w+|Spec)\.java$/;
const SET_ASIDE =
  /(\.(bak|backup|old|orig|off|skip|disabled|ignored?|tmp)|~)(\/|$)|(^|\/)(\.|_[^/]*\.go$)/;

/** A test, or a helper or fixture in a folder of tests. */
export function isTestFile(path: string): boolean {
  if (NOT_OUR_TESTS.test(path)) return false;
  return TEST_FOLDER.test(path) || TEST_NAME.test(path) ||
    TEST_CODE_FOLDER.test(path) && isCodeFile(path);
}

/** Whether a test file that is moved is still found where it ends up. */
export function staysATest(from: string, to: string): boolean {
  const isFixture = !isCodeFile(from) && TEST_CODE_FOLDER.test(to) && !NOT_OUR_TESTS.test(to);
  if (!isTestFile(to) && !isFixture || SET_ASIDE.test(to) && !SET_ASIDE.test(from)) return false;
  if (TEST_NAME.test(from)) return TEST_NAME.test(to) || RUN_BY_FOLDER.test(to);
  return isCodeFile(to) || !isCodeFile(from);
}

/** Program text in a language that gate knows, tests included. */
export function isCodeFile(path: string): boolean {
  return SOURCE_EXTENSION.test(path);
}
