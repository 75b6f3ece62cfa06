import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "@std/path";
import { ROOT, testWith } from "../support/tools.ts";
import { assertAllowed, GATE_FILE, gatedProject, pawProject } from "./_support.ts";

const checking = (body) => `export const gate = { async check() { ${body} } };`;

const FAULTY = {
  throws: [checking('throw new Error("boom")'), /boom/],
  exits: [checking("process.exit(0)"), /exited with code 0/],
  "exits-on-load": ["Deno.exit(3);", /exited with code 3/],
  "does-not-compile": ["export const gate = {{", /does not compile/],
  "lacks-an-import": ['import { x } from "./absent"; x();', /cannot find "\.\/absent"/],
  "exports-nothing": ["export const other = 1;", /expected it to export `gate`/],
  "returns-nothing": [checking(""), /expected a result/],
  "fails-silently": [checking("return { passed: false, findings: [] }"), /gave no findings/],
  "never-settles": [checking("await new Promise(() => {})"), /never resolved|did not finish/],
  "needs-itself": ['export const gate = { id: "x", dependsOn: ["x"], check() {} };', /cycle/],
};

async function useSource(box) {
  const [config, main] = ["deno.json", "main.ts"].map((name) => join(ROOT, name));
  box.gateCommand = [Deno.execPath(), "run", "-A", "--config", config, main];
  const info = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  box.env.DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
}

for (const from of ["the binary", "source"]) {
  Deno.test(`gates that break are reported once and lose no other's result, run from ${from}`, async () => {
    await using box = await gatedProject({
      ...Object.fromEntries(
        Object.entries(FAULTY).map(([n, [code]]) => [`.gate/gates/${n}.gate.ts`, code]),
      ),
      ".gate/gates/chatty.gate.ts": checking(`console.log("{}\\n" + "x".repeat(300000));
      process.stdout.write("no newline"); Promise.reject(1); process.chdir("/");
      setInterval(() => {}, 50); return { findings: [] };`),
      ".gate/gates/no-program.gate.rb": "",
      ".gate/gates/no-runner.gate.lua": "",
      ".gate/config.jsonc": {
        runners: { ".gate.rb": "no-such-program" },
        gates: { "project-gates": { timeout: 4 } },
      },
    });
    if (from === "source") await useSource(box);
    const agent = box.session();
    const { notice, block } = await agent.write("c.ts", "BAD\n");
    assertMatch(block, /1 violation:\nc\.ts:1 /);
    const lineOn = (name) => notice.split("\n").find((line) => line.includes(`/${name}.gate.`));
    for (const [name, [, reason]] of Object.entries(FAULTY)) assertMatch(lineOn(name), reason);
    assertMatch(lineOn("no-program"), /no-such-program/);
    assertMatch(lineOn("no-runner"), /no entry "\.gate\.lua"/);
    assertEquals(lineOn("chatty"), undefined);
    assertEquals(await agent.write("c.ts", "fine\n"), {});
    await assertAllowed(agent);
  });
}

Deno.test("a gate that loops is ended, and soon not waited for again", async () => {
  await using box = await gatedProject({
    ".gate/gates/loops.gate.ts": `import fs from "fs";
      ${checking('fs.appendFileSync("../tries", "x"); while (true);')}`,
    ".gate/config.jsonc": { gates: { "project-gates": { timeout: 3 } } },
  });
  const agent = box.session();
  const { notice, block } = await agent.write("c.ts", "BAD\n");
  assertStringIncludes(notice, "did not finish in 3 s");
  assert(block);
  assertStringIncludes((await agent.write("c.ts", "1")).notice, "skips it until it is changed");
  for (const text of ["2", "3"]) assertEquals(await agent.write("c.ts", text), {});
  assertEquals(box.read("../tries"), "xx");
});

