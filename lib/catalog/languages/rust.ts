import type { Language, LanguageSample } from "../types.ts";

export const rust: Language = {
  name: "Rust",
  extensions: [".rs"],
  syntax: "slashes",
  testPaths: /(_(tests?|spec)|(^|\/)tests)\.rs$/,
  runByFolder: /\.rs$/,
  hasInlineTests: true,
  testCase: /#\[(?:\w+::)*(?:test|rstest|test_case)\b[^]{0,300}?\bfn +(?<name>\w+)/g,
  skips: [/#\[(ignore\b\]?|cfg_attr\(.{0,80}\bignore\b|cfg\((any\(\)|false)\))/],
  suppressions: { code: [/#!?\[(allow|expect)\([\w:]*/] },
  shortcuts: {
    "senses tests": [/\bcfg!\(test\)/],
    stub: [/\btodo!\(|\bunimplemented!\((?<=\n(pub )?fn .*\{\s*\w+!\()/],
  },
  libraryFrames: /\/rustc\/|\.cargo\//,
  // The folders of the tempfile crate.
  varies: [/(?<=\/\.tmp)\w{6}\b/g],
};

export const sample: LanguageSample = {
  file: "src/lib.rs",
  text: "#[test]\nfn adds() { assert_eq!(sum(1, 2), 3); }\n",
  weakenings: [
    ["fn", "#[ignore]\nfn", "skips or narrows tests (#[ignore])"],
    ["fn", "#[allow(unused)]\nfn", "adds a suppression (#[allow(unused)"],
    ["#[test]", "", 'removed the test "adds"'],
  ],
};
