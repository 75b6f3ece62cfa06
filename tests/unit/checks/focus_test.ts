import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { javascript } from "../../../lib/catalog/languages/javascript.ts";
import { python } from "../../../lib/catalog/languages/python.ts";
import { focusOn } from "../../../lib/checks/focus/focus.ts";
import { ImportGraph } from "../../../lib/checks/focus/reach.ts";
import { rootFolder } from "../../../lib/system/folder.ts";

function reached(files, changed, { aliases = [], packages = [], before = "" } = {}) {
  const root = rootFolder(
    "/absent",
    new Map(Object.entries({ "node_modules/react": "", ...files })),
  );
  const { modules } = changed.endsWith(".py") ? python : javascript;
  const graph = new ImportGraph(root, [changed, ...Object.keys(files)], modules, {
    aliases,
    packages,
  });
  return [...graph.reachedBy(new Map([[changed, before]]))].filter((one) => one !== changed).sort();
}

const USES = [
  'import { a } from "./lib/a";',
  'import {\n  a,\n} from "./lib/a.js";',
  'export * from "./lib/a"',
  "import './lib/a?raw'",
  'const a = await import("./lib/a.ts");',
  'const { a } = require("../src/lib/a");',
  'vi.mock("./lib/a");',
  'import a from "@/lib/a";',
  'import a from "#first";',
  'import a from "@app/core";',
  'import a from "unknown-alias";',
  'import a from "../dist/built.js";',
  "test('a', () => import(`./lib/${name}`));",
  'import { execSync } from "node:child_process";',
  'import fs from "fs"; test("a", () => fs);',
];
const DOES_NOT_USE = [
  'import type { A } from "./lib/a";',
  ' * import { a } from "./lib/a";',
  'import React from "react"; import path from "node:path";',
  'import b from "./lib/b";',
  'Array.from("text")',
];
Deno.test("a test is reached by each way of loading a file, and by any doubt", () => {
  const names = {
    aliases: [["#first", "src/lib/a.ts"]],
    packages: [{ name: "@app/core", folder: "src" }],
  };
  for (const text of [...USES, ...DOES_NOT_USE]) {
    const files = { "src/a.test.ts": text, "src/lib/b.ts": "", "src/main.ts": 'import "./lib/a"' };
    assertEquals(
      reached(files, "src/lib/a.ts", names).includes("src/a.test.ts"),
      USES.includes(text),
      text,
    );
  }
});

Deno.test("a Python package's index passes a change on only to those who use its names", () => {
  const files = {
    "app/__init__.py": "from .a import *\nfrom .b import (\n  second,\n)\n",
    "app/a.py": "def first(): pass\n",
    "app/b.py": "import json\nif TYPE_CHECKING:\n    from .a import first\ndef second(): pass\n",
    "app/c.py": "from . import a\nthing = a.first\n",
    "tests/test_a.py": "import app as x\nx.first()\n",
    "tests/test_b.py": 'from app import second\n"""Not first."""\n',
    "tests/test_c.py": 'patch("app.c.thing")\n',
    "tests/deep/conftest.py": "from app.a import first\n",
    "tests/deep/test_d.py": "",
  };
  assertEquals(reached(files, "app/a.py").filter((path) => path.includes("/test_")), [
    "tests/deep/test_d.py",
    "tests/test_a.py",
    "tests/test_c.py",
  ]);
  assertEquals(reached(files, "app/json.py"), []);
});

const PACKAGE = {
  "app/__init__.py": "from .a import *\nfrom .b import *\n",
  "app/b.py":
    "import app\ndef outer():\n    return app.first()\ndef apart(first):\n    return first.second\n",
  "tests/test_first.py": "from app import first as one\ndef test(): one()\n",
  "tests/test_second.py": "import app\ndef test(): app.second()\n",
  "tests/test_outer.py": "def test():\n    from app.b import outer as it\n    it()\n",
  "tests/test_apart.py": "import app\ndef test(): app.apart(1)\n",
};
const MODULE =
  "from web import site\nSIZE = 1\ndef first():\n    return SIZE\n\n@cache(\n  1,\n)\n" +
  'def second():\n    return """\nx = 2\n"""\n';
const EVERY_TEST = ["apart", "first", "outer", "second"];
const PYTHON_EDITS = [
  ["return SIZE", "return 2", ["first", "outer"]],
  ["SIZE = 1", "SIZE = 2", ["first", "outer"]],
  ["def first():\n    return SIZE\n", "", ["first", "outer"]],
  ["  1,", "  2,", ["second"]],
  ["x = 2", "x = 3", ["second"]],
  ["SIZE = 1", "SIZE = 1  # first", []],
  // These take effect without being named.
  ["SIZE = 1", "SIZE = 1\ndef unnamed(): pass", EVERY_TEST],
  ["SIZE = 1", "SIZE = 1\nregister()", EVERY_TEST],
  ["SIZE = 1", "SIZE = 1\nsite.debug = True", EVERY_TEST],
  ["@cache(", "@site.route(", EVERY_TEST],
];
Deno.test("in Python, a change reaches what uses the definitions that it changed", () => {
  for (const [from, to, tests] of PYTHON_EDITS) {
    for (const ending of ["\n", "\r\n"]) {
      const [before, text] = [MODULE, MODULE.replace(from, to)]
        .map((one) => one.replaceAll("\n", ending));
      const files = reached({ ...PACKAGE, "app/a.py": text }, "app/a.py", { before });
      assertEquals(files.flatMap((path) => path.match(/(?<=test_)\w+/) ?? []), tests, to);
    }
  }
});

