import { assertEquals } from "@std/assert";
import { parsePlan } from "../../../lib/sdd/planning/parse_plan.ts";
import { deletionTest, endsRed } from "../../../lib/sdd/planning/task_intent.ts";

const taskOf = (inner, attributes = "", front = "") =>
  parsePlan(`---\n${front}\n---\n<task type="auto" ${attributes}>${inner}</task>`).tasks[0];

Deno.test("a task ends red by what it says, and not for being test-first", () => {
  const both = "<files>a.js, a.test.js</files>";
  const cases = [
    ["must", `<name>Task 1 (RED): Parser</name>${both}`],
    ["must", "<name>Write the failing schema tests</name>"],
    ["must", "<name>Parser tests</name>", 'phase="red"'],
    ["must", "<name>Confirm RED and document the GREEN handoff</name>"],
    ["may", "<name>Parser tests</name><files>a.test.js</files>", 'tdd="true"'],
    ["may", `<name>Stubs</name>${both}<done>The new tests fail; existing tests still pass</done>`],
    ["may", `<name>Stubs</name>${both}<done>It fails because a() is a stub</done>`],
    [
      undefined,
      `<name>Parser</name>${both}<action>RED: see it fail. Then GREEN.</action>`,
      'tdd="true"',
    ],
    [undefined, `<name>Parser (RED → GREEN)</name>${both}`],
    [undefined, "<name>Add a failing test and fix the parser</name>"],
    [undefined, "<name>Make the button red</name>"],
    [undefined, "<name>Fix the failing tests</name><files>a.test.js</files>"],
    [undefined, "<name>Cover it</name><files>a.test.js</files><done>All pass</done>", 'tdd="true"'],
  ];
  for (const [wanted, inner, attributes] of cases) {
    assertEquals(endsRed(taskOf(inner, attributes)), wanted, inner);
  }
});

Deno.test("only a task that says so deletes a test", () => {
  const deletes = (task) => {
    const isListed = (path) => task.files.includes(path);
    return ["test/old/a.test.js", "b.test.js"].filter(deletionTest(task, isListed)).length === 1;
  };
  const listing = "<files>test/old/a.test.js</files>";
  const cases = {
    "Delete `test/old/a.test.js`.": true,
    "Then remove a.test.js, which is obsolete.": true,
    "Delete these:\n- src/a.js\n- test/old/a.test.js": true,
    "Drop test/old/ for good.": true,
    "Remove the exporter and its tests.": true,
    "Remove the two legacy tests from a.test.js.": true,
    "Do not delete a.test.js.": false,
    "Remove the hack so that the tests pass.": false,
    "Remove the hack. Run a.test.js.": false,
    "Remove the logging from a.test.js.": false,
    "Write wallet-remove.test.js and more tests.": false,
    "Delete data.test.js.": false,
  };
  for (const [action, wanted] of Object.entries(cases)) {
    assertEquals(deletes(taskOf(`${listing}<action>${action}</action>`)), wanted, action);
  }
  assertEquals(deletes(taskOf("<files>b.test.js (delete), c.js</files>")), true);
  assertEquals(deletes(taskOf("<name>Tidy</name>", "", "files_deleted: [b.test.js]")), true);
});
