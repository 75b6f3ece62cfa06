import { assertEquals, assertStringIncludes } from "@std/assert";
import { brokenTurn } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

// A desktop's notifier cannot run here, so a script of the same name records what it is given.
const RECORDER = '#!/bin/sh\nprintf "%s\\n" "$@" >> "$HOME/shown"\n';
const HOSTILE = '-u "$(touch pwned)" \'; <b> & \\n';
const shown = (box) => box.read("../home/shown")?.trimEnd().split("\n");

Deno.test("a notification names the project and carries its text as data", async () => {
  await using box = await sandbox({ "../bin/notify-send": RECORDER });
  assertEquals(await box.session().send("Notification", { message: HOSTILE }), {});
  assertEquals(shown(box), ["--", "gate: project", '-u "$(touch pwned)" \'; &lt;b> &amp; \\\\n']);
});

Deno.test("osascript gets the text as an argument, outside its script", async () => {
  await using box = await sandbox({ "../bin/osascript": RECORDER });
  await box.session({ env: { PATH: box.bin } }).send("Notification", { message: HOSTILE });
  assertEquals(shown(box).slice(-3), ["end run", "gate: project", HOSTILE]);
});

Deno.test("it is silent with no notifier, and when switched off", async () => {
  await using box = await sandbox();
  const agent = box.session({ env: { PATH: box.bin } });
  assertEquals(await agent.send("Notification", { message: "Waiting" }), {});
  box.write({ "../bin/notify-send": RECORDER, ".gate/config.jsonc": { notify: false } });
  await agent.send("Notification", { message: "Waiting" });
  assertEquals(shown(box), undefined);
});

Deno.test("a failing stop that is let through is announced", async () => {
  await using box = await brokenTurn({
    checks: { test: "grep -q + add.js" },
    stop: { maxBlocks: 1 },
  });
  box.write({ "../bin/notify-send": RECORDER });
  await box.agent.stop();
  assertEquals(shown(box), undefined);
  await box.agent.stop();
  assertStringIncludes(shown(box)[2], "Checks still fail: test");
});
