import { assert, assertEquals } from "@std/assert";
import { activeWork } from "../../lib/memory/project_context.ts";
import { isOnDisk, withMemory } from "./_support.ts";

Deno.test("the next session is told the active work and the last three commits", async () => {
  const notes =
    "\ufeff# App\r\n## Current Sprint\r\n- Invoices\r\n- token: zebra9\r\n## Style\r\nTabs";
  await using box = await withMemory({ "CLAUDE.md": notes });
  await box.initRepository("../other");
  for (const subject of ["One", "Two", "Três"]) await box.commit(subject);
  const first = box.session();
  assertEquals(await first.start(), {});
  assertEquals(await first.stop(), {});
  assertEquals(await first.start(), {});

  const second = box.session();
  assertEquals((await second.start()).context.replace(/\b[\da-f]{7} /g, "").split("\n").slice(1), [
    "Active work:",
    "- Invoices",
    "Last commits:",
    "- Três",
    "- Two",
    "- One",
  ]);
  assertEquals(await second.start(), {});
  assertEquals(await box.session({ cwd: "../other" }).start(), {});
  assert(!await isOnDisk(box, "zebra9"));

  await box.gate(["memory", "forget", "--all"]);
  assertEquals(await box.session().start(), {});
});

Deno.test("active work is read from a heading or a field", () => {
  const cases = {
    "- **Active feature**: checkout\n- Owner: Ana": ["Active feature: checkout"],
    "**Current sprint:** 12": ["Current sprint: 12"],
    "## Active feature: search\ntext": ["Active feature: search"],
    "## 🚧 Active work\n\n- [x] old\n- [ ] new\n### Part\nmore\n## Next\nno": [
      "[ ] new",
      "Part",
      "more",
    ],
    "## Active feature / sprint\nSSO": ["SSO"],
    "Currently working on:\n- SSO\n\nUse tabs.": ["SSO"],
    "## Feature ativa\nlogin": ["login"],
    "## Features\nAll the active work is tracked elsewhere.": [],
    "```\n# Current task\nx\n```\n<!-- Active work: y -->": [],
  };
  assertEquals(Object.keys(cases).map(activeWork), Object.values(cases));
});
