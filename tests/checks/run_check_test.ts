import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import { checkedProject, nodeTests, playTurn } from "./_checked_project.ts";

const outcomes = (box) => box.log().filter(({ type }) => type === "check").map((e) => e.status);
const fullLog = (box, block) => box.read(block.match(/^Full log: (\S+)/m)[1]);

/** Starts workers that ignore SIGTERM, one of them in a session of its own, and hangs. */
const HANGS = {
  "hang.js": `
    const { spawn } = require("node:child_process");
    const workers = [false, !!process.argv[2]].map((detached) =>
      spawn("sh", ["-c", "trap '' TERM INT HUP; exec sleep 600"], { detached }));
    process.on("SIGTERM", () => {});
    const pids = [process, ...workers].map(({ pid }) => pid).join();
    require("node:fs").writeFileSync("../pids", pids);
    console.log("waiting for the database");`,
};

async function assertAllEnded(box) {
  const ps = ["ps", "-o", "stat=", "-p", box.read("../pids")];
  await eventually(async () => !/^\s*[^Z\s]/m.test((await box.run(ps)).stdout));
}

Deno.test("a check that hangs is ended with its children, and is no pass", async () => {
  await using box = await checkedProject("node hang.js detached", HANGS, { timeout: 8 });
  const { block } = await playTurn(box);
  assertMatch(block, /timed out after \d+ s[^]*waiting for the database/);
  assertEquals(outcomes(box), ["timed out"]);
  await assertAllEnded(box);
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  Deno.test(`a check's processes end when gate gets ${signal}`, async () => {
    await using box = await checkedProject("node hang.js", HANGS);
    const gate = box.spawn(box.gateCommand);
    await eventually(() => box.read("../pids"));
    gate.kill(signal);
    await gate.stdin.close();
    assertEquals((await gate.output()).signal, signal);
    await assertAllEnded(box);
  });
}

Deno.test("a failure in the middle of a flood of colour reaches a short block", async () => {
  await using box = await checkedProject("./flood.sh", {
    "flood.sh": String.raw`#!/bin/sh
      noise() { yes "$(printf '\033[31m%s\033[0m 50%%\r100%%' "$1") error: retrying" | head -c 20000000; }
      noise before
      printf '\n\033[1;31mFAIL\033[0m \033]8;;http://x\007totals\033]8;;\007 are kept\a\n  wanted 4\r\n'
      noise after
      printf '\nthe very end\n'; exit 1`,
  });
  const { block } = await playTurn(box);
  assertStringIncludes(block, "\nFAIL totals are kept\n  wanted 4\n");
  assertStringIncludes(block, "the very end");
  assertStringIncludes(block, "too long to keep its middle");
  assert(block.length < 1500, block);
  const log = fullLog(box, block);
  assert(log.length < 1_000_000 && log.includes("FAIL totals"));
  assert(!/[^\n -~]/.test(log));
});

testWith(["python3"], "a gigabyte of output takes under 150 MB of memory", async () => {
  const run = "yes 'a line of noise' | head -c 1000000000; exit 1";
  await using box = await checkedProject(run, {}, { tools: ["python3"] });
  const measure = `import resource, subprocess, sys
subprocess.run(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
open("peak", "w").write(str(peak >> (20 if sys.platform == "darwin" else 10)))`;
  box.gateCommand = ["python3", "-c", measure, ...box.gateCommand];
  const { block } = await box.session().stop();
  const megabytes = Number(box.read("../peak"));
  assert(megabytes > 20 && megabytes < 150, `${megabytes} MB`);
  assert(block.length < 1000, block);
});

Deno.test("a check runs as in CI, and a pass leaves no log", async () => {
  const run = 'test "$CI $GOTOOLCHAIN $RUSTUP_AUTO_INSTALL" = "true auto 0" && ! read -r line';
  await using box = await checkedProject(run);
  await playTurn(box, undefined, { env: { CI: "false", GOTOOLCHAIN: "auto" } });
  assertEquals(outcomes(box), ["passed"]);
  assertEquals(await box.sh(`find '${box.state}' -name '*.log'`), "");
});

for (const manager of ["npm", "pnpm", "yarn", "bun"]) {
  const tools = manager === "npm" ? [] : [manager];
  testWith(tools, `${manager}: what is not installed could not run, and stays so`, async () => {
    const scripts = {
      test: "absent-runner",
      lint: "node -e \"require('absent')\"",
      own: "node own",
    };
    await using box = await checkedProject(`${manager} run test`, {
      "package.json": { scripts, devDependencies: { absent: "1.0.0" } },
      "own.js": 'require("./absent");',
    }, { tools, checks: { lint: `${manager} run lint`, own: `${manager} run own` } });
    const { block, notice } = await playTurn(box);
    assertStringIncludes(notice, "absent-runner");
    assertStringIncludes(notice, "the package absent");
    assertStringIncludes(block, "run own` has 1 failure also seen without");
    assertEquals(await box.sh("git status --porcelain --ignored"), "M notes.txt");
  });
}

Deno.test("a package of the workspace that is not built names the build", async () => {
  await using box = await checkedProject("node uses.js", {
    "uses.js": 'require("@app/core");',
    "package.json": { scripts: { build: "tsc" }, dependencies: { "@app/core": "workspace:*" } },
    "node_modules/@app/core/package.json": { name: "@app/core" },
  });
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "To get it, run `npm run build`.");
});

