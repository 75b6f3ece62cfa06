import { assertEquals } from "@std/assert";
import { ignoreRules } from "../../../lib/config/ignore_rules.ts";
import { sandbox } from "../../support/sandbox.ts";

Deno.test("an ignore file reads the same with a BOM and any line ending", async () => {
  await using box = await sandbox({}, { git: false });
  for (const ending of ["\n", "\r\n", "\r"]) {
    box.write({ ".gateignore": ["\uFEFFdist", "# Ours", "", "*.gen", "!a.gen", ""].join(ending) });
    const ignored = ["dist/a.js", "distance.js", "a.gen", "src/b.gen"].filter(
      await ignoreRules(box),
    );
    assertEquals(ignored, ["dist/a.js", "src/b.gen"]);
  }
});
