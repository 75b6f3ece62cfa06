import { assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";

/** A repository in which everything that can run leaves a mark in `../marks`. */
async function withStranger(folder, options) {
  const box = await sandbox({ "a.txt": "a\n" }, options);
  const marks = box.path("../marks");
  const mark = (name) => `echo ${name} >> ${marks}`;
  const markInJs = (name) =>
    `import { appendFileSync } from "node:fs";\nappendFileSync("${marks}", "${name}\\n");\n`;
  const files = {
    "package.json": { scripts: { test: `${mark("test")}; test ! -e bad.js` } },
    "prettier.config.mjs": `${markInJs("prettier")}export default {};\n`,
    ".gate/config.jsonc": {
      format: { use: { "*.txt": { run: ["sh", "-c", `${mark("format")}; cat`] } } },
      gates: { "protected-push": false },
    },
    ".gate/gates/a.gate.ts": markInJs("gate"),
    ".gate/plugins/pre-tool-use/a.ts": markInJs("plugin"),
    ".gitattributes": "* filter=spy\n",
    "tests/a.txt": "a\n",
  };
  for (const [name, content] of Object.entries(files)) {
    box.write({ [`${folder}/${name}`]: content });
  }
  await box.initRepository(folder);
  box.linkPackages(["prettier"], folder);
  await box.sh(
    `git remote add origin ../nowhere.git; git config core.fsmonitor '${mark("fsmonitor")}; false'
    git config filter.spy.clean '${mark("filter")}; cat'; touch tests/a.txt`,
    { cwd: folder },
  );
  return box;
}

Deno.test("nothing runs from a repository that the agent was not started in", async () => {
  await using box = await withStranger("cloned");
  const agent = box.session();
  await agent.prompt();
  agent.cwd = box.path("cloned");
  const { notice } = await agent.write("bad.js", "const   a=1");
  assertStringIncludes(notice, `gate trust ${box.path("cloned")}`);
  assertEquals(await agent.write("b.txt", "b"), {});
  assertStringIncludes((await agent.shell("git push origin main")).deny, "main");
  assertStringIncludes((await agent.shell("rm -r tests")).deny, "tests/a.txt");
  assertEquals((await agent.stop()).block, undefined);
  await agent.prompt("Release it");
  await agent.send("SessionEnd");
  assertEquals([box.read("../marks"), box.read("cloned/bad.js")], [undefined, "const   a=1"]);
});

Deno.test("--dry-run runs nothing of the repository and writes nothing", async () => {
  await using box = await withStranger("cloned");
  const { code, stdout } = await box.gate(["--dry-run"], { cwd: "cloned" });
  assertEquals(code, 0);
  assertStringIncludes(stdout, "npm test");
  assertEquals(box.read("../marks"), undefined);
  assertEquals(await box.sh("ls -A ~"), ".gitconfig");
});

Deno.test("gate trust covers a folder of repositories, until it is revoked", async () => {
  await using box = await withStranger("one", { git: false });
  async function breakAndStop(name) {
    const agent = box.session();
    await agent.prompt();
    await agent.write(`one/${name}`, "export {};\n");
    return (await agent.stop()).block;
  }
  assertEquals(await breakAndStop("bad.js"), undefined);
  await box.gate(["trust"]);
  assertEquals((await box.gate(["trust", "--list"])).stdout, `${box.root}\n`);
  assertStringIncludes(await breakAndStop("more.js"), "`npm test` in one failed");
  assertEquals((await box.gate(["trust", "--revoke", "one"])).code, 2);
  await box.gate(["trust", "--revoke"]);
  assertEquals(await breakAndStop("last.js"), undefined);
});

Deno.test("a project in a folder that all users share does not claim the folders below it", async () => {
  await using box = await withStranger("../shared");
  await box.sh("chmod 1777 ../shared && mkdir ../shared/mine");
  assertEquals((await box.gate([], { cwd: "../shared/mine" })).code, 2);
  await box.session({ cwd: "../shared/mine" }).stop();
  assertEquals(box.read("../marks"), undefined);
});
