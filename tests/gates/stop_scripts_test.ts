import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

/** A session that has changed add.js, in a project whose stop scripts are `scripts`. */
async function afterEdit(scripts, { entry = {}, files = {} } = {}) {
  const Stop = Object.keys(scripts).map((script) => ({ script, ...entry }));
  const box = await sandbox({
    ...nodeProject(),
    ".gate/config.jsonc": { hooks: { builtin: { "require-tests-on-stop": false }, Stop } },
    ...scripts,
    ...files,
  });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "b + a");
  return agent;
}

Deno.test("a script blocks the stop until the tests have run", async () => {
  const agent = await afterEdit({
    ".codetyper/hooks/quality.ts": `export const demandTests: StopHook = async (input) => {
      const changed = input.filesModified.filter((file) => file.endsWith(".js"));
      if (input.toolsUsed.some((tool) => tool.includes("npm test"))) return { decision: "approve" };
      return { decision: "block", continuePrompt: \`Test \${changed} first.\` };
    };`,
  }, { entry: { name: "quality" } });
  await using _ = agent.box;
  assertStringIncludes((await agent.stop()).block, "[quality] Test add.js first.");
  await agent.shell("npm test");
  assertEquals(await agent.stop(), {});
});

Deno.test("an executable gets the input on stdin, and only in a turn with a change", async () => {
  const agent = await afterEdit({ "my check": "#!/bin/sh\ncat > ../input.json\n" });
  await using box = agent.box;
  await agent.shell("touch new.txt");
  assertEquals((await agent.stop()).block, undefined);
  const { duration, ...input } = JSON.parse(box.read("../input.json"));
  assert(duration > 0);
  assertEquals(input, {
    sessionId: agent.id,
    workingDir: box.root,
    reason: "Done.",
    toolsUsed: ["Edit", "Bash", "touch new.txt"],
    filesModified: ["add.js"],
    filesCreated: ["new.txt"],
    filesDeleted: [],
  });
  await box.sh("rm ../input.json");
  await agent.prompt();
  await agent.stop();
  assertEquals(box.read("../input.json"), undefined);
});

Deno.test("every way to say block is heard, and the cap ends it", async () => {
  const hooks = [{ event: "Stop", script: "exit.sh" }, { event: "PreToolUse", script: "absent" }];
  const agent = await afterEdit({
    "default.mjs": 'export default () => ({ decision: "block", continuePrompt: "one" });',
    "json": `#!/bin/sh\necho '{"decision": "block", "continuePrompt": "two"}'`,
  }, { files: { ".codetyper/hooks.json": { hooks }, "exit.sh": "echo three >&2; exit 2" } });
  await using _ = agent.box;
  for (let block = 0; block < 3; block++) {
    assertMatch((await agent.stop()).block, /^\[default.mjs] one\n\[json] two\n\[exit.sh] three\n/);
  }
  assertStringIncludes((await agent.stop()).notice, "let this stop through");
});

Deno.test("a script that breaks is reported and is no pass", async () => {
  const agent = await afterEdit({
    "throws.ts": 'export default () => { throw new Error("boom"); };',
    "vague.ts": "export default () => true;",
    "hangs": "#!/bin/sh\nsleep 600",
    "fails": "#!/bin/sh\necho no database >&2; exit 1",
    "unparsed": "#!/bin/sh\nif then",
    "garbled": `#!/bin/sh\necho '{"decision": "block",'`,
  }, { entry: { timeout: 3000 }, files: { ".codetyper/hooks.json": "{ broken" } });
  await using box = agent.box;
  const { notice, block } = await agent.stop();
  assertEquals(block, undefined);
  const reasons = [
    /throws.*boom/,
    /vague.*expected/,
    /hangs.*in 3 s/,
    /fails.*no database/,
    /unparsed could not run/,
    /garbled.*as JSON/,
    /hooks\.json/,
  ];
  for (const reason of reasons) assertMatch(notice, reason);
  assertEquals(box.log().at(-1).outcome, "unverified");
});

Deno.test("a script that lacks its executable bit is run as its first line says", async () => {
  const agent = await afterEdit({}, {
    files: {
      ".codetyper/hooks.json": { hooks: [{ event: "Stop", script: "rule.awk" }] },
      "rule.awk": '#!/usr/bin/awk -f\nEND { print "Not yet."; exit 2 }',
    },
  });
  await using _ = agent.box;
  assertStringIncludes((await agent.stop()).block, "[rule.awk] Not yet.");
});
