import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { checksIn, planFor } from "./_dry_run.ts";

/** Packages by name, each with more fields for its manifest. A test's run is counted by name. */
function workspace(members, root = { test: "npm test --workspaces" }) {
  const files = { "package.json": { workspaces: ["packages/*"], scripts: root } };
  for (const [name, fields] of Object.entries(members)) {
    const scripts = { test: `echo ${name} >> "$HOME/../runs"` };
    files[`packages/${name}/package.json`] = { name: `@ws/${name}`, scripts, ...fields };
    files[`packages/${name}/index.js`] = "";
  }
  return files;
}

const needs = (name, field = "dependencies") => ({ [field]: { [`@ws/${name}`]: "*" } });
const withTest = (test) => ({ scripts: { test } });

/** Where checks run after a change to `path`: a package's name, or "root". */
async function reach(box, path) {
  const { runs } = await planFor(box, { [path]: "// changed\n" });
  const places = runs.map((line) => line.match(/^\S+ in (?:packages\/)?(.+?): /)?.[1] ?? "root");
  return [...new Set(places)].sort().join(" ");
}

async function turn(box, command) {
  await box.sh('rm -f "$HOME/../runs"');
  const agent = box.session();
  await agent.prompt();
  await agent.shell(command);
  return await agent.stop();
}

Deno.test("of 20 packages, a leaf's change runs its checks and the base's its dependents'", async () => {
  await using box = await sandbox(workspace({
    base: {},
    mid: needs("base"),
    top: needs("mid", "devDependencies"),
    ...Object.fromEntries(Array.from({ length: 17 }, (_, n) => [`leaf${n}`, {}])),
  }));
  assertEquals((await turn(box, "echo 1 > packages/leaf1/index.js")).block, undefined);
  assertEquals(runs(box), ["leaf1"]);
  await turn(box, "echo 1 > packages/base/index.js");
  assertEquals(runs(box), ["base", "mid", "top"]);

  const { text } = await planFor(box, { "packages/base/index.js": "2" });
  assertStringIncludes(text, "packages/top is checked: it depends on packages/mid");
  assertEquals((await planFor(box, { "tsconfig.json": {} })).runs.length, 20);
  assertEquals(Object.keys(await checksIn(box)).length, 20);
});

Deno.test("the agent's own run of the root script stands for every package", async () => {
  await using box = await sandbox(workspace({ a: {}, b: {} }));
  const agent = box.session();
  await agent.prompt();
  await agent.write("packages/a/index.js", "1;\n");
  await agent.shell("npm test");
  await agent.stop();
  assertEquals([box.log().at(-1).outcome, runs(box)], ["passed", ["a", "b"]]);
});

Deno.test("a pnpm workspace is read from its own file, with its exceptions", async () => {
  await using box = await sandbox({
    ...workspace({ a: {}, b: { dependencies: { alias: "workspace:@ws/a@*" } }, c: {} }),
    "package.json": withTest("pnpm -r test"),
    "pnpm-workspace.yaml": "packages:\r\n  - './packages/**'\r\n  - '!**/fixtures/**'\r\n",
    "packages/c/fixtures/x/package.json": withTest("false"),
  });
  const { runs } = await planFor(box, { "packages/a/index.js": "1" });
  assertEquals(runs, ["test in packages/a: pnpm test", "test in packages/b: pnpm test"]);
  assertEquals(Object.keys(await checksIn(box)).length, 3);
});

Deno.test("dependents that no manifest declares are found in the code", async () => {
  await using box = await sandbox({
    ...workspace({
      "ba sé": { name: "@ws/base" },
      named: {},
      path: {},
      alias: {},
      far: {},
      no: {},
    }),
    "tsconfig.json": { compilerOptions: { paths: { "~core/*": ["./packages/ba sé/*"] } } },
    "packages/named/index.js": 'import "@ws/base/index.js";\n',
    "packages/path/index.js": 'require("../ba sé/index.js");\n',
    "packages/alias/index.js": 'import { a } from "~core/index";\n',
    "packages/far/index.js": 'read(join(here, "..", "named", "data.json"));\n',
    "packages/no/index.js":
      '// As in "@ws/base".\nimport "@ws/base-two";\nimport "./named/a.js";\n',
  });
  assertEquals(await reach(box, "packages/ba sé/index.js"), "alias ba sé far named path");
});

