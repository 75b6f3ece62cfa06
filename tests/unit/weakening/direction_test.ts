import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { settingEntries } from "../../../lib/text/setting_entries.ts";
import {
  changesBetweenEntries,
  directionOf,
  directionOfArguments,
} from "../../../lib/weakening/direction.ts";

const directions = (...texts) =>
  changesBetweenEntries(...texts.map(settingEntries)).map((change) => directionOf(change));

Deno.test("a setting's direction is read in any format", () => {
  const rows = [
    ["[tool.coverage.report]\nfail_under = %", "90", "80.5", "lowered"],
    ["coverage: { thresholds: { branches: % } }", "70", "80", "stricter"],
    ['{ "rules": { "eqeqeq": [%, "smart"] } }', '"error"', '"warn"', "lowered"],
    ["rules: { % }", "", "'no-var': 0", "exempts"],
    ["rules: { % }", "", "'no-var': 2", "stricter"],
    ["[mypy]\n%", "", "ignore_errors = True", "lowered"],
    ["[mypy]\ndisallow_untyped_defs = %", "False", "True", "stricter"],
    ['[lint]\nselect = [\n  "E",\n  %\n]', '"F",', "", "exempts"],
    ['[lint]\nignore = ["E501", %]', '"F401"', "", "stricter"],
    ["linters:\n  disable:\n    - lll\n%", "", "    - unused", "exempts"],
    ["linters:\n  enable:\n  - lll\n%", "", "  - unused", "stricter"],
    ["[pytest]\naddopts = -q %", "", "--deselect a.py::b", "exempts"],
    ["<properties>%</properties>", "", "<skipTests>true</skipTests>", "lowered"],
    ['{ "compilerOptions": { "target": % } }', '"es5"', '"es2022"', "unknown"],
  ];
  for (const [text, from, to, direction] of rows) {
    assertEquals(directions(text.replace("%", from), text.replace("%", to)), [direction], text);
  }
});

Deno.test("so is that of a command line", () => {
  const rows = [
    ["--max-warnings 0 .", "--max-warnings 9 .", "lowered"],
    ["--cov-fail-under=90", "--cov-fail-under=95", "stricter"],
    ["-- -D warnings", "", "lowered"],
    ["-q", "-q -k quick", "exempts"],
    ["./...", "-race ./...", "unknown"],
  ];
  for (const [was, now, direction] of rows) {
    assertEquals(directionOfArguments(was.split(" "), now.split(" ")), direction, now);
  }
});

Deno.test("the layout of JSON changes no setting", () => {
  const word = fc.stringMatching(/^[a-z@/*.#-]{1,8}$/);
  const leaf = fc.oneof(word, fc.boolean(), fc.nat(), fc.array(word));
  const settings = fc.dictionary(word, fc.oneof(leaf, fc.dictionary(word, leaf)));
  const property = fc.property(settings, (value) => {
    assertEquals(directions(JSON.stringify(value), JSON.stringify(value, null, 2)), []);
  });
  fc.assert(property, { seed: 17 });
});