const IMPORTING = {
  [GATE_FILE]: `#!/usr/bin/env tsx
    import { createRequire } from "node:module";
    import * as path from "path";
    import { Missing } from "../types";
    import modern, { named, os } from "modern";
    import { deep } from "modern/deep";
    import classic from "classic";
    import data from "./data.json" with { type: "json" };
    import { Colour, here } from "./helper";
    import { aliased } from "@/lib/aliased";
    import { ping } from "../../tools/ping.js";
    const require = createRequire(import.meta.url);
    const lazy: Missing = await import("./helper.ts");
    export const gate = {
      id: "imports",
      check: () => ({ findings: [{ file: "a.ts", message: [
        modern, named + os.EOL.length, deep(), classic(), require("classic")(), data.n, Colour.Blue, lazy.Colour[1],
        path.basename(here), aliased, ping(2), Buffer.from("hi").toString("hex"),
        "import.meta.url", "require('x')",
      ].join(" ") }] }),
    };`,
  ".gate/gates/data.json": { n: 7 },
  ".gate/gates/helper.ts": `import { fileURLToPath } from "node:url";
    const __filename = fileURLToPath(import.meta.url);
    export const here: string = __filename;
    export enum Colour { Red, Blue }`,
  "tsconfig.json": { extends: "./tsconfig.base.json" },
  "tsconfig.base.json": '{ /* aliases */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, }',
  "src/lib/aliased.ts": 'export const aliased = "alias";',
  "tools/ping.ts":
    'import { pong } from "./pong"; export const ping = (n) => n ? pong(n - 1) : "end";',
  "tools/pong.ts": 'import { ping } from "./ping"; export const pong = (n) => ping(n);',
  "node_modules/modern/package.json": {
    type: "module",
    exports: { ".": { import: "./main.js" }, "./*": { import: "./lib/*.js" } },
    imports: { "#inner": "./lib/inner.js" },
  },
  "node_modules/modern/main.js":
    'export * from "#inner"; export { default as os } from "os"; export default "esm";',
  "node_modules/modern/lib/inner.js": 'export const named = await Promise.resolve("named");',
  "node_modules/modern/lib/deep.js": 'const deep=Object.setPrototypeOf(()=>"deep",{});export{deep}',
  "node_modules/classic/package.json": { main: "entry" },
  "node_modules/classic/entry.js": 'module.exports = () => require("./word");',
  "node_modules/classic/word.js": 'module.exports = "cjs";',
};

for (const from of ["the binary", "source"]) {
  Deno.test(`a gate imports neighbours, built-ins and packages, run from ${from}`, async () => {
    await using box = await gatedProject(IMPORTING);
    if (from === "source") await useSource(box);
    const { findings, errors } = JSON.parse((await box.gate(["gates", "run", "--json"])).stdout);
    assertEquals(errors, []);
    assertEquals(
      findings[0].message,
      "esm named1 deep cjs cjs 7 1 Blue helper.ts alias end 6869 import.meta.url require('x')",
    );
  });
}

testWith(["tsc"], "a gate can use the project's TypeScript compiler", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: `import ts from "typescript";
      export const gate = { async check({ readFile, git }) {
        const { statements } = ts.createSourceFile("a.ts", await readFile("a.ts"), 99);
        return { findings: [{ message: statements.length + " on " + git("branch --show-current") }] };
      } };`,
  });
  box.linkPackages(["typescript"]);
  assertStringIncludes(
    (await box.gate(["gates", "run", "a.ts"])).stdout,
    "a.ts [no-bad] 2 on main",
  );
});

Deno.test("appliesTo takes suffixes and globs, and dependsOn sets the order", async () => {
  const noting = (id, fields) =>
    `import fs from "node:fs"; export const gate = { id: "${id}", ...${JSON.stringify(fields)},
      async check({ targetFiles }) {
        fs.appendFileSync("../order", "${id} " + await targetFiles(this.appliesTo) + "\\n");
        return { findings: [] };
      } };`;
  await using box = await gatedProject({
    ".gate/gates/a.gate.ts": noting("a", {
      appliesTo: ["src/**", "!*.md"],
      dependsOn: ["b", "gone"],
    }),
    ".gate/gates/b.gate.ts": noting("b", { appliesTo: [".env.local", "*.{md,txt}"] }),
    ".gate/gates/c.gate.ts": noting("c", { appliesTo: [".go", "lib/"] }),
    "lib/z": "",
    "src/x.md": "",
    'src/-é "y".css': "",
    ".env.local": "",
  });
  await box.gate(["gates", "run", "src", "lib", ".env.local"]);
  assertEquals(box.read("../order"), 'b src/x.md,.env.local\na src/-é "y".css\nc lib/z\n');
});

testWith(["python3"], "a PAW project works unchanged", async () => {
  await using box = await pawProject();
  const agent = box.session();
  assertEquals(await agent.prompt("Explain the release"), {
    context: "[release-note] A release needs an entry in CHANGELOG.md",
  });
  const { block } = await agent.write("src/x.ts", "debugger;\n");
  assertStringIncludes(block, "src/x.ts:1 [no-debugger:debugger-statement]");
  assertStringIncludes(block, "src/x.ts [has-test:missing-test]");
  assert((await agent.write("src/y.py", "")).deny);
  assertEquals(await agent.write("src/generated/z.ts", "debugger;\n"), {});

  await agent.write("src/x.ts", "export {};\n");
  const { context } = await agent.write("src/y.py", "try: pass\nexcept: pass\n");
  assertStringIncludes(context, "src/y.py:2 [bare-except:bare-except]");
  assertStringIncludes((await agent.stop()).block, "Add src/x.test.ts");
  assertEquals(await agent.write("src/x.test.ts", "export {};\n"), {});
  assertEquals((await box.gate(["violations", "--json"])).stdout, "[]\n");
  assertEquals(await agent.stop(), {
    notice: "gate: this turn changed what is checked:\n" +
      "- src/y.py:2: swallows an error (except: pass)",
  });
});
