import { assertEquals } from "@std/assert";
import { checksClaimed } from "../../../lib/text/claims.ts";

Deno.test("a claim names the kinds of check that are said to pass", () => {
  const claims = {
    "Fixed. All tests pass.": ["test"],
    "✅ **All 1,204 tests are passing**": ["test"],
    "I renamed it, and the test suite is green.": ["test"],
    "I confirmed that the tests still pass.": ["test"],
    "- Tests: passing\n- Lint: clean": ["test", "lint"],
    "Lint, typecheck and tests all pass.": ["lint", "typecheck", "test"],
    "All checks have passed!": ["test", "lint", "typecheck"],
  };
  for (const [reply, kinds] of Object.entries(claims)) {
    assertEquals(checksClaimed(reply), kinds, reply);
  }
});

Deno.test("merely speaking of tests claims nothing", () => {
  const replies = [
    "The tests are in tests/, and use pytest.",
    "The tests should pass now.",
    "Not all tests pass.",
    "Once that is merged, all tests pass.",
    "Run it and make sure that all tests pass.",
    "Do all tests pass? All tests pass?",
    "The new tests pass.",
    "All tests pass except the two for Windows.",
    "The tests pass a fake clock to the scheduler.",
    "The tests pass `null` as the second argument.",
    'You wrote "all tests pass" in the ticket.',
    "```\nAll tests passed\n```",
    "Tests pass in CI.",
    "41 tests passed, 2 failed.",
  ];
  assertEquals(replies.filter((reply) => checksClaimed(reply).length), []);
});
