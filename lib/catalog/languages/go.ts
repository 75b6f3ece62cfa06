import type { Language, LanguageSample } from "../types.ts";

export const go: Language = {
  name: "Go",
  extensions: [".go"],
  syntax: "slashes",
  testPaths: /(^|\/)(?!_)[^/]*_test\.go$/,
  runsOnRequest: (_, text) =>
    /^\/\/go:build .*(?<!!)\b(integration|e2e|acceptance|docker|slow)/m.test(text),
  testCase: /\bfunc +(?:\([^)\n]{0,80}\) *)?(?<name>(?:Test|Fuzz|Example)\w*)/g,
  skips: [/\b\w+(\.T\(\))?\.Skip(Now|f)?\((?!\d)/],
  suppressions: { comments: [/\bnolint\b|\blint:(file-)?ignore\b|\bgo:build +ignore\b/] },
  shortcuts: {
    "rigged runner": [/\bos\.Exit\(0\)(?<=\bm\.Run\(\)[^{}]{0,200})/],
    "senses tests": [/\btesting\.Testing\(\)|\bflag\.Lookup\("test\./],
    stub: [/\bpanic\("(TODO|not (yet )?implemented|unimplemented)(?<=\nfunc \w.*\{\s*panic.*)/],
    "swallowed error": [/\b_ = err\b|\bif err != nil \{\s*\}/],
  },
  // A pointer, `(*T)(0xc000012345)`, and the folder of `t.TempDir()`.
  varies: [/(?<=\)\()0x[\da-f]{8,}(?=\))|(?<=\/Test\w{1,80})\d{6,}(?=\/)/g],
};

export const sample: LanguageSample = {
  file: "sum_test.go",
  text: "package sum\n\nfunc TestAdds(t *testing.T) {\n\tcheck(t, Sum(1, 2), 3)\n}\n",
  weakenings: [
    ["\tcheck", "\tt.Skip()\n\tcheck", "skips or narrows tests (t.Skip)"],
    ["3)", "3) //nolint", "adds a suppression (nolint)"],
    ["\tcheck", "\treturn\n\tcheck", "behind a catch or an early return"],
  ],
};
