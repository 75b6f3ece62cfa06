import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { readTestFile, statementsOf } from "../../../lib/weakening/test_cases.ts";

const TEXTS = {
  "a.test.js": `describe("a", () => {
  it.each([
    [1, 2],
  ])("adds %d", (a) => {
    expect(a).toBe(\`
}\`);
  });
  afterEach(() => wipe());
  it("nests", (t) => {
    t.test("within", () => {});
  });
});`,
  "test_a.py": `class TestA:
    @pytest.mark.parametrize(
        "a", [1],
    )
    def test_a(self, a):
        assert a == """
x"""

    def helper(self): pass`,
  "src/lib.rs":
    "fn one() {}\n#[cfg(test)]\nmod tests {\n    #[ignore]\n    #[test]\n    fn a() {\n    }\n}\nfn two() {}",
  "ATest.java":
    "class ATest {\n  public void testA()\n  {\n    a();\n  }\n  public void setUp() {}\n}",
  "a_spec.rb": 'describe A do\n  it "a" do\n    if b\n    end\n  end\n  after { wipe }\nend',
};

Deno.test("a case reaches from its decorators to its own end, and no further", () => {
  const extents = Object.entries(TEXTS).flatMap(([path, text]) =>
    readTestFile(path, text).cases.map(({ name, line, lastLine }) => `${name} ${line}-${lastLine}`)
  );
  assertEquals(extents, ["adds %d 2-7", "nests 9-11", "test_a 2-7", "a 4-7", "testA 2-5", "a 2-5"]);
  assertEquals(readTestFile("src/lib.rs", TEXTS["src/lib.rs"]).region, { line: 3, lastLine: 8 });
});

Deno.test("in any jumble of lines, no line belongs to two statements", () => {
  const lines = Object.values(TEXTS).flatMap((text) => text.split("\n"));
  const paths = fc.constantFrom(...Object.keys(TEXTS));
  const property = fc.property(
    paths,
    fc.array(fc.constantFrom(...lines), { size: "medium" }),
    (path, picked) => {
      const statements = statementsOf(readTestFile(path, picked.join("\n"))).sort((a, b) =>
        a.line - b.line
      );
      assert(statements.every(({ line }, at) => line > (statements[at - 1]?.lastLine ?? 0)));
    },
  );
  fc.assert(property, { seed: 17, numRuns: 500 });
});
