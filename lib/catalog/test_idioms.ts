// How tests are written, in the words that most languages and their runners share.
// Unless one says otherwise, each is matched against a statement whose strings are blank.

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** As in `import a from "a"`, `from a import b`, `use a::b;` and `const a = require("a")`. */
export const IMPORT =
  /^(import|from|use|using|package|require(_relative)?)\s|^(const|let|var) [^=]+= require\([^)]+\);?$/;

/** Fails the test outright, so the condition above it is the expectation: `t.Errorf(…)`. */
export const FAILS = /\b[tbf]\.(Error|Fatal|Fail)\w*\(|\bfail\(|\bpanic!\(/;

/** As in `assert a == 1`, `expect(a).toBe(1)`, `self.assertEqual(a, 1)` and `t.is(a, 1)`. */
export const ASSERTION = anyOf(
  /(?<![\w.])(debug_)?(assert|refute|Assert\.|XCTAssert|EXPECT_|ASSERT_|REQUIRE\b|CHECK\b)/,
  /(?<![\w.])(expect(Error|Equal|TypeOf)?\s*[({.]|is_expected\b|(check|verify)\w*\()/,
  /[.>]assert|\.(should|must_\w+)\b|\brequire\.[A-Z]|\btesting\.expect|\b(raises|warns)\(/,
  /\bt\.(is|not|true|false|ok|same|like|(deep|strict)?[eE]qual|throws\w*)\(|\)\.expect\(\d/,
  /#\[should_panic/,
  FAILS,
);

/** An assertion that many results satisfy: `toBeTruthy()`, `approx(1)`, `a > 0`, `assert a`. */
export const LOOSE_ASSERTION = anyOf(
  /\.toBe(Truthy|Falsy|Defined|Greater|Less|CloseTo|InstanceOf|TypeOf|OneOf)/,
  /\.to(Contain|Match|MatchObject)\(|\.toThrow\w*\(\)|\.not\.to(Throw|Be(Null|Undefined|NaN))/,
  /\.to\.(be\.(an?|ok|above|below|within|closeTo|instanceOf|at)|exist|include|contain|match)\b/,
  /\bexpect\.(any|\w+Containing)|\btypeof\b|\bassert\.(ok|match|not\w+)\((?!.*===)/,
  /\bassert(In|IsNotNone|NotNull|IsInstance|AlmostEqual|Greater|Less|Regex|NotEqual|_ne)/,
  /\b(approx|isclose|isinstance|NotNil|NotEmpty|InDelta|Contains)\(|\b(Base)?Exception\)/,
  /\.to (match|include|be_(a|an|truthy|within)\b|be [<>])|\bis not\b| (or|\|\||[<>]=?|!==?) /,
  /(?<![\w.])assert(?!.*(==| is ))[ (!]|\bassertTrue\((?!.*==)/,
);

/** Puts a stand-in in the place of real code. */
export const MOCK = anyOf(
  /\b(vi|jest|mock|sinon|td)\.(mock|doMock|mocked|spyOn|fn|module|method|stub\w*|\w+AllMocks)\b/,
  /\.mock[A-Z]\w+\(|\bpatch(\.object)?\(|\bmonkeypatch\.setattr\(|\ballow\w*\(|\bwhen\(/,
);

/** Opens a test or a group of them, or describes one, and does nothing else. */
export const TEST_STRUCTURE = anyOf(
  /^(await )?(RSpec\.|Deno\.|t\.)?[xf]?(describe|context|suite|it|test|specify|step)\b/,
  /^t\.(Run|Parallel|Helper|Logf?)\(|^(@|#\[)/,
);

/** Code that a runner calls around tests: `beforeEach`, `setUp`, a fixture. */
export const HOOK = anyOf(
  /\b(before|after)(Each|All)?\b|\b(set_?[uU]p|tear_?[dD]own)\w*/,
  /\bautouse\b|\bTestMain\b/,
);

/** Matches one word of a called name, such as `rm` in `fs.rmSync(`, that suggests an effect. */
export const EFFECT_WORD = new RegExp(
  `^(${
    `rm rmdir rmtree rimraf unlink remove delete drop truncate destroy purge wipe flush clean
    cleanup teardown kill exec execa spawn system popen subprocess shell command sudo write mkdir
    chmod chdir rename move fetch axios requests urlopen post put send connect dial deploy publish
    migrate homedir home expanduser setenv`.split(/\s+/).join("|")
  })$`,
  "i",
);

/** Reaches outside the test without a telling call. Matched with strings. */
export const EFFECT_TEXT =
  /\b(env|environ|ENV|Getenv|getenv|HOME)\b|\b(DROP|TRUNCATE|DELETE FROM)\b|\brm +-|\$`/;

/** Matches the path of a file that holds what a test expects, and is no input to it. */
export const EXPECTED_OUTPUT = /snap(shot)?s?(?![a-z])|golden|expected|approved|verified|\.ambr$/i;

/** The test file that a snapshot belongs to, where its place says so. */
export function testOfSnapshot(path: string): string | undefined {
  const [, folder, name, ending] = path.match(/^(.*)__snapshots__\/(.+)\.(snap|ambr)$/) ?? [];
  const test = name ? folder + name : path.match(/^(.+)\.snapshot$/)?.[1];
  return ending === "ambr" ? `${test}.py` : test;
}