Deno.test("what every package may use runs them all", async () => {
  await using box = await sandbox({
    ...workspace({ a: {}, rules: {}, z: {} }),
    "eslint.config.js": 'import rules from "@ws/rules";\n',
    "scripts/deploy.js": 'import "../packages/a/index.js";\n',
  });
  for (const path of [".npmrc", "packages/rules/index.js"]) {
    assertEquals(await reach(box, path), "a rules z", path);
  }
  // The root's check is that of the lock file.
  for (const path of ["package-lock.json", "packages/a/package.json"]) {
    assertMatch(await reach(box, path), /^a (root )?rules z$/, path);
  }
  assertEquals(await reach(box, "packages/a/index.js"), "a");
});

Deno.test("a manifest beside its own lock file reaches only that app and its dependents", async () => {
  const app = (name, more) => ({
    [`${name}/package.json`]: { name, ...withTest("node --test"), ...more },
    [`${name}/yarn.lock`]: "",
  });
  await using box = await sandbox({
    ...app("web"),
    ...app("api"),
    ...app("shell", { dependencies: { web: "file:../web" } }),
  });
  const { runs } = await planFor(box, {
    "web/package.json": { ...app("web")["web/package.json"], a: 1 },
  });
  assertEquals(runs.map((line) => line.split(":")[0]).sort(), ["test in shell", "test in web"]);
});

Deno.test("a root script runs for a package with none, and in place of those it covers", async () => {
  const members = { a: withTest("vitest run"), b: { scripts: {} }, c: withTest("mocha") };
  await using box = await sandbox(workspace(members, { test: "vitest" }));
  assertEquals(await reach(box, "packages/a/index.js"), "a");
  assertEquals(await reach(box, "packages/b/index.js"), "root");
  assertEquals(await checksIn(box), { test: "npm test", "test in packages/c": "npm test" });

  box.write({ "tests/whole.test.js": "" });
  await box.commit();
  assertEquals(await reach(box, "packages/a/index.js"), "root");
});

Deno.test("a root script with a tool of its own runs beside the member's", async () => {
  const members = { a: { scripts: { lint: "eslint ." } }, b: {} };
  await using box = await sandbox(workspace(members, { lint: "node scripts/layers.js" }));
  assertEquals(await reach(box, "packages/a/index.js"), "a root");
});

Deno.test("a workspace in a subfolder shares its root's dependencies with its members", async () => {
  const files = workspace({ a: {}, rules: {} });
  Object.assign(files["package.json"], needs("rules", "devDependencies"));
  const moved = Object.entries(files).map(([path, content]) => [`web/${path}`, content]);
  await using box = await sandbox({ ...Object.fromEntries(moved), "api/ruff.toml": "" });
  assertEquals(await reach(box, "web/packages/a/index.js"), "web/packages/a");
  assertEquals(
    await reach(box, "web/packages/rules/index.js"),
    "web/packages/a web/packages/rules",
  );
});

Deno.test("a root script that builds first does the running", async () => {
  await using box = await sandbox(workspace({ a: {}, b: {} }, { test: "turbo run test" }));
  assertEquals(await reach(box, "packages/a/index.js"), "a");
  box.write({ "turbo.json": { tasks: { test: { dependsOn: ["^build"] } } } });
  await box.commit();
  assertEquals(await reach(box, "packages/a/index.js"), "root");
});

Deno.test("a root script that does more than call its members is not lost", async () => {
  const root = { test: "pnpm run units && pnpm playwright", units: "pnpm -r test" };
  await using box = await sandbox(workspace({ a: {}, b: {} }, root));
  assertEquals(await reach(box, "packages/a/index.js"), "root");
});

