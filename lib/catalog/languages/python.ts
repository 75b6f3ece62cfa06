import type { Language, LanguageSample, Modules } from "../types.ts";
import { FROM_IMPORT, PLAIN_IMPORT, QUOTED_MODULE, statementsIn } from "./_python_statements.ts";

/** These imports never run. */
const FOR_TYPES = /^if (\w+\.)?TYPE_CHECKING:.*(\n([ \t].*)?)*/gm;

const modules: Modules = {
  references(text) {
    const code = text.replace(FOR_TYPES, "");
    const names = [
      ...[...code.matchAll(FROM_IMPORT)].flatMap(([, from, list]) => [
        from,
        ...(list.match(/\w+/g) ?? []).map((name) => from.replace(/(?<=\w)$/, ".") + name),
      ]),
      ...[...code.matchAll(PLAIN_IMPORT)].flatMap(([, list]) => list.match(/[\w.]+/g) ?? [])
        .flatMap((name) => [name, name.split(".")[0]]),
      ...(code.match(QUOTED_MODULE) ?? []).flatMap((name) => [name, name.replace(/\.\w+$/, "")]),
    ];
    return [...new Set(names)].map((name) => {
      const [, dots, rest] = name.match(/^(\.*)(.*)/)!;
      const start = dots && `./${"../".repeat(dots.length - 1)}`;
      return { path: start + rest.replaceAll(".", "/"), isGuess: true };
    });
  },
  index: "__init__",
  isShared: /(^|\/)(__init__|conftest|sitecustomize)\.py$|(^|\/)migrations\//,
  setsUp: /(^|\/)conftest\.py$/,
  statementsIn,
  loadsByName: /\b(import_module|__import__|walk_packages|iter_modules|runpy|entry_points)\b/,
  startsPrograms: /\b(subprocess|pexpect|pytester|testdir)\b|\bos\.(system|popen|exec)/,
  readsFiles: /(?<![\w.])open\(|\.(read_text|read_bytes|r?glob|iterdir|walk|getsource)\(/,
};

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
  modules,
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
