import type { Language, LanguageSample } from "../types.ts";

export const shell: Language = {
  name: "shell",
  extensions: [".sh", ".bash", ".bats"],
  syntax: "hashes",
  testPaths: /\.bats$/,
  testCase: /^@test +["']?(?<name>[^"'\n]{1,300})/gm,
  skips: [/(?<=(^|[{;&|]) *)skip(?=\s|$)(?! *=)/],
  suppressions: { comments: [/\bshellcheck disable/] },
};

export const c: Language = {
  name: "C or C++",
  extensions: [".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"],
  syntax: "slashes",
  testPaths: /([-_](unit)?tests?|_spec|(^|\/)test[-_][^/]*)\.(c|cc|cpp|cxx)$/,
  // As in GoogleTest's `TEST(Sum, Adds)` and Catch2's `TEST_CASE("adds")`.
  testCase:
    /\b(?:(?:TYPED_)?TEST(?:_[FP]|_CASE)?|BOOST_AUTO_TEST_CASE)\("?(?<name>[^")\n]{1,300})/g,
  skips: [/\bGTEST_SKIP\b|\bDISABLED_\w|\bdoctest::skip\b|(?<![\w.])SKIP(?=\()/],
  suppressions: { comments: [/\bNOLINT\w*/], code: [/#pragma +\w+ +diagnostic +ignored/] },
  libraryFrames: /^\/usr\/include\/|\/_deps\//,
};

export const csharp: Language = {
  name: "C# or F#",
  extensions: [".cs", ".fs", ".vb"],
  syntax: "slashes",
  testPaths: /Tests?\.(cs|fs|vb)$/,
  runByFolder: /./,
  testCase: /\[(?:Fact|Theory|Test|TestCase|TestMethod)\b[^]{0,600}?\b(?:void|Task) +(?<name>\w+)/g,
  skips: [
    /(?<=[(,] *)Skip(?= *=(?!=))|(?<=[[,] *)(Ignore|Explicit)\b|\bAssert\.(Ignore|Inconclusive|Skip)\b/,
  ],
  suppressions: { code: [/#pragma +warning +disable|#nullable +disable|\bSuppressMessage\b/] },
  libraryFrames: /^\/_\//,
};

export const swift: Language = {
  name: "Swift",
  extensions: [".swift"],
  syntax: "slashes",
  testPaths: /Tests?\.swift$/,
  runByFolder: /./,
  testCase: /(?:@Test\b[^]{0,300}?\bfunc +|\bfunc +(?=test))(?<name>\w+)/g,
  skips: [
    /\bXCTSkip\w*|\bXCTExpectFailure\b|\bwithKnownIssue\b|(?<=@(Test|Suite).{1,200})\.disabled\b/,
  ],
  suppressions: { comments: [/\bswiftlint:disable/] },
  fairInNewTests: /XCTSkip(If|Unless)/,
};

export const php: Language = {
  name: "PHP",
  extensions: [".php"],
  syntax: "slashes",
  testPaths: /(Tests?|TestCase)\.php$/,
  // PHPUnit's methods, and Pest's `it("adds"`.
  testCase:
    /(?:#\[Test\][^]{0,300}?\bfunction +|\bfunction +(?=test)|^(?:it|test)\(["'])(?<name>[^"'(\n]{1,300})/gm,
  skips: [/\bmarkTest(Skipped|Incomplete)\b|(?<=\)\s{0,40})->(skip|todo|only)(?=\(\)|\( {3})/],
  suppressions: { comments: [/@(phpstan-ignore[\w-]*|psalm-suppress)|\bphpcs:(ignore|disable)/] },
  libraryFrames: /\/vendor\/|^\/usr\/share\/php\//,
};

export const elixir: Language = {
  name: "Elixir",
  extensions: [".ex", ".exs", ".heex"],
  syntax: "hashes",
  testPaths: /_(test|spec)\.exs?$/,
  testCase: /^[ \t]*(?:test|property)[ (]+"(?<name>[^"\n]{1,300})/gm,
  skips: [/@(module|describe)?tag[ (]+(:skip\b|skip:(?! *false))/],
  suppressions: { comments: [/\bcredo:disable/], code: [/@dialyzer\b/] },
};

export const dart: Language = {
  name: "Dart",
  extensions: [".dart"],
  syntax: "slashes",
  testPaths: /_test\.dart$/,
  testCase: /\btest(?:Widgets)?\(\s{0,80}["'](?<name>[^"'\n]{1,300})/g,
  skips: [/\b(skip|solo):(?! *false)|@Skip\b|\bmarkTestSkipped\b/],
  suppressions: { comments: [/\bignore(_for_file)?:/] },
};

export const zig: Language = {
  name: "Zig",
  extensions: [".zig"],
  syntax: "slashes",
  testPaths: /(_tests?|(^|\/)tests?)\.zig$/,
  hasInlineTests: true,
  testCase: /^[ \t]*test +"?(?<name>[^"{\n]{1,300})/gm,
  skips: [/\bSkipZigTest\b/],
  libraryFrames: /\/lib\/(zig\/)?(std|compiler)\//,
  varies: [/(?<=thread )\d+(?= panic)|(?<=--seed[ =]0x| -Z|cache\/o\/)[\da-f]+/g],
};

export const hcl: Language = {
  name: "Terraform",
  extensions: [".tf", ".tofu", ".tfvars"],
  syntax: "hashes",
  suppressions: { comments: [/\btflint-ignore\b|\b(tfsec|trivy):ignore|\bcheckov:skip/] },
};

export const OTHER_LANGUAGES = [shell, c, csharp, swift, php, elixir, dart, zig, hcl];

/** Comments that silence a tool which reads many languages. */
export const USUAL_SUPPRESSIONS = [/\bNOSONAR\b/];

/** A comment that stands where code belongs: `// ... rest of the code unchanged ...`. */
export const USUAL_STUBS = [
  /(?<=(\/\/|#|\/\*) *)\.{3} *\(?([rR]est of|[eE]xisting|[rR]emaining) .{0,40}/,
  /\b[rR]est of (the )?(code|file|implementation) (remains |stays |is )?(unchanged|the same)/,
  /\bTODO:? [iI]mplement( (this|me))?\W*$/,
];

/** Matches a skip that runs some tests alone, and so silences all the others. */
export const FOCUSES = /only|solo|focus|^f(it|describe|context|specify|scenario)/;

export function samples(): LanguageSample[] {
  // Each text has a test that is named with `adds`, and `%` where a skip or a comment can go.
  const rows = [
    ["test/sum.bats", '@test "adds" {\n%\n}\n', "skip", "# shellcheck disable=SC1"],
    ["sum_test.cc", "TEST(Sum, adds) {\n%\n}\n", "GTEST_SKIP();", "// NOLINT"],
    ["SumTests.cs", "%\n[Test]\npublic void adds() {}\n", "[Ignore]", "#pragma warning disable"],
    ["SumTests.swift", "func testadds() {\n%\n}\n", "throw XCTSkip()", "// swiftlint:disable all"],
    [
      "SumTest.php",
      "function testadds() {\n%\n}\n",
      "$this->markTestSkipped();",
      "// phpcs:ignore",
    ],
    [
      "test/sum_test.exs",
      '%\ntest "adds" do\nend\n',
      "@tag :skip",
      "# credo:disable-for-this-file",
    ],
    ["test/sum_test.dart", "test('adds', () {},\n%\n);\n", "skip: true", "// ignore: dead_code"],
    ["sum.zig", 'test "adds" {\n%\n}\n', "return error.SkipZigTest;"],
  ];
  return rows.map(([file, text, skip, suppression]) => ({
    file,
    text,
    weakenings: [
      ["%", skip, "skips or narrows tests"],
      ...suppression ? [["%", suppression, "adds a suppression"] as const] : [],
      [text, "%\n", "removed the test"],
    ],
  }));
}
