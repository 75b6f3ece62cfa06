import { assertEquals } from "@std/assert";
import { isTestFile } from "../../../lib/catalog/paths.ts";

const paths = (text) => text.trim().split(/\s+/);

Deno.test("each ecosystem's tests are known", () => {
  const tests = paths(`
    a.test.tsx a.spec.mjs a_test.ts test.js src/__tests__/a.js a.e2e-spec.ts a.e2e.ts a.cy.ts
    test_a.py a_test.py app/tests.py conftest.py tests/data/a.json
    a_test.go pkg/testdata/in.txt tests/a.rs src/tests.rs
    src/test/java/A.java src/integrationTest/kotlin/A.kt ATest.java spec/a_spec.rb
    App.Tests/A.cs Tests/AppTests/A.swift test/a_test.exs a.bats`);
  assertEquals(tests.filter((path) => !isTestFile(path)), []);
});

Deno.test("names that only resemble a test's are not", () => {
  const others = paths(`
    docs/testing.md src/latest.ts contest.py attest/a.go protest_a.py spec/api.md Latest.java
    src/main/java/AbTest.java vitest.config.ts .github/workflows/test.yml dist/a.test.js
    node_modules/a/test/a.js tests/__pycache__/a.pyc tests/.gitkeep`);
  assertEquals(others.filter(isTestFile), []);
});
