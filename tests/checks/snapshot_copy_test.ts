import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith, tool } from "../support/tools.ts";
import {
  checkedProject,
  copyLog,
  nodeTests,
  ONE_OF_EACH,
  ONLY_OLD,
  playTurn,
} from "./_checked_project.ts";

const fingerprint = (box, folder) => box.sh(`find ${folder} -type f -exec cksum {} + | sort`);
/** Those that are not on their way out, which have a dot in their name. */
const copies = (box) => box.sh(`find '${box.state}'/projects/*/copy/???????????????? 2>&- || true`);
/** The test `recent` fails once the value is no longer 1. */
const testsOf = (value) => ({
  "a.test.js": nodeTests({ stale: "false", recent: `${value} == 1` }),
});

function assertOneOfEach(box, { block }) {
  assertMatch(block, new RegExp(`${ONE_OF_EACH}.*\n.*recent`), [block, ...copyLog(box)].join("\n"));
}

Deno.test("the copy has the snapshot's content, and git's own files stay as they were", async () => {
  const names = ["dirty", "gone", "-odd ü\n'name", "tool.sh", "folder/in"];
  const read = (name) => `require("fs").readFileSync(${JSON.stringify(name)}, "utf8")`;
  const state = `[${[...names, "link", "untracked"].map(read)}].join()`;
  await using box = await checkedProject("node --test", {
    ...Object.fromEntries(names.map((name) => [name, "a"])),
    "a.test.js": nodeTests({
      stale: "false",
      recent: `require("fs").appendFileSync(process.env.HOME + "/seen",
      ${state} + require("fs").readdirSync(".").includes("added") + "\\n") ?? 1`,
    }),
  });
  await box.sh(`chmod +x tool.sh; ln -s dirty link; git add .; git commit -qm Link
    echo stashed > dirty; git stash -q; printf b > dirty; git add dirty; printf c > untracked`);
  const agent = box.session();
  await agent.prompt();
  await agent.shell(`printf x | tee dirty untracked added -- ./-odd* tool.sh; rm -r gone folder link
    mkdir other; echo x > other/in; ln -s other folder; git add .; git commit -qm Turn`);
  const before = await fingerprint(box, ".");

  assertOneOfEach(box, await agent.stop());
  assertEquals(box.read("../home/seen"), "b,a,a,a,a,b,cfalse\n");
  assertEquals(await fingerprint(box, "."), before);
  assertEquals(await copies(box), "");
});

Deno.test("a project with an odd name and a submodule is copied whole", async () => {
  const cwd = "my café (2)";
  await using box = await checkedProject("true", {
    "../shared/value.json": "1",
    "../home/.config/gate/config.jsonc": { format: { when: "never" } },
    [`${cwd}/package.json`]: { scripts: { test: "node --test" } },
    [`${cwd}/own.mjs`]: "export default 1;",
    [`${cwd}/a.test.mjs`]: `import { test } from "node:test";
      import own from "./own.mjs";
      import shared from "./shared/value.json" with { type: "json" };
      test("stale", () => { throw Error(import.meta.url); });
      test("recent", () => { if (own !== shared) throw Error("differs"); });`,
  }, { git: false });
  await box.initRepository("../shared");
  await box.initRepository(cwd);
  await box.sh("git -c protocol.file.allow=always submodule add -q ../../shared", { cwd });
  const reply = await playTurn(box, { "own.mjs": "export default 2;" }, { cwd });
  assertOneOfEach(box, reply);
  assertStringIncludes(reply.block, "\na.test.mjs:5 recent: Error: differs\nFull log");
});

const LINKS = {
  relative: "ln -s ../packages/lib node_modules/lib",
  absolute: 'ln -s "$PWD/packages/lib" node_modules/lib',
  "by way of an installed package":
    `mkdir node_modules/lib; ln -s ../packages/lib node_modules/inner
    echo 'module.exports = require("inner")' > node_modules/lib/index.js`,
};
for (const [kind, link] of Object.entries(LINKS)) {
  Deno.test(`a bug in a workspace package is new: link ${kind}`, async () => {
    const files = { ...testsOf('require("lib")'), "packages/lib/index.js": "module.exports = 1;" };
    await using box = await checkedProject("node --test", files);
    await box.sh(`mkdir node_modules; ${link}`);
    assertOneOfEach(box, await playTurn(box, { "packages/lib/index.js": "module.exports = 2;" }));
  });
}

Deno.test("a bug behind a launcher or a PATH that names the project is new", async () => {
  const value = 'require("child_process").execSync("launch")';
  await using box = await checkedProject("node --test", { ...testsOf(value), value: "1" });
  box.write({ "node_modules/.bin/launch": `#!/bin/sh\ncat "${box.root}/value"\n` });
  const env = { PATH: `${box.root}/node_modules/.bin:${box.env.PATH}` };
  assertOneOfEach(box, await playTurn(box, { value: "2" }, { env }));
});

