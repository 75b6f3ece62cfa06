import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const withConfig = (config, files) =>
  sandbox({ ...nodeProject({ test: "true" }), ".gate/config.jsonc": config, ...files });

Deno.test("the model is reminded of the tests once, where the stop will not run them", async () => {
  await using box = await withConfig({ checks: { test: false } });
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.write("notes.md", "# Notes\n"), {});
  assertEquals(await agent.edit("add.js", "a + b", "b + a"), {
    context: "You changed add.js. Run `npm test` before you finish.",
  });
  assertEquals(await agent.edit("add.js", "b + a", "a + b"), {});

  box.write({ ".gate/config.jsonc": { checks: { test: { timeout: 60 } } } });
  assertEquals(await box.session().edit("add.js", "a + b", "b + a"), {});
});

Deno.test("a prompt about shipping is told how the checks stand, once", async () => {
  await using box = await withConfig({});
  const agent = box.session();
  assertEquals(await agent.prompt("A pattern emerges in the reproduction"), {});
  assertStringIncludes((await agent.prompt("Try Merging it")).context, "test (`npm test`) not run");
  assertEquals(await agent.prompt("Now deploy"), {});
  await box.gate();
  assertStringIncludes((await box.session().prompt("Now deploy")).context, "(`npm test`) passed");
  const inPlanRun = box.session({ env: { GATE_PLAN_RUN: "1" } });
  assertEquals(await inPlanRun.prompt("Now deploy"), {});
});

Deno.test("a reminder's words, paths and text can be set", async () => {
  await using box = await withConfig({
    checks: { test: false, lint: "true" },
    gates: {
      "remind-release": { words: ["go live (now)"], text: "Ask QA." },
      "remind-tests": { paths: ["domain/**"], text: "{file} needs {command}." },
    },
  });
  const agent = box.session();
  assertEquals(await agent.prompt("Deploy"), {});
  assertEquals(await agent.prompt("We go live (now)!"), { context: "Ask QA." });
  assertEquals(await agent.edit("add.js", "a + b", "b + a"), {});
  assertEquals(await agent.write("domain/a.sql", "select 1;\n"), {
    context: "domain/a.sql needs `npm test`.",
  });
});

Deno.test("a finished plan brings a reminder only where the project keeps notes", async () => {
  const plan = { "plans/PLAN_login.md": "- [x] form\r\n- [ ] tests\r\n- [ ] docs\r\n" };
  for (const [notes, reminded] of [[{ "docs/brain/index.md": "# Notes\n" }, true], [{}, false]]) {
    await using box = await withConfig({ gates: { verify: false } }, { ...plan, ...notes });
    const agent = box.session();
    const tick = async () => {
      await agent.prompt();
      await agent.edit("plans/PLAN_login.md", "[ ]", "[x]");
      return await agent.stop();
    };
    assertEquals(await tick(), {});
    const notice = "gate: plans/PLAN_login.md is finished. " +
      "Record what was decided and learned in docs/brain.";
    assertEquals(await tick(), reminded ? { notice } : {});
  }
});
