import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { FORMATTERS } from "../../../formatters/mod.ts";
import { damageDone } from "../../../lib/format/_altered_text.ts";

function damage(name, path, before, after, settings = "") {
  const formatter = FORMATTERS.find((each) => each.name === name);
  return damageDone(formatter, { path, extension: "", texts: () => [settings] }, before, after);
}

Deno.test("what formatters rightly respell is no damage", () => {
  for (
    const [name, ...rest] of [
      [
        "prettier",
        "a.js",
        "x = [.50, 5., 0XFF, 1E+05, /a/mg, 'it\\'s']",
        'x = [0.5, 5.0, 0xff, 1e5, /a/gm, "it\'s"];',
      ],
      [
        "prettier",
        "a.md",
        "Title\n===\n* a\n1) b\n1) c\n> 3. d",
        "# Title\n\n- a\n\n1. b\n2. c\n\n> 1. d",
      ],
      [
        "prettier",
        "a.ts",
        'import { a,\n b } from "c";\nuse(a)',
        'import { a } from "c";\nuse(a);',
        "prettier-plugin-organize-imports",
      ],
      [
        "prettier",
        "a.svelte",
        "<A b={b} bind:c={c} />",
        "<A {b} bind:c />",
        "prettier-plugin-svelte",
      ],
      ["ruff", "a.py", "x = u'a', BR'z', f'c' f'{d}'", 'x = "a", Rb"z", f"c{d}"'],
      [
        "gofmt",
        "a.go",
        "// +build a\n// ``b''\npackage c",
        "//go:build a\n// +build a\n// “b”\npackage c",
      ],
      [
        "rustfmt",
        "a.rs",
        "use a::{self};\n#[derive(A)]#[derive(B)] extern fn f() { 0 .. 5 }",
        'use a;\n#[derive(A, B)] extern "C" fn f() { 0..5 }',
      ],
      ["clang-format", "a.cc", "namespace a { int b; }", "namespace a {\nint b;\n} // namespace a"],
    ]
  ) assertEquals(damage(name, ...rest), undefined, rest[1]);
});

Deno.test("a lost import, digit, operator or mark is damage", () => {
  const text = 'import a from "a";\nif (!b) pay(100, "नमस्ते");\n';
  for (
    const [from, to, expected] of [
      ['import a from "a";', "", 'would lose "import"'],
      ["100", "10", 'would lose "100" and add "10"'],
      ["!b", "b", 'would lose "!"'],
      ["ते", "त", 'would lose "े"'],
      ["if", "-----\nif", 'would add "-"'],
    ]
  ) assertEquals(damage("prettier", "a.js", text, text.replace(from, to)), expected);
});

Deno.test("any layout of the same words passes, and none with a word more or less", () => {
  const word = fc.stringMatching(/^([a-z]{1,8}|[1-9]{1,4}|[α-ρ]{1,3}|[一-龥]{1,2})$/);
  const gap = fc.constantFrom(" ", "\n\t", ";\r\n", '("', "'), ");
  const pieces = fc.array(fc.tuple(word, gap, gap), { minLength: 3, maxLength: 1500, size: "max" });
  const property = fc.property(pieces, fc.nat(), (all, at) => {
    const text = (list, side) => list.map((piece) => piece[0] + piece[side]).join("");
    const judge = (before, after) => damage("prettier", "a.js", before, after);
    const fewer = all.toSpliced(at % all.length, 1);
    assertEquals(judge(text(all, 1), text(all.toReversed(), 2)), undefined);
    assert(judge(text(all, 1), text(fewer, 1)) && judge(text(fewer, 2), text(all, 1)));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