Deno.test("ignored files reach the copy only if the turn left them alone", async () => {
  await using box = await checkedProject("node --test", {
    ...testsOf('require("./dist/value.json")'),
    ".gitignore": "dist\n",
    "dist/value.json": "1",
  });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo 2 > dist/value.json; echo built > notes.txt");
  assertMatch((await agent.stop()).block, /` failed\n[^]*recent/);
  assertStringIncludes(copyLog(box)[0], "it may need dist, which has changed");

  await using untouched = await checkedProject("node --test", {
    ".gitignore": "dist\n",
    "dist/value.json": "2",
    "a.test.js": nodeTests({ stale: 'require("./dist/value.json") == 1' }),
  });
  assertStringIncludes((await playTurn(untouched)).block, ONLY_OLD);
});

const UNSEEN = {
  "changes an installed package": "echo 2 > node_modules/value.json",
  "changes .env": "echo 2 > .env",
  "removes an ignored file": "rm .env",
};
for (const [what, command] of Object.entries(UNSEEN)) {
  Deno.test(`a failure is new when the turn ${what}`, async () => {
    const value = 'require("value") * require("fs").readFileSync(".env", "utf8")';
    await using box = await checkedProject("node --test", {
      "a.test.js": nodeTests({ recent: `${value} == 1` }),
      ".gitignore": ".env\n",
      ".env": "1",
      "node_modules/value.json": "1",
    });
    const agent = box.session();
    await agent.prompt();
    await agent.shell(`${command}; echo done > notes.txt`);
    assertMatch((await agent.stop()).block, /` failed\n.*recent/);
  });
}

Deno.test("what checks write stays in their one copy", async () => {
  const writes = 'mkdir -p node_modules/.cache; pwd >> node_modules/.cache/ran; pwd >> "$HOME/ran"';
  await using box = await checkedProject(`${writes}; node --test`, {
    "a.test.js": nodeTests({ stale: "false" }),
    "node_modules/dep/index.js": "",
  }, { checks: { second: `${writes}; A=1 node --test` } });
  assertStringIncludes((await playTurn(box, { added: "" })).block, ONLY_OLD);
  assertEquals(box.read("node_modules/.cache/ran"), `${box.root}\n`.repeat(2));
  const places = box.read("../home/ran").trim().split("\n");
  assertEquals([places.length, new Set(places).size], [4, 2]);
  assert(!places[3].startsWith(box.root));
});

Deno.test("a copy that a killed stop left is cleared by the next", async () => {
  const dies = `test -e added -o -e "$HOME/died" || { touch "$HOME/died" litter
    kill -9 $(ps -o ppid= -p $PPID); sleep 60; }`;
  await using box = await checkedProject(`${dies}; test ! -e litter && node --test`, testsOf(1));
  const agent = box.session();
  await agent.prompt();
  await agent.write("added", "");
  await box.gate(["hook", "claude", "Stop"], { input: agent.payload("Stop"), env: agent.env });
  assertStringIncludes(await copies(box), "litter");
  assertStringIncludes((await agent.stop()).block, ONLY_OLD);
  assertEquals(await copies(box), "");
});

Deno.test("a module that is named by its place in the project is the copy's", async () => {
  await using box = await checkedProject("node --test", {
    "value.js": "module.exports = () => 1;",
  });
  box.write({ "a.test.js": nodeTests({ recent: `require("${box.root}/value.js")()` }) });
  const { block } = await playTurn(box, {
    "value.js": "module.exports = () => { throw Error(); };",
  });
  assertMatch(block, /` failed\n.*recent/);
});

const PYTHON = {
  "tests/test_a.py":
    "import lib\ndef test_stale(): assert False\ndef test_recent(): assert lib.N == 1\n",
  ".gitignore": "*.egg-info\n.venv\n",
};
/** setuptools installs a `src` layout as a .pth file, and a flat one as an import finder. */
const LAYOUTS = { ".pth file": "src/lib/__init__.py", "finder": "lib/__init__.py" };
for (const [kind, file] of Object.entries(LAYOUTS)) {
  for (const venv of [".venv", "../venv"]) {
    testWith(["pytest"], `a bug in an editable install is new: ${kind} in ${venv}`, async () => {
      await using box = await checkedProject("true", {
        ...PYTHON,
        "pyproject.toml": '[project]\nname = "lib"\nversion = "1"\n',
        [file]: "N = 1\n",
      });
      const python = `${box.path(venv)}/bin/python`;
      await box.sh(`${tool("python3")} -m venv --without-pip --system-site-packages ${venv}
        ${python} -m pip install -q --no-index --no-build-isolation --no-deps -e .`);
      assertMatch(await box.sh(`cat ${venv}/lib/*/*/__editable__*.pth`), /finder|src/);
      const test = `cd tests && ${python} -m pytest -p no:cacheprovider`;
      box.write({ ".gate/config.jsonc": { checks: { test }, format: { when: "never" } } });
      const installed = await fingerprint(box, venv);
      assertOneOfEach(box, await playTurn(box, { [file]: "N = 2\n" }));
      assertEquals(await fingerprint(box, venv), installed);
    });
  }
}

testWith(["pytest"], "Python that finds another way into the project excuses nothing", async () => {
  await using box = await checkedProject("pytest", { ...PYTHON, "src/lib.py": "N = 1\n" }, {
    tools: ["pytest"],
  });
  box.write({ "tests/conftest.py": `import sys\nsys.path.insert(0, "${box.root}/src")\n` });
  const { block } = await playTurn(box, { "src/lib.py": "N = 2\n" });
  assertMatch(block, /` failed\n[^]*test_recent/);
});

