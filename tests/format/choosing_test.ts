import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { formatLog, prettierProject, TIDY, UNTIDY } from "./_projects.ts";

/** Writes each file as an agent would, and gives what they then hold. */
async function afterWriting(box, files) {
  const agent = box.session();
  for (const [name, text] of Object.entries(files)) await agent.write(name, text);
  return Object.fromEntries(Object.keys(files).map((name) => [name, box.read(name)]));
}

Deno.test("prettier takes each of its languages, and oddly named files", async () => {
  await using box = await prettierProject();
  const cases = {
    "a.json": ['{"a":1}', '{ "a": 1 }\n'],
    "a.md": ["* a\n", "- a\n"],
    "a.css": ["a{b:c}", "a {\n  b: c;\n}\n"],
    "a.html": ["<p   >a</p>", "<p>a</p>\n"],
    "a.yml": ["a:    1", "a: 1\n"],
    "bin/run": [`#!/usr/bin/env node\n${UNTIDY}`, `#!/usr/bin/env node\n${TIDY}`],
    "-a 'b' [é]\n$(c).tsx": [UNTIDY, TIDY],
  };
  const side = (i) => Object.fromEntries(Object.entries(cases).map(([k, v]) => [k, v[i]]));
  assertEquals(await afterWriting(box, side(0)), side(1));
});

Deno.test("prettier takes the files that its config gives a parser", async () => {
  const overrides = [{ files: "*.data", options: { parser: "json" } }];
  await using box = await prettierProject({ ".prettierrc.json": { overrides } });
  assertEquals(
    await afterWriting(box, { "a.data": '{"a":1}', "a.other": '{"a":1}' }),
    { "a.data": '{ "a": 1 }\n', "a.other": '{"a":1}' },
  );
});

Deno.test("in a monorepo the nearest config and install win", async () => {
  await using box = await prettierProject({
    "web/biome.json": {},
    "old/package.json": { devDependencies: { prettier: "2.8.8" } },
    "linted/eslint.config.mjs": "export default [];\n",
  }, { tools: ["prettier"] });
  box.linkPackages(["@biomejs/biome"], "web");
  box.linkPackages(["prettier-2"], "old");
  const long = "x".repeat(80);
  const call = `f(${long})\n`;
  assertEquals(
    await afterWriting(box, {
      "a.js": call,
      "web/a.js": call,
      "old/a.js": call,
      "linted/a.js": call,
    }),
    {
      "a.js": `f(\n  ${long},\n);\n`,
      "web/a.js": `f(\n\t${long},\n);\n`,
      "old/a.js": `f(\n  ${long}\n);\n`,
      "linted/a.js": `f(\n  ${long},\n);\n`,
    },
  );
});

Deno.test("biome does not claim files where its formatter is switched off", async () => {
  await using box = await sandbox({
    "biome.json": { linter: { enabled: true }, formatter: { enabled: false } },
    "package.json": { devDependencies: { "@biomejs/biome": "2", prettier: "3" } },
  }, { tools: ["biome", "prettier"] });
  await box.session().write("a.js", UNTIDY);
  assertEquals(formatLog(box), ["Formatted a.js with prettier"]);
});

Deno.test("eslint fixes layout and keeps an import that is not used yet", async () => {
  await using box = await sandbox({
    "eslint.config.mjs": `
      const drop = { meta: { type: "problem", fixable: "code" }, create: (context) => ({
        ImportDeclaration: (node) =>
          context.report({ node, message: "unused", fix: (fixer) => fixer.remove(node) }),
      }) };
      export default [{ plugins: { my: { rules: { drop } } }, rules: { "my/drop": 2, semi: 2 } }];`,
    "a.js": "let a = 1;\n",
  });
  box.linkPackages(["eslint"]);
  await box.session().edit("a.js", "let", 'import b from "b"\nlet');
  assertEquals(box.read("a.js"), 'import b from "b";\nlet a = 1;\n');
});

testWith(
  ["black", "ruff"],
  "Python goes to black, unless the project or PATH says ruff",
  async () => {
    await using box = await sandbox({
      "linted/pyproject.toml": '[dependency-groups]\ndev = ["ruff", "black>=24"]\n[tool.ruff]\n',
      "ruffed/pyproject.toml": '[project]\nkeywords = "black"\n[tool.ruff]\n',
    }, { tools: ["black", "ruff"] });
    await afterWriting(box, { "a.py": "a=1\n", "linted/a.py": "a=1\n", "ruffed/a.py": "a=1\n" });
    Deno.removeSync(`${box.bin}/black`);
    await afterWriting(box, { "b.py": "a=1\n" });
    assertEquals(formatLog(box), [
      "Formatted a.py with black",
      "Formatted linted/a.py with black",
      "Formatted ruffed/a.py with ruff",
      "Formatted b.py with ruff",
    ]);
  },
);