Deno.test("what is reached by name is what a walk over random calls finds", () => {
  const graphs = fc.array(fc.array(fc.nat(11), { maxLength: 2 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(graphs, (calls) => {
      const define = (n) => `def f${n}():\n    return [${calls[n].map((m) => `app.f${m}()`)}]\n`;
      const numbers = [...calls.keys()];
      const files = Object.fromEntries([
        ["app/__init__.py", [0, 1, 2].map((m) => `from .m${m} import *\n`).join("")],
        ...[0, 1, 2].map((m) => [
          `app/m${m}.py`,
          `import app\n${numbers.filter((n) => n % 3 === m).map(define).join("")}`,
        ]),
        ...numbers.map((n) => [`test_${n}.py`, `import app\ndef test(): app.f${n}()\n`]),
      ]);
      const expected = new Set([0]);
      for (const n of expected) calls.forEach((own, from) => own.includes(n) && expected.add(from));
      const before = files["app/m0.py"].replace("f0():", "f0(old):");
      assertEquals(
        reached(files, "app/m0.py", { before }).filter((path) => path.startsWith("test_")),
        [...expected].map((n) => `test_${n}.py`).sort(),
      );
    }),
    { seed: 1 },
  );
});

Deno.test("what is reached is what a walk over random imports finds", () => {
  for (let seed = 1; seed <= 50; seed++) {
    let state = seed;
    const below = (limit) => (state = state * 48271 % 2147483647) % limit;
    const pathOf = (n) => `d${n % 3}/f${n}${n % 2 ? "/index" : ""}.ts`;
    const imports = Array.from(
      { length: 20 },
      () => Array.from({ length: below(3) }, () => below(20)),
    );
    const spell = (n, from) =>
      [`${"../".repeat(1 + from % 2)}d${n % 3}/f${n}`, `~/${pathOf(n)}`][below(2)];
    const files = Object.fromEntries(imports.map((own, from) => [
      pathOf(from),
      own.map((n) => `import "${spell(n, from)}";`).join("\r\n"),
    ]));
    const expected = new Set([0]);
    for (const n of expected) imports.forEach((own, from) => own.includes(n) && expected.add(from));
    assertEquals(
      reached(files, pathOf(0)),
      [...expected].slice(1).map(pathOf).sort(),
      `seed ${seed}`,
    );
  }
});

Deno.test("any doubt leaves a check whole", async () => {
  const folder = Deno.makeTempDirSync();
  const files = {
    "vitest.config.ts":
      'import "./plugin"; export default { test: { setupFiles: ["./setup.ts"] } };',
    "setup.ts": 'import "./shared";',
    ...Object.fromEntries(
      ["plugin.ts", "shared.ts", "data.json", "a.ts", "b.test.ts", "tests/help.ts"].map((
        name,
      ) => [name, ""]),
    ),
    "a.test.ts": 'import "./a";',
  };
  Deno.mkdirSync(`${folder}/tests`);
  for (const [name, text] of Object.entries(files)) {
    Deno.writeTextFileSync(`${folder}/${name}`, text);
  }
  await new Deno.Command("git", { args: ["init", "-q", folder] }).output();
  async function focus(path, { status = "modified", run = "vitest run", beside = [] } = {}) {
    const changes = [path, ...beside].map((path) => ({ path, status }));
    const found = { root: rootFolder(folder), packages: [] };
    return (await focusOn({ run, folder: "" }, { changes, files: [] }, found))
      ?.run;
  }
  assertEquals(
    await focus("a.ts"),
    "vitest run '--coverage.enabled=false' --passWithNoTests a.test.ts",
  );
  for (const path of ["vitest.config.ts", "plugin.ts", "shared.ts", "data.json", "tests/help.ts"]) {
    assertEquals(await focus(path), undefined, path);
  }
  assertEquals(await focus("a.ts", { beside: ["README.md", "docs/a.rst"] }), await focus("a.ts"));
  assertEquals(await focus("a.ts", { beside: ["src/prompts/a.md"] }), undefined);
  assertEquals(await focus("README.md"), undefined);
  assertEquals(await focus("a.ts", { status: "deleted" }), undefined);
  for (const run of ["vitest run unit", "vitest --shard=1/2", "vitest --globals tests"]) {
    assertEquals(await focus("a.ts", { run }), undefined, run);
  }
  Deno.removeSync(folder, { recursive: true });
});
