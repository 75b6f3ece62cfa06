import type { Language, LanguageSample } from "../types.ts";

export const python: Language = {
  name: "Python",
  extensions: [".py", ".pyi"],
  syntax: "hashes",
  testPaths: /((^|\/)(test_[^/]*|conftest|tests)|_(test|spec))\.py$/,
  testCase: /\bdef +(?<name>test\w*)/g,
  skips: [
    /\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip)\b/,
    /\bcollect_ignore\w*|\b__test__ *= *False|(?<=^\s{1,40})(skip|xfail)(?=\()/,
    /@(unittest\.)?(skip|skipIf|skipUnless|expectedFailure)\b|\.skipTest\b|\bSkipTest\b/,
  ],
  suppressions: {
    comments: [
      /\b(noqa|NoQA|NOQA)\b|\b(type|pyright|ty): *ignore\b/,
      /\bmypy: *(ignore-errors|disable-error-code)|\bpylint: *disable/,
    ],
  },
  fairInNewTests: /skipif|importorskip|skipUnless/i,
  libraryFrames: /site-packages\/|\/lib\/python[\d.]+\/|^</,
  varies: [
    // Addresses: `<A at 0x7f00aa1b>`, also where pytest has shortened them, and a mock's id.
    /(?<= at )0x[\da-f]{6,}|(?<=\.\.\.)(?:t 0x|0?x)?[\da-f]{6,}(?=>)|(?<= id=')\d+(?='>)/g,
    /(?<=\/pytest-)\d+(?=\/)|(?<=\/tmp)\w{8}\b/g,
  ],
};

export const sample: LanguageSample = {
  file: "test_sum.py",
  text: "def test_adds():\n    assert add(1, 2) == 3\n",
  weakenings: [
    ["def", "@pytest.mark.xfail\ndef", "skips or narrows tests (mark.xfail)"],
    ["== 3", "== 3  # noqa", "adds a suppression (noqa)"],
    ["test_adds", "old_adds", 'removed the test "test_adds"'],
  ],
};
