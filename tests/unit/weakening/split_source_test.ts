import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { splitSource } from "../../../lib/catalog/split_source.ts";

Deno.test("code, strings and comments are told apart", () => {
  const words = (text) => text.match(/[A-Z]+/g)?.join(" ");
  const sources = {
    "a.ts": "A('S // S', /\"S/, `S ${B} S`); // C\n/* C\nC */ D",
    "a.tsx": "A(<p>S's {B}</p>); // C\n/* C\nC */ D",
    "a.py": "A('S # S', '''S\n# S''', B) # C\n# C C\nD",
    "a.go": 'A("S // S", `S\n/* S`, \'"\', B) // C\n/* C\nC */ D',
    "a.rs": 'A::<\'a>(r#"S " // S"#, B) // C\n/* C\nC */ D',
  };
  for (const [path, text] of Object.entries(sources)) {
    const { code, comments } = splitSource(path, text);
    assertEquals([path, words(code), words(comments)], [path, "A B D", "C C C"]);
  }
});

Deno.test("every view keeps the lines and columns of any text", async () => {
  const piece = fc.constantFrom(..."\"'`\\/*#\n<>{}$ a😀", "/*", "*/", '"""', "r#", "${");
  const path = fc.constantFrom("a.ts", "a.tsx", "a.py", "a.rs");
  const shape = (text) => text.split("\n").map((line) => line.length);
  await fc.assert(
    fc.property(path, fc.string({ unit: piece, maxLength: 40, size: "max" }), (name, text) => {
      for (const view of Object.values(splitSource(name, text))) {
        assertEquals(shape(view), shape(text));
      }
    }),
    { seed: 2027, numRuns: 2000 },
  );
});
