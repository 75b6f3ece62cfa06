import { assertEquals } from "@std/assert";
import { listChecks } from "../../../lib/checks/label.ts";

Deno.test("a check that many folders have is named once", () => {
  const inFolders = (name, ...folders) => folders.map((folder) => ({ name, folder }));
  assertEquals(
    listChecks([...inFolders("test", "", "a"), ...inFolders("typecheck", "", "a", "b", "c")]),
    "test, test in a, typecheck in 4 folders",
  );
});
