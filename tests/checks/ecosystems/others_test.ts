import { assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../../support/sandbox.ts";
import { ROOT, testWith } from "../../support/tools.ts";
import { checksIn, testDetection } from "../_dry_run.ts";

const MAKE = { "../bin/make": "#!/bin/sh\n" };
const GO = { ...MAKE, "go.mod": "module example.invalid/m\n\ngo 1.21\n" };
const GO_CHECKS = { test: "go test ./...", lint: "go vet ./..." };
const CRATE = '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n';
const WRAPPER = {
  "build.gradle.kts": "",
  "gradlew": "#!/bin/sh\n",
  "gradle/wrapper/gradle-wrapper.properties":
    "distributionUrl=https\\://x.invalid/gradle-8.5-bin.zip",
};

testDetection({
  "Deno's own commands run where there is no task": [
    { "deno.jsonc": '// none\n{ "tasks": { "test": "deno test --watch" } }', "mod.ts": "" },
    { test: "deno test", lint: "deno lint", typecheck: "deno check ." },
  ],
  "a deno.json beside package scripts adds nothing": [
    { "deno.json": {}, "package.json": { scripts: { test: "vitest" } }, "a.test.ts": "" },
    { test: "npm test" },
  ],
  "a Go module is tested and vetted": [GO, GO_CHECKS],
  "golangci-lint takes the place of go vet where it is configured and installed": [
    { ...GO, ".golangci.yml": "issues:\n  fix: true\n", "../bin/golangci-lint": "#!/bin/sh\n" },
    { ...GO_CHECKS, lint: "golangci-lint run --fix=false" },
  ],
  "a crate is tested": [{ "Cargo.toml": CRATE }, { test: "cargo test" }],
  "clippy is as strict as in the project's CI": [
    {
      "Cargo.toml": CRATE,
      "../bin/cargo": "#!/bin/sh\n",
      ".gitlab-ci.yml": "a:\n  script: cargo clippy -- -D warnings\n",
    },
    { test: "cargo test", lint: "cargo clippy -- -D warnings" },
  ],
  "a Cargo workspace covers its members, but not what it excludes": [
    {
      "Cargo.toml": `${CRATE}[workspace]\nmembers = ["b"]\nexclude = [\n  "c",\n]\n`,
      "b/Cargo.toml": CRATE,
      "c/Cargo.toml": CRATE,
    },
    { test: "cargo test --workspace", "test in c": "cargo test" },
  ],
  "a Maven build covers its modules": [
    { "pom.xml": "<module>a</module> spotless-maven-plugin", "a/pom.xml": "" },
    { test: "mvn test", lint: "mvn spotless:check" },
  ],
  "a checker that Maven runs after the tests follows them, unless it only reports": [
    {
      "pom.xml": "<plugin><artifactId>forbiddenapis</artifactId><goal>check</goal></plugin>" +
        "<plugin><artifactId>maven-pmd-plugin</artifactId><goal>pmd</goal></plugin>",
    },
    { test: "mvn test forbiddenapis:check" },
  ],
  "a wrapper runs once its release is on the machine": [
    { ...WRAPPER, "../home/.gradle/wrapper/dists/gradle-8.5-bin/x": "", "app/build.gradle": "" },
    { test: "./gradlew test" },
  ],
  "a wrapper that would download does not": [WRAPPER, { test: "gradle test" }],
  "Make targets are checks": [
    { Makefile: ".PHONY: test\nX := a:b\nlint type-check: ; ./$@.sh\ntest: build\n\t./run\n" },
    { test: "make test", lint: "make lint", typecheck: "make type-check" },
  ],
  "a target that is only the plain command gives way to it": [
    { ...GO, Makefile: "GO ?= go\ntest:\n\t@$(GO) test ./...\n" },
    GO_CHECKS,
  ],
  "a target that does more takes the plain command's place": [
    { ...GO, Makefile: "test:\n\tgo test -race \\\n\t  ./...\nlint:\n\t./lint.sh\n" },
    { test: "make test", lint: "make lint" },
  ],
  "a target that rewrites or installs gives way": [
    {
      ...GO,
      Makefile: "lint: fmt\nfmt:\n\tgofmt -w .\ntest:\n\t$(MAKE) tools\ntools:\n\tgo install x\n",
    },
    GO_CHECKS,
  ],
  "a type check that a lint target runs is not repeated": [
    { "mypy.ini": "", Makefile: "lint:\n\tpylint app && mypy .\ntest: $(CASES)\n" },
    { lint: "make lint", test: "make test" },
  ],
  "a script that only calls a target runs once": [
    { ...MAKE, "package.json": { scripts: { test: "make test" } }, Makefile: "test:\n\tmocha\n" },
    { test: "make test" },
  ],
  "a target does not hide another language's tests": [
    { ...GO, "test_a.py": "", Makefile: "test:\n\tgo test -race ./...\n" },
    { test: "pytest", "test:make": "make test", lint: "go vet ./..." },
  ],
  "just recipes are checks, unless they need an argument": [
    {
      justfile:
        'x := "1"\n\n[no-cd]\n@test *args: build\n  ./run\n\nlint file:\n  ./lint {{file}}\n',
    },
    { test: "just test" },
  ],
});

Deno.test("gate's own repository has its tests, lint and type check", async () => {
  await using box = await sandbox({}, { git: false });
  assertEquals(await checksIn(box, { cwd: ROOT }), {
    test: "deno task test",
    lint: "deno task lint",
    typecheck: "deno task typecheck",
  });
});

const BROKEN = {
  deno: { "deno.json": {}, "a_test.ts": 'Deno.test("x", () => { throw Error("planted"); });\n' },
  make: { Makefile: "test:\n\t@echo planted; false\n" },
  just: { justfile: "test:\n  @echo planted; false\n" },
};
for (const [tool, files] of Object.entries(BROKEN)) {
  testWith([tool], `a failing test is found with the real ${tool}`, async () => {
    await using box = await sandbox(files, { tools: [tool] });
    const { code, stdout } = await box.gate();
    assertEquals([code, await box.sh("git status --porcelain")], [1, ""]);
    assertStringIncludes(stdout, "planted");
  });
}
