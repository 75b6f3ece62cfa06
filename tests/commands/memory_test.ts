import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { isOnDisk, listed, recalled, withMemory } from "../memory/_support.ts";
import { sandbox } from "../support/sandbox.ts";
import { CONFIG } from "../telemetry/_support.ts";

Deno.test("on and off change one key of the user's config, however it is written", async () => {
  await using box = await sandbox({}, { git: false });
  await box.gate(["memory", "on"]);
  assertEquals(box.read(CONFIG), '{\n  "memory": {\n    "enabled": true\n  }\n}\n');
  const edits = {
    '\ufeff{\r\n\t// mine\r\n\t"notify": false // quiet\r\n}\r\n':
      '\ufeff{\r\n\t// mine\r\n\t"notify": false, // quiet\r\n\t"memory": {\r\n\t\t"enabled": true\r\n\t}\r\n}\r\n',
    '{ "memory": {"enabled":false /* later */} }': '{ "memory": {"enabled":true /* later */} }',
  };
  for (const [before, after] of Object.entries(edits)) {
    box.write({ [CONFIG]: before });
    await box.gate(["memory", "on"]);
    assertEquals(box.read(CONFIG), after);
  }
  for (
    const before of [
      "",
      "// nothing yet",
      '{"notify": true, // x\n}',
      '{"memory": {}}',
      '{"stop":{"maxBlocks":2}} // x',
    ]
  ) {
    box.write({ [CONFIG]: before });
    for (const state of ["on", "off"]) {
      await box.gate(["memory", state]);
      const { stdout, stderr } = await box.gate(["memory"]);
      assertStringIncludes(stdout, `Memory is ${state}`);
      assertEquals(stderr, "");
    }
    assertStringIncludes(box.read(CONFIG), /\/\/.*|$/.exec(before)[0]);
  }

  box.write({ [CONFIG]: '{"notify": }' });
  assertEquals((await box.gate(["memory", "on"])).code, 2);
  assertEquals(box.read(CONFIG), '{"notify": }');
});

Deno.test("memories are added, listed, searched and really forgotten", async () => {
  await using box = await withMemory();
  const memory = async (...args) => (await box.gate(["memory", ...args])).stdout;
  await memory("add", "The zebra", "job\nruns at 02:00");
  await memory("add", "--global", "--", "--force is banned for every job");
  assertStringIncludes(await memory("add", "the zebra job runs at 02:00."), "Already remembered");
  const [zebra, force] = await listed(box);
  assertEquals([zebra.text, zebra.global, force.global], [
    "The zebra job runs at 02:00",
    false,
    true,
  ]);
  assertEquals(
    await memory("search", "zebras"),
    `${zebra.id}  ${zebra.saved.slice(0, 10)}  project  ${zebra.text}\n`,
  );
  assertEquals(await memory("search", "giraffe"), "No memory matches.\n");
  assertEquals(await recalled(box.session(), "When does zebra start?"), [zebra.text]);

  assertStringIncludes((await box.gate(["memory", "forget", "job"])).stderr, "2 memories hold");
  assertEquals(await memory("forget", zebra.id), "Forgot 1 memory.\n");
  assert(!await isOnDisk(box, "zebra"));
  await memory("forget", "--all");
  assertEquals(await listed(box), [force]);
  await memory("forget", "--all", "--global");
  assertEquals(await listed(box), []);
});

Deno.test("bad use of gate memory is named, and saves nothing", async () => {
  await using box = await withMemory();
  const mistakes = [
    [["lst"], 'Did you mean "gate memory list"?'],
    [["add"], "needs an argument"],
    [["add", " "], "no word"],
    [["add", "word ".repeat(200)], "longer than 500 characters"],
    [["add", "the password is hunter2"], "secret"],
    [["forget"], "needs an argument"],
    [["forget", "--all", "x"], "takes no argument"],
    [["forget", "0123456789"], 'has the id "0123456789"'],
    [["sync"], "names no Honcho server"],
  ];
  for (const [args, message] of mistakes) {
    const { code, stderr } = await box.gate(["memory", ...args]);
    assertEquals(code, 2);
    assertStringIncludes(stderr, message);
  }
  assertEquals(await listed(box), []);
});