Deno.test("a gem that is not installed is named, with the install", async () => {
  for (const gem of ["gem 'rack-test (~> 2.1)'", "rack-test-2.1.0"]) {
    await using box = await checkedProject(
      `echo "Could not find ${gem} in locally installed gems"; exit 7`,
    );
    const { notice } = await playTurn(box);
    assertStringIncludes(notice, "rack-test is missing. To get it, run `bundle install`.");
  }
});

testWith(["make", "python3", "cargo"], "a missing tool could not run", async () => {
  const checks = {
    make: "make",
    python: "python3 -S -m pytest",
    cargo: "cargo absent",
    mode: "./a",
  };
  const files = { Makefile: "all:\n\tabsent-runner\n", a: "" };
  await using box = await checkedProject("absent-runner", files, {
    checks,
    tools: ["make", "python3", "cargo"],
  });
  await playTurn(box);
  assertEquals(outcomes(box), Array(5).fill("could not run"));
});

Deno.test("a program is missing also where its wrapper hides the shell's code", async () => {
  await using box = await checkedProject("absent-runner || exit 1");
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "absent-runner is missing");
});

Deno.test("a program is missing also where a workspace's runner labels the line", async () => {
  const run = "sh -c absent-runner 2>&1 | sed 's|^|packages/core build: |'; exit 127";
  await using box = await checkedProject(run);
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "absent-runner is missing");
});

Deno.test("an ordinary failure does not pass for one that could not run", async () => {
  const checks = {
    silent: "exit 127",
    script: "./own.sh",
    says: "echo sh: 1: x: not found; exit 1",
  };
  await using box = await checkedProject("node --test; exit 127", {
    "own.sh": "#!/bin/sh\nremoved_function\n",
    "a.test.js": nodeTests({
      spawns: 'false, "\\nsh: 1: x: not found\\nsh: ./x: Permission denied"',
    }),
  }, { checks });
  const { block } = await playTurn(box);
  assertEquals(outcomes(box), Array(4).fill("failed"));
  assertStringIncludes(block, "`exit 127` has 1 failure");
});

testWith(["pytest"], "pytest with no tests is skipped, and leaves no bytecode", async () => {
  await using box = await checkedProject("pytest", { "conftest.py": "" }, { tools: ["pytest"] });
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "it found nothing to check");
  assertEquals(box.log().at(-1).outcome, "unverified");
  assertEquals(await box.sh("find . -name __pycache__"), "");
});
