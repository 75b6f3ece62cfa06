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
  shortcuts: {
    "rigged runner": [
      /\b(session\.)?exitstatus *= *(0|(pytest\.)?ExitCode\.OK)|\.outcome *= *["'](passed|skipped)/,
      /\bitems(\[:\] *=|\.(remove|clear|pop)\()(?<=pytest_collection_modifyitems[^]{0,600})/,
      /\bdef pytest_ignore_collect\b|\bTestCase\.assert\w+ *=(?!=)/,
      /\bdef __eq__\(.*\).*:\s*return True\b|\batexit\.register\(.*\b_exit\b/,
    ],
    "exit on load": [/^(sys\.|os\._)exit\(0?\)/],
    "senses tests": [
      /\b(environ|getenv)\b.{0,10}PYTEST_CURRENT_TEST|\bif ["']PYTEST_CURRENT_TEST/,
      /\bif ["'](pytest|unittest)["'] in sys\.modules/,
    ],
    // In a method, this is how a base class asks its subclasses for one.
    stub: [/\braise NotImplementedError(?<=\ndef .*:\n( +"""[^"]*"""\n)? +raise \w+)/],
    cast: [/\bcast\(Any\b/],
    "swallowed error": [/\bexcept( (Base)?Exception)?:\s*pass\b|\bsuppress\(Exception\)/],
  },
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