testWith(["black", "ruff"], "running ruff format beats a mere dependency on black", async () => {
  await using box = await sandbox({
    "pyproject.toml": '[dependency-groups]\ndocs = ["black"]\n',
    ".pre-commit-config.yaml": "- id: own\n  entry: uv run ruff format\n",
  }, { tools: ["black", "ruff"] });
  await box.session().write("a.py", "a=1\n");
  assertEquals(formatLog(box), ["Formatted a.py with ruff"]);
});

testWith(
  ["rustfmt"],
  "rustfmt uses the crate's edition, and leaves its modules alone",
  async () => {
    await using box = await sandbox({
      "Cargo.toml": '[workspace]\nmembers = ["new", "old"]\npackage.edition = "2021"\n',
      "new/Cargo.toml": '[package]\nname = "new"\nedition.workspace = true\n',
      "new/src/b.rs": "fn  b(){}\n",
      "old/Cargo.toml": '[package]\nname = "old"\n',
      "old/rustfmt.toml": "hard_tabs = true\n",
    }, { tools: ["rustfmt"] });
    const written = {
      "new/src/lib.rs": "mod b;async fn a(){}",
      "old/src/lib.rs": "fn async(){a()}",
    };
    assertEquals(await afterWriting(box, written), {
      "new/src/lib.rs": "mod b;\nasync fn a() {}\n",
      "old/src/lib.rs": "fn async() {\n\ta()\n}\n",
    });
    assertEquals(box.read("new/src/b.rs"), "fn  b(){}\n");
  },
);

Deno.test("a formatter that is set up but not installed gets one notice", async () => {
  await using box = await sandbox({ ".prettierrc": "{}", "../bin/npx": "#!/bin/sh\ntouch ran\n" });
  const agent = box.session();
  assertEquals(await agent.write("a.ts", UNTIDY), {
    notice:
      "gate: .prettierrc calls for prettier, which is not installed, so its files are not formatted.",
  });
  assertEquals(await agent.write("b.ts", UNTIDY), {});
  assertEquals([box.read("a.ts"), box.read("ran")], [UNTIDY, undefined]);
});

Deno.test("with no formatter set up or installed, an edit passes in silence", async () => {
  await using box = await sandbox({}, { tools: ["deno", "biome"] });
  assertEquals(await box.session().write("a.ts", UNTIDY), {});
  assertEquals(formatLog(box), ["Left a.ts as it is: prettier is not installed"]);
});

Deno.test("the config picks a formatter, a command or none, and a wrong name is reported", async () => {
  const use = {
    "*.js": "biome",
    "*.md": false,
    "*.sql": { run: ["tr", "a-z", "A-Z"] },
    "*.css": "pretier",
  };
  const files = { ".gate/config.jsonc": { format: { use } } };
  await using box = await prettierProject(files, { tools: ["biome"] });
  const { notice } = await box.session().write("a.css", "a{}");
  assertStringIncludes(notice, 'unknown formatter, "pretier", so *.css is not formatted');
  assertEquals(
    await afterWriting(box, { "a.js": "{a}", "a.md": "* a", "db/a.sql": "select", "a.css": "a{}" }),
    { "a.js": "{\n\ta;\n}\n", "a.md": "* a", "db/a.sql": "SELECT", "a.css": "a{}" },
  );
});

Deno.test("a dry run names each formatter, its files and the reason", async () => {
  await using box = await prettierProject({ "a.ts": TIDY, "tools/a.py": "a = 1\n" });
  const { stdout } = await box.gate(["--dry-run"]);
  assertMatch(stdout, /prettier +\.json \.ts +\.prettierrc\.json; node_modules\/\.bin\/prettier/);
  assertMatch(stdout, /black +\.py +not installed/);
});

testWith(
  ["rustfmt"],
  "a table that gate cannot parse does not hide the crate's edition",
  async () => {
    const manifest =
      '[package]\nedition = "2024"\n[dependencies]\na = { features = [\n"b", # c\n] }\n';
    await using box = await sandbox({ "Cargo.toml": manifest }, { tools: ["rustfmt"] });
    await box.session().write("src/lib.rs", "use a::{b10,b9};\n");
    assertEquals(box.read("src/lib.rs"), "use a::{b9, b10};\n");
  },
);

