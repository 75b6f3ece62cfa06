import { assertEquals } from "@std/assert";
import { runsWithFlag } from "../../../formatters/_signs.ts";

Deno.test("a style flag is found in a recipe or a hook, but not in the next command", () => {
  const { has } = runsWithFlag("black", "-l --line-length");
  const cases = {
    "fmt:\n\tblack --line-length 120 src": true,
    "- id: black\n  language_version: python3\n  args: ['-l120']": true,
    "- id: black\n  args:\n    - --line-length=100": true,
    "- id: black\n- id: isort\n  args: [-l, 80]": false,
    "fmt:\n\tblack . && ls -l\n\twc -l a": false,
    "# black -l 120": false,
  };
  for (const [text, expected] of Object.entries(cases)) {
    assertEquals(has.test(text), expected, text);
  }
});
