import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { createRequire } from "node:module";
import * as fs from "node:fs";
import { learnAhead } from "../../lib/format/worker/learn_ahead.ts";
import { formatText } from "../../lib/format/worker/format_text.ts";
import { sandbox } from "../support/sandbox.ts";
import { NODE_MODULES } from "../support/tools.ts";
import { applyEdit, randomEdit } from "./_random_edits.ts";

const prettier = createRequire(import.meta.url)(`${NODE_MODULES}/prettier`);

const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("\n");
const statements = (count) =>
  repeat(count, (i) =>
    [
      `const value${i} = compute(${i}, { key: "text" }); // trailing`,
      `\n// leading\nif (value) { first(); second(); third(); fourth(); }`,
      `[value, ${i}].forEach((item) => use(item));`,
      "const lines = `one\n  two ${value}\n`;",
      `// prettier-ignore\nconst   kept${i} = [1,0,\n  0,1];`,
    ][i % 5]);
const members = repeat(12, (i) =>
  [
    `field${i} = ${i};`,
    `\n/** Documented. */\nasync method${i}() { ${statements(5)}\n}`,
    `[key${i}]() {}`,
  ][i % 3]);
/** One comment makes it large, and leaves it quick to format whole and dense with boundaries. */
const SOURCE = `import a from "a"; import b from "b";
${statements(7)}
/* ${"padding ".repeat(2500)} */
first(); second(); third();
export class Huge extends Base { ${members} }
describe("suite", () => { ${statements(10)}\n});
(function () { "use strict"; ${statements(6)}\n})();
export default a;`;

/** Formats as the worker does, and records how much text each call gave to prettier. */
function worker(options, baselines = new Map()) {
  const sizes = [];
  const format = (text, given) => (sizes.push(text.length), prettier.format(text, given));
  return async (text) => {
    sizes.length = 0;
    const result = await formatText({ ...prettier, format }, options, text, baselines);
    const wasPartial = sizes.every((size) => size < text.length * 0.9);
    await result.learn?.();
    return { text: result.text, wasPartial };
  };
}

for (
  const options of [
    { filepath: "a.ts" },
    { filepath: "a.js", semi: false, quoteProps: "consistent" },
    { filepath: "a.tsx", endOfLine: "crlf", useTabs: true, printWidth: 50, semi: false },
  ]
) {
  Deno.test(`edits to a large file come out as from prettier: ${JSON.stringify(options)}`, async () => {
    const clean = await prettier.format(SOURCE, options);
    const format = worker(options);
    let partial = 0;
    const property = fc.asyncProperty(fc.array(randomEdit, { maxLength: 3 }), async (edits) => {
      let { text } = await format(clean);
      for (const edit of edits) {
        const edited = applyEdit(text, edit);
        const expected = await prettier.format(edited, options).catch(() => undefined);
        const actual = await format(edited).catch(() => undefined);
        assertEquals(actual?.text, expected);
        if (actual?.wasPartial) partial++;
        text = expected ?? text;
      }
    });
    await fc.assert(property, { seed: 9, numRuns: 60 });
    assert(partial >= 10, `only ${partial} edits took the quick path`);
  });
}

for (
  const options of [{ filepath: "a.ts" }, {
    filepath: "a.js",
    semi: false,
    quoteProps: "consistent",
  }]
) {
  Deno.test(`two distant edits at once come out as from prettier: ${options.filepath}`, async () => {
    const filler = (line) =>
      repeat(40, (i) => line.replace("N", i).replace("X", `"${i}`.padEnd(600, `${i} `) + '"'));
    const shapes = [
      [statements(6), filler("// X\nfiller(N);"), statements(6)],
      [`class A { ${members}`, filler("// X\nfillerN() {}"), `${members} }`],
    ];
    let apart = 0;
    const property = fc.asyncProperty(
      fc.constantFrom(...shapes),
      randomEdit,
      randomEdit,
      async (shape, upper, lower) => {
        const format = worker(options);
        const { text } = await format(shape.join("\n"));
        const [from, to] = [text.indexOf('// "0'), text.indexOf("\n", text.indexOf('// "39')) + 1];
        const edited = applyEdit(text.slice(0, from).trimEnd(), upper) +
          text.slice(text.slice(0, from).trimEnd().length, to) +
          applyEdit(text.slice(to), lower);
        const actual = await format(edited).catch(() => undefined);
        assertEquals(actual?.text, await prettier.format(edited, options).catch(() => undefined));
        if (actual?.wasPartial) apart++;
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 100 });
    assert(apart >= 10, `only ${apart} pairs took the quick path`);
  });
}

Deno.test("an edit deep in one huge class, namespace or function formats only an excerpt", async () => {
  const methods = repeat(500, (i) => `method${i}() { return compute(${i}, "some text"); }`);
  const calls = repeat(800, (i) => `compute(${i}, "some text");`);
  const options = { filepath: "a.ts" };
  for (
    const source of [`class A {${methods}}`, `namespace A {${calls}}`, `run(() => {${calls}})`]
  ) {
    const format = worker(options);
    const { text } = await format(`\uFEFF${source}`);
    const edited = text.replace("compute(200, ", "compute( 0,");
    const expected = await prettier.format(edited, options);
    assertEquals(await format(edited), { text: expected, wasPartial: true });
  }
});

Deno.test("a quoted key that changes its distant siblings is not formatted as an excerpt", async () => {
  const options = { filepath: "a.js", quoteProps: "consistent" };
  const format = worker(options);
  const { text } = await format(`class A {${repeat(1500, (i) => `field${i} = ${i};`)}}`);
  const edited = text.replace("field700", '"field-700"');
  const expected = await prettier.format(edited, options);
  assertEquals(await format(edited), { text: expected, wasPartial: false });
});

Deno.test("a clash with a distant statement is refused only where prettier refuses it", async () => {
  const clashes = [
    ["export { a as default };", "export default 1"],
    ['export { default } from "a";', "export default 1"],
    ["export const b = 1;", "export const b=2"],
    ['import c from "c";', "let c"],
    ["with (a) b;", "export {}"],
    ["constructor() {}", "constructor( ) {}", "class A {"],
    ["#d = 1;", "#d=2", "class A {"],
    ["use() { this.#e; }", "e=1", "class A {", "#e = 1;"],
  ];
  for (const filepath of ["a.js", "a.ts"]) {
    for (const [first, second, open = "", here = "here = 1;"] of clashes) {
      const filler = repeat(5, (i) => `filler${i} = "${"x".repeat(1500)}";`);
      const body = [filler, first, filler, here, filler].join("\n");
      const format = worker({ filepath });
      const { text } = await format(open ? `${open}${body}}` : `export {};\n${body}`)
        .catch(() => format(body));
      const edited = text.replace(here, second);
      const expected = await prettier.format(edited, { filepath }).catch(() => undefined);
      assertEquals((await format(edited).catch(() => undefined))?.text, expected, second);
    }
  }
});

Deno.test("the first edit to a file that was learnt ahead formats only an excerpt", async () => {
  const text = `${repeat(1500, (i) => `compute(${i}, "${"x".repeat(50)}");`)}\n`;
  await using box = await sandbox({ "a.js": text }, { git: false });
  const baselines = new Map();
  const parentPort = { postMessage: (entry) => baselines.set(...entry) };
  const likely = [box.path("gone.js"), box.path("a.js")];
  await learnAhead({ fs, worker_threads: { parentPort } }, prettier, { likely });
  const format = worker({ filepath: box.path("a.js") }, baselines);
  assertEquals(await format(text.replace("(700,", "( 700,")), { text, wasPartial: true });
});