Deno.test("an install is shared with the copy, and not copied", async () => {
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({
      stale: 'false, require("fs").realpathSync("node_modules/a/index.js")',
    }),
    "node_modules/a/index.js": "",
  });
  const { block } = await playTurn(box);
  assertMatch(block, new RegExp(`${ONLY_OLD}[^]*node_modules/a/index.js`));
});

const exec = (command) =>
  `require("child_process").spawnSync("sh", ["-c", ${command}]).status == 0`;
/** A command that works only in a faithful copy, and what sets it up. */
const REACHES = {
  "git's history": [
    "git describe --tags && git remote get-url origin",
    "git tag v1; git remote add origin x",
  ],
  "a sibling folder": ["test -e ../sibling/a", "mkdir ../sibling; touch ../sibling/a"],
  "a large ignored folder": [
    "test -e data/a",
    "mkdir data; truncate -s 70M data/a; echo data >> .git/info/exclude",
  ],
  "a checkout's line endings": [
    "grep -q $(printf '\\r') command.txt",
    "echo '*.txt eol=crlf' > .gitattributes; rm command.txt; git checkout -q command.txt; git add .; git commit -qm Crlf",
  ],
};
for (const [what, [command, setUp]] of Object.entries(REACHES)) {
  Deno.test(`a break of code that needs ${what} is not called old`, async () => {
    await using box = await checkedProject("node --test", {
      "a.test.js": nodeTests({
        stale: "false",
        recent: exec('require("fs").readFileSync("command.txt", "utf8").trim()'),
      }),
      "command.txt": `${command}\n`,
    });
    await box.sh(setUp);
    assertOneOfEach(box, await playTurn(box, { "command.txt": "false\n" }));
  });
}

Deno.test("a failure that the last run had stays old when a dependency is removed", async () => {
  const manifest = (dependencies) => JSON.stringify({ dependencies }, null, 2);
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({ stale: "false", recent: 'require("./package.json").dependencies.b' }),
    "package.json": manifest({ a: "^1.0.0", b: "^1.0.0" }),
  });
  const { agent } = await playTurn(box);
  await agent.stop();
  box.write({ "notes.txt": "The person's edit, on which no check has run." });
  await agent.prompt();
  await agent.write("package.json", manifest({}));
  assertMatch((await agent.stop()).block, /1 new, and 1 .*\n.*recent/);
  await agent.write("package.json", manifest({ b: "^1.0.0" }));
  assertEquals((await agent.stop()).block, undefined);
});

Deno.test("a manifest's change that leaves the earlier install at hand keeps failures old", async () => {
  const edits = [
    [
      "pyproject.toml",
      'dependencies = ["b>=1.0", "c>=1.0"]',
      'dependencies = ["a", "b>=1.0", "c>=1.0"]',
    ],
    ["go.mod", "require example.test/a v1.0.0", "require example.test/a v1.1.0"],
  ];
  for (const [file, before, after] of edits) {
    const files = { "a.test.js": nodeTests({ stale: "false" }), [file]: before };
    await using box = await checkedProject("node --test", files);
    assertStringIncludes((await playTurn(box, { [file]: after })).block, ONLY_OLD);
  }
});

Deno.test("a failure is new when the turn changes the version of a dependency", async () => {
  const manifest = (version) => JSON.stringify({ dependencies: { dep: version } }, null, 2);
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({ recent: 'require("dep") == 1' }),
    "node_modules/dep/index.js": "module.exports = 1;",
    "package.json": manifest("^1.0.0"),
  });
  const agent = box.session();
  await agent.prompt();
  await agent.useTool("Bash", { command: "npm install dep@2" }, () => {
    box.write({
      "node_modules/dep/index.js": "module.exports = 2;",
      "package.json": manifest("^2.0.0"),
    });
    return {};
  });
  assertMatch((await agent.stop()).block, /` failed\n.*recent/);
});

testWith(["cargo"], "an old failure that prints the path of what was built is old", async () => {
  await using box = await checkedProject("cargo test", {
    "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n',
    ".gitignore": "target\nCargo.lock\n",
    "src/main.rs": "fn main() {}\n",
    "tests/cli.rs": '#[test] fn stale() { panic!("{}", env!("CARGO_BIN_EXE_a")) }\n',
  }, { tools: ["cargo"] });
  assertStringIncludes((await playTurn(box)).block, ONLY_OLD);
});
