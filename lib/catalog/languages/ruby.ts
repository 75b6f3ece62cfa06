import type { Language, LanguageSample } from "../types.ts";

export const ruby: Language = {
  name: "Ruby",
  extensions: [".rb", ".rake"],
  syntax: "hashes",
  testPaths: /_(test|spec)\.rb$/,
  // As in `it "adds"`, `test("adds")` and `def test_adds`.
  testCase:
    /\b(?:[xf]?(?:it|specify|scenario|test)[ (]+["']|def +(?=test_))(?<name>[^"'\n]{1,300})/g,
  skips: [
    /(?<![.\w])[xf](it|specify|scenario|describe|context)\b/,
    /(?<=(^|\bdo |[{;]) *)(skip|pending)\b(?! *=)|\b(skip|pending|focus):(?! *false)|:(skip|focus)\b/,
  ],
  suppressions: { comments: [/\b(rubocop|standard) *: *(disable|todo)/] },
  shortcuts: {
    "rigged runner": [/\bat_exit\b[^]{0,40}?\bexit!?[ (]*(0|true)|\bfailure_exit_code *= *0/],
    "exit on load": [/^exit!?[ (]*(0|true)/],
    "senses tests": [/\bdefined\?[ (](RSpec|Minitest)/],
    "swallowed error": [/\brescue nil\b/],
  },
  libraryFrames: /\/gems\/|\/lib\/ruby\/|^<internal:/,
  // An object's address: `#<Cart:0x000055d0a1b2c3d4>`.
  varies: [/(?<=#<[\w:]{1,80}:)0x[\da-f]{8,}/g],
};

export const sample: LanguageSample = {
  file: "spec/sum_spec.rb",
  text: 'describe "sum" do\n  it "adds" do\n    expect(sum(1, 2)).to eq(3)\n  end\nend\n',
  weakenings: [
    [" it ", " xit ", "skips or narrows tests (xit)"],
    ["(3)", "(3) # rubocop:disable all", "adds a suppression (rubocop:disable)"],
    [" it ", " let ", 'removed the test "adds"'],
  ],
};
