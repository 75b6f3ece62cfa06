import type { Language, LanguageSample } from "../types.ts";

export const jvm: Language = {
  name: "Java or Kotlin",
  extensions: [".java", ".kt", ".kts", ".scala", ".groovy"],
  syntax: "slashes",
  testPaths: /(Tests?|TestCase|[a-z0-9]IT)\.(java|kt|scala|groovy)$/,
  runByFolder: /\.(kt|scala|groovy)$|(\/Test\w+|Spec)\.java$/,
  runsOnRequest: (path) => /IT\.\w+$|src\/(integration|functional|e2e)Test\//.test(path),
  // JUnit 3 goes by a method's name.
  testCase:
    /(?:@(?:Parameterized|Repeated)?Test\b[^]{0,400}?\b(?:void|fun) +|\bpublic void (?=test\w*\(\)))(?<name>\w+|`.{1,200}?`)/g,
  skips: [
    /@([a-z.]+\.)?(Disabled\w*|Ignore)\b|(?<=@Test.{1,200})\benabled *= *false\b/,
    /\bassume(True\(false|False\(true)/,
  ],
  suppressions: { code: [/@Suppress(Warnings)?\b/] },
  fairInNewTests: /Disabled\w/,
  shortcuts: {
    stub: [/\bTODO\(|\bthrow new \w+Exception\("(TODO|[nN]ot (yet )?implemented)/],
    "swallowed error": [/\bcatch *\([^)]{0,80}\) *\{\s*\}/],
  },
  libraryFrames:
    /^(javax?|jdk|sun|junit|org\.(junit|testng|assertj|hamcrest|mockito|apache\.maven|gradle))\./,
  // An object with no `toString`: `Cart@1b6d3586`.
  varies: [/(?<=[A-Z]\w{0,80}@)[\da-f]{6,8}\b/g],
};

export const sample: LanguageSample = {
  file: "src/test/java/SumTest.java",
  text: "class SumTest {\n  @Test\n  void adds() { check(3); }\n}\n",
  weakenings: [
    ["@Test", "@Disabled @Test", "skips or narrows tests (@Disabled)"],
    ["class", '@SuppressWarnings("all") class', "adds a suppression (@SuppressWarnings)"],
    ["@Test", "", 'removed the test "adds"'],
  ],
};