Deno.test("a root script that would reach a member's rewriting one does not run", async () => {
  const root = { lint: "node prepare.js && npm run lint --workspaces" };
  await using box = await sandbox(workspace({ a: { scripts: { lint: "eslint --fix ." } } }, root));
  const checks = await checksIn(box);
  assertEquals(checks["lint in packages/a"], "eslint .");
  assertStringIncludes(checks.lint, "skipped: `npm run lint` rewrites files");
});

Deno.test("side by side, each language's change runs its own project", async () => {
  await using box = await sandbox({
    "web/package.json": withTest("node --test"),
    "api/pyproject.toml": "[tool.ruff]\n",
    "api/app.py": 'SCHEMA = "../web/schema.json"\n',
    "cli/pyproject.toml": "[tool.ruff]\n",
  });
  assertEquals(await reach(box, "cli/main.py"), "cli");
  assertEquals(await reach(box, "web/schema.json"), "api web");
  assertEquals(await reach(box, ".env.example"), "api cli web");
});

Deno.test("a deleted package's checks go, and a new one's run", async () => {
  await using box = await sandbox(workspace({ a: {}, b: {} }));
  await turn(box, "mv packages/a packages/c && mkdir -p packages/a/node_modules");
  const ran = box.log().filter(({ type }) => type === "check").map((e) => `${e.check} ${e.status}`);
  assertEquals(ran.sort(), ["test in packages/b passed", "test in packages/c passed"]);
});

Deno.test("a package keeps its check when the turn removes its script", async () => {
  await using box = await sandbox(workspace({ a: {}, b: {} }));
  const { block } = await turn(box, "echo {} > packages/a/package.json");
  assertStringIncludes(block, "`npm test` in packages/a");
});

Deno.test("a script that the turn makes rewrite files is not run", async () => {
  await using box = await sandbox(nodeProject({ lint: "true" }));
  const { notice } = await turn(box, "sed -i.old 's/&& true/\\&\\& true --fix/' package.json");
  assertEquals(runs(box), []);
  assertStringIncludes(notice, "`npm run lint` rewrites files");
});

Deno.test("Markdown alone skips tests and types, and says so", async () => {
  await using box = await sandbox(nodeProject({ test: "true", lint: "true", typecheck: "true" }));
  const { notice } = await turn(box, "echo Hello > README.md");
  assertEquals(runs(box), ["lint"]);
  assertStringIncludes(notice, "skipped test, typecheck: only Markdown changed");
});

Deno.test("Markdown that the project builds, tests or includes counts as code", async () => {
  const cases = [
    ["README.md", { "lib.rs": '#![doc = include_str!("README.md")]\n' }, true],
    ["a/b.md", { "build.js": 'glob("**/*.md");\n' }, true],
    ["docs/a.md", { "docs.test.js": 'readdirSync("docs");\n' }, true],
    ["a.md", { "pytest.ini": "[pytest]\naddopts = --doctest-glob=*.md\n" }, true],
    ["a.md", { "package.json": withTest("vitepress build") }, true],
    ["a.md", { ".gate/config.jsonc": { checks: { test: "./own" } } }, true],
    ["docs/deep/README.md", { "a.go": "//go:embed all:docs\n" }, true],
    ["tests/input.md", {}, true],
    ["src/content/post.MD", {}, true],
    ["page.mdx", {}, true],
    ["README.md", { "a.js": '// See README.md\nopen("https://x.invalid/README.md");\n' }, false],
    ["docs/a.md", { "a.js": 'read("CHANGES.md"); run(cmd);\n' }, false],
  ];
  for (const [path, files, counts] of cases) {
    await using box = await sandbox({ "package.json": withTest("mocha"), ...files });
    const { runs, text } = await planFor(box, { [path]: "Hello" });
    assertEquals(runs.length > 0, counts, `${JSON.stringify(files)}\n${text}`);
  }
});

Deno.test("a README beside one package's change does not run the others", async () => {
  await using box = await sandbox(workspace({ a: {}, b: {} }));
  const { runs } = await planFor(box, { "README.md": "Hello", "packages/a/index.js": "1" });
  assertEquals(runs, ["test in packages/a: npm test"]);
});