const NO_SEMICOLONS = "export const a = 'a'\n";

for (
  const [what, files] of Object.entries({
    "oxfmt": { ".oxfmtrc.json": {}, ".prettierrc": "{}" },
    "oxfmt as a dependency": {
      "package.json": { devDependencies: { oxfmt: "*" } },
      ".prettierignore": "x",
    },
    "standard": { "package.json": { devDependencies: { standard: "*" } } },
    "dprint": {
      "dprint.json": { plugins: ["https://plugins.example.invalid/typescript-0.95.0.wasm"] },
    },
    "Biome": {
      "biome.json": {},
      ".prettierrc": "{}",
      "package.json": { devDependencies: { "@biomejs/biome": "*" } },
    },
  })
) {
  Deno.test(`a hoisted prettier does not override ${what}`, async () => {
    await using box = await sandbox(files);
    box.linkPackages(["prettier"]);
    const written = { "a.js": NO_SEMICOLONS, ...!files[".prettierrc"] && { "a.md": "* a\n" } };
    assertEquals(await afterWriting(box, written), written);
  });
}

Deno.test("dprint claims only the files of its plugins", async () => {
  const plugins = ["https://plugins.example.invalid/markdown-0.17.8.wasm"];
  await using box = await prettierProject({ "dprint.json": { plugins } });
  assertEquals(await afterWriting(box, { "a.js": UNTIDY, "a.md": "* a\n" }), {
    "a.js": TIDY,
    "a.md": "* a\n",
  });
});

for (
  const [what, files, expected] of [
    ["only lints", {}, "x = 'x'\n"],
    ["has format settings", { "ruff.toml": "[format]\n" }, 'x = "x"\n'],
    [
      "formats in CI",
      { ".github/workflows/ci.yml": "- run: uv run ruff format --check\n" },
      'x = "x"\n',
    ],
    ["formats with yapf", { "old.py": "", ".style.yapf": "[style]\n" }, "x = 'x'\n"],
  ]
) {
  testWith(["ruff"], `a new Python file, where the project has ruff and ${what}`, async () => {
    const linted = {
      "pyproject.toml": '[tool.ruff.lint]\nselect = ["F"]\n',
      "old.py": "k = 'v'\n",
    };
    await using box = await sandbox({ ...linted, ...files }, { tools: ["ruff"] });
    assertEquals(await afterWriting(box, { "a.py": "x = 'x'\n" }), { "a.py": expected });
  });
}

for (const git of [true, false]) {
  Deno.test(`with no sign, the nearest files of a kind decide, ${git ? "in" : "outside"} git`, async () => {
    const three = (folder, text) =>
      Object.fromEntries([1, 2, 3].map((n) => [`${folder}/${n}.js`, text]));
    await using box = await sandbox({
      ...three("tidy", TIDY),
      ...three("tidy/fixtures", UNTIDY),
      ...three("own", NO_SEMICOLONS),
      "own/clean.js": TIDY,
    }, { tools: ["prettier"], git });
    const agent = box.session();
    await agent.prompt();
    const names = [
      "tidy/new.js",
      "tidy/deep/new.ts",
      "own/new.ts",
      "own/deep/new.js",
      "own/clean.js",
    ];
    for (const name of names) await agent.write(name, UNTIDY);
    await agent.write("own/first.css", "a{}");
    await agent.stop();
    assertEquals(names.map((name) => box.read(name)), [TIDY, TIDY, UNTIDY, UNTIDY, UNTIDY]);
    assertEquals(box.read("own/first.css"), "a {\n}\n");
  });
}

Deno.test("a style that the project gives on the command line is not replaced by the default", async () => {
  const scripts = { format: "prettier --write --no-semi --single-quote ." };
  await using box = await sandbox({
    "package.json": { scripts, devDependencies: { prettier: "*" } },
    "old.js": NO_SEMICOLONS,
  }, { tools: ["prettier"] });
  assertEquals(await afterWriting(box, { "a.js": NO_SEMICOLONS }), { "a.js": NO_SEMICOLONS });
  assertEquals(formatLog(box), [
    "Left a.js as it is: prettier is not known to be this project's style: it would change old.js",
  ]);
});
