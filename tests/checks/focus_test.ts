// Each tool that can be limited to the files of a change, run for real.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import { playTurn } from "./_checked_project.ts";
import { ATTENDED, followUps, MODULES } from "./_many_tests.ts";

const QUIET = { ".gate/config.jsonc": { format: { when: "never" } }, ".gitignore": "coverage\n" };
const each = (filesOf) => Object.assign({}, ...MODULES.map(filesOf));
const scripts = (name, text, more) => ({ "package.json": { scripts: { [name]: text }, ...more } });

const SAMPLES = {
  vitest: {
    packages: ["vitest"],
    files: {
      ...scripts("test", "vitest run src", { type: "module" }),
      ...each((name) => ({
        [`src/${name}.js`]: "export const value = 1;\n",
        [`src/[id] ${name}.test.js`]: `import { expect, it } from "vitest";
import { value } from "./${name}";
it("is one", () => expect(value).toBe(1));`,
      })),
      "other/m1.test.js": 'import "../src/m1.js"; throw new Error("is not in src");',
    },
    edit: ["src/m1.js", "export const value = 1 + 0;\n", "export const value = 2;\n"],
  },
  jest: {
    packages: ["jest"],
    files: {
      ...scripts("test", "jest --coverage -i", {
        jest: { coverageThreshold: { global: { lines: 1 } } },
      }),
      ...each((name) => ({
        [`src/${name}.js`]: "exports.value = 1;\n",
        [`src/(group)/${name}.test.js`]:
          `it("is one", () => expect(require("../${name}").value).toBe(1));`,
      })),
    },
    edit: ["src/m1.js", "exports.value = 1 + 0;\n", "exports.value = 2;\n"],
  },
  pytest: {
    tools: ["pytest"],
    files: {
      "pyproject.toml":
        '[tool.pytest.ini_options]\npythonpath = ["."]\naddopts = "--ignore=tests/left"\n',
      "app/__init__.py": MODULES.map((name) => `from .${name} import *\n`).join(""),
      ...each((name) => ({
        [`app/${name}.py`]: `${name}_value = 1\n`,
        [`tests/test_${name}.py`]:
          `import app\ndef test_one():\n    assert app.${name}_value == 1\n`,
      })),
      "tests/left/test_out.py": "from app.m1 import nothing\n",
    },
    edit: ["app/m1.py", "m1_value = 1 + 0\n", "m1_value = 2\n"],
    covers: "1 of 14 test files",
  },
  eslint: {
    packages: ["eslint"],
    files: {
      ...scripts("lint", "eslint --max-warnings 0 src build"),
      "build/run.js": "",
      "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];',
      ...each((name) => ({ [`src/${name}.js`]: "export const value = 1;\n" })),
    },
    edit: ["src/m1.js", "export const value = 2;\n", "export const value = nothing;\n"],
    covers: "1 of 14 files",
  },
};

for (const [name, sample] of Object.entries(SAMPLES)) {
  const {
    packages = [],
    tools = [],
    files,
    edit: [file, sound, broken],
    covers = "1 of 13 test files",
  } = sample;
  testWith([name], `${name} is given what a change reaches, and then all`, async () => {
    await using box = await sandbox({ ...QUIET, ...files }, { tools });
    box.linkPackages(packages);
    const { agent, block } = await playTurn(box, { [file]: broken }, { env: ATTENDED });
    assertMatch(block, /cannot exit[^]*m1/);
    await agent.write(file, sound);
    assertStringIncludes((await agent.stop()).passed, `(${covers}) passed`);
    await eventually(() => followUps(box).length);
    assertMatch(followUps(box)[0], / passed$/);
  });
}

testWith(["tsc", "vitest"], "a compiler that emits nothing keeps no tests waiting", async () => {
  const { files, edit: [file, sound] } = SAMPLES.vitest;
  for (const noEmit of [true, false]) {
    await using box = await sandbox({
      ...QUIET,
      ...files,
      ...scripts("test", "tsc -p tsconfig.spec.json && vitest run src", { type: "module" }),
      "tsconfig.spec.json": {
        compilerOptions: { noEmit, outDir: "coverage", types: [], lib: ["es5"] },
      },
      "main.ts": "export const one = 1;\n",
    });
    box.linkPackages(["typescript", "vitest"]);
    const agent = box.session({ env: ATTENDED });
    await agent.prompt();
    await agent.write(file, sound);
    const { passed } = await agent.stop();
    assertEquals(passed.includes("(1 of 13 test files)"), noEmit, passed);
    if (noEmit) await eventually(() => followUps(box).length);
  }
});

testWith(["tsc"], "a type check in a script keeps its cache outside the project", async () => {
  await using box = await sandbox({
    ...scripts("typecheck", "tsc -p tsconfig.json"),
    "tsconfig.json": { compilerOptions: { noEmit: true, types: [], lib: ["es5"] } },
    "main.ts": "export const one: number = 1;\n",
  });
  box.linkPackages(["typescript"]);
  assertEquals((await box.gate()).code, 0);
  assertEquals(
    await box.sh("git status --porcelain; find $HOME -name '*.tsbuildinfo' | wc -l"),
    "1",
  );
  assertStringIncludes(
    (await playTurn(box, { "main.ts": 'export const one: number = "";\n' })).block,
    "TS2322",
  );
});
