import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

async function turnWith(config, files) {
  const scripts = { test: "test ! -e ../broken", lint: "true" };
  const box = await sandbox({ ...nodeProject(scripts), ".gate/config.jsonc": config, ...files });
  box.agent = box.session();
  await box.agent.prompt();
  return box;
}

const without = (checks, gates) => ({ gates: { verify: checks, "remind-tests": false, ...gates } });

Deno.test("the completion rules are off by default", async () => {
  await using box = await turnWith(without(false));
  await box.agent.write("a.js", "console.log(1); // TODO\n");
  assertEquals(await box.agent.stop(), {});
});

Deno.test("require-tests wants a success that comes after the last change", async () => {
  const config = { ...without(false, { "require-tests": true }), stop: { maxBlocks: 7 } };
  await using box = await turnWith(config, { "../bin/vitest": "#!/bin/sh\n" });
  const { agent } = box;
  const assertBlocked = async () =>
    assertStringIncludes((await agent.stop()).block, "Run the tests (`npm test`) successfully");
  await agent.shell("npm test");
  await agent.edit("add.js", "a + b", "b + a");
  await assertBlocked();
  await agent.shell("echo npm test; vitest --version");
  await assertBlocked();
  await agent.shell("touch ../broken; npm test");
  await agent.shell("npm test | tail -1");
  await agent.shell("npm test || true");
  await assertBlocked();
  await agent.shell("cd .. && vitest run");
  await assertBlocked();
  await agent.shell("vitest run && echo >> add.js");
  await assertBlocked();
  await agent.shell("cd . && CI=1 timeout 60 vitest run add.test.js");
  await agent.write("notes.md", "Prose is no source.\n");
  assertEquals(await agent.stop(), {});
});

Deno.test("require-lint blocks and releases, also under codetyper's name for it", async () => {
  await using box = await turnWith({
    ...without(false),
    hooks: { builtin: { "require-lint-on-stop": true, "require-tests-on-stop": false } },
  });
  await box.agent.edit("add.js", "a + b", "b + a");
  assertStringIncludes((await box.agent.stop()).block, "Run the linter (`npm run lint`)");
  await box.agent.shell("npm run --silent lint");
  assertEquals(await box.agent.stop(), {});
});

Deno.test("gate's own run of the checks satisfies both", async () => {
  await using box = await turnWith(without(true, { "require-tests": true, "require-lint": true }));
  await box.agent.edit("add.js", "a + b", "b + a");
  assertEquals((await box.agent.stop()).block, undefined);
});

Deno.test("require-commit asks for the turn's changes, and not for the person's", async () => {
  await using box = await turnWith(without(false, { "require-commit": true }));
  box.write({ "mine.txt": "draft\n" });
  await box.agent.prompt();
  await box.agent.edit("add.js", "a + b", "b + a");
  await box.agent.shell("git add add.js");
  const { block } = await box.agent.stop();
  assertEquals(block.split("\n\n")[0], "Commit your change to add.js before you finish.");
  await box.agent.shell("git commit -qm Swap");
  assertEquals(await box.agent.stop(), {});
});

Deno.test("no-console-log sees only the calls that the turn added", async () => {
  const old = 'console.log("ready");\n';
  await using box = await turnWith(without(false, { "no-console-log": true }), { "old.js": old });
  const harmless =
    "// console.log(1)\nshow('console.log(2)', /console.log/);\nconsole.log('ready')\n";
  await box.agent.shell("rm old.js");
  await box.agent.write("moved.js", `${harmless}show(\`\${console.log(3)}\`);\n`);
  const { block } = await box.agent.stop();
  assertEquals(block.match(/^\S+\.js:\d+/gm), ["moved.js:4"]);
  await box.agent.write("moved.js", harmless);
  assertEquals(await box.agent.stop(), {});
});

Deno.test("no-todo-comments warns, and blocks only when made critical", async () => {
  const code = 'label = "TODO"\n# TODO: round\n';
  await using box = await turnWith(without(false, { "no-todo-comments": true }));
  await box.agent.write("a.py", code);
  assertEquals(await box.agent.stop(), { notice: "gate: a.py:2 [todo] Left to do: TODO: round" });

  box.write({ ".gate/config.jsonc": without(false, { "no-todo-comments": "critical" }) });
  await box.agent.prompt();
  await box.agent.write("b.py", "# FIXME\n");
  assertStringIncludes((await box.agent.stop()).block, "b.py:1");
  await box.agent.write("b.py", "# Done\n");
  assertEquals(await box.agent.stop(), {});
});
