import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, testWith } from "../support/tools.ts";
import { playTurn } from "./_checked_project.ts";

const scripts = (scripts) => ({ "package.json": { scripts } });
const PYTEST = { "requirements.txt": "pytest\n", "tests/test_a.py": "def test_a(): pass\n" };
const GO = { "go.mod": "module m\n" };
const MAKE = { "../bin/make": "#!/bin/sh\n" };
const DEV_DATABASE = { ...PYTEST, ".env": "export DATABASE_URL='postgres://localhost/shop'\r\n" };
const WIPES = { "tests/conftest.py": "def db(session):\n    session.execute(delete(User))\n" };
const CONTAINER = 'import { GenericContainer } from "testcontainers";\ntest("a", () => {});\n';
const goTest = (library, body = "") =>
  `package m\n\nimport (\n\t"github.com/${library}"\n)\n\nfunc TestA(t *testing.T) {\n${body}}\n`;

/** Each is the files, the test commands that run, and a part of the reason for leaving one out. */
const PROJECTS = {
  "a prerequisite that starts containers": [
    { ...PYTEST, ...MAKE, Makefile: "DC = docker compose\nup:\n\t$(DC) up\ntest: up\n\tpytest\n" },
    [],
    "starts containers",
  ],
  "a shell script that does, under a condition": [
    { ...scripts({ test: "./t" }), t: "#!/bin/bash\nif [ -z $X ]; then podman run db; fi\n" },
    [],
    "starts containers",
  ],
  "a safer sibling": [
    { ...MAKE, Makefile: "test:\n\tdocker run t\nunit-tests:\n\t./unit\n" },
    ["make unit-tests"],
    "starts containers",
  ],
  "a browser suite beside the unit tests": [
    scripts({ test: "vitest run && npm run e2e", e2e: "npx playwright test" }),
    ["vitest run"],
    "drives a browser",
  ],
  "a deploy in a hook": [
    scripts({ pretest: "cdk deploy", test: "jest" }),
    ["jest"],
    "cloud account",
  ],
  "acceptance tests": [{ ...MAKE, Makefile: "test:\n\tTF_ACC=1 go test ./...\n" }, [], "cloud"],
  "a reset of the database": [
    scripts({ test: "prisma migrate reset --force && jest" }),
    [],
    "development database",
  ],
  "a reset of the tests' own database": [
    scripts({ test: "dotenv -e .env.test -- prisma migrate reset --force && jest" }),
    ["npm test"],
  ],
  "Terratest": [{ ...GO, "test/a_test.go": goTest("gruntwork-io/terratest/x") }, [], "cloud"],
  "container tests that skip when short": [
    { ...GO, "a_test.go": goTest("ory/dockertest", "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n") },
    ["go test ./... -short"],
    "starts containers (see a_test.go)",
  ],
  "container tests behind a build tag": [
    { ...GO, "a_test.go": `//go:build integration\n\n${goTest("ory/dockertest")}` },
    ["go test ./..."],
  ],
  "container tests in a folder of their own": [
    { ...PYTEST, "tests/e2e/conftest.py": "from testcontainers.redis import Redis\n" },
    ["pytest --ignore=tests/e2e"],
    "starts containers",
  ],
  "container tests that the command does not reach": [
    { ...scripts({ test: "mocha test/unit" }), "test/unit/a.js": "", "test/db/a.js": CONTAINER },
    ["npm test"],
  ],
  "container tests that have a script of their own": [
    { ...scripts({ test: "jest", "test:e2e": "jest -c e2e.json" }), "a.e2e-spec.ts": CONTAINER },
    ["npm test"],
  ],
  "a set-up file that calls docker": [
    { ...scripts({ test: "jest" }), "globalSetup.js": 'execSync("docker compose up -d");\n' },
    [],
    "starts containers",
  ],
  "tests that only speak of docker": [
    { ...scripts({ test: "jest" }), "a.test.js": 'expect(parse("docker run a")).toBe(1);\n' },
    ["npm test"],
  ],
  "a suite that empties the database in .env": [{ ...DEV_DATABASE, ...WIPES }, [], "database"],
  "the same with a database for tests": [
    { ...DEV_DATABASE, ...WIPES, ".env.test": "DATABASE_URL=postgres://localhost/other\n" },
    ["pytest"],
  ],
  "the same with one in memory": [
    { ...DEV_DATABASE, ...WIPES, "tests/db.py": 'engine = create_engine("sqlite://")\n' },
    ["pytest"],
  ],
  "a database that no test touches": [DEV_DATABASE, ["pytest"]],
  "a lint that fixes, in Make": [{ ...MAKE, Makefile: "test:\n\trspec\nlint:\n\trubocop -A\n" }, [
    "make test",
    "rubocop",
  ]],
};

for (const [title, [files, expected, reason]] of Object.entries(PROJECTS)) {
  Deno.test(`what runs unasked: ${title}`, async () => {
    await using box = await sandbox(files, { git: false });
    const { Checks } = JSON.parse((await box.gate(["--dry-run", "--json"])).stdout);
    const { left = [], runs = [] } = Object.groupBy(
      Checks.filter(([, run]) => !run.includes("vet")),
      ([, , notes]) => notes.startsWith("skipped") ? "left" : "runs",
    );
    assertEquals(runs.map(([, run]) => run), expected);
    assertEquals(left.length, reason ? 1 : 0);
    if (reason) assertStringIncludes(left[0][2], reason);
  });
}

testWith(["make"], "a left-out check is told once, is no pass, and runs once named", async () => {
  await using box = await sandbox({
    "Makefile": "test:\n\tdocker compose run api\nlint:\n\ttrue\n",
    "../bin/docker": '#!/bin/sh\ntouch "$HOME/started"\n',
  }, { tools: ["make"] });
  const { agent, notice } = await playTurn(box);
  assertStringIncludes(notice, "test (`make test`) was left out, because it starts containers");
  assertEquals([box.log().at(-1).outcome, box.read("../home/started")], ["unverified", undefined]);
  await agent.prompt();
  await agent.write("notes.txt", "more");
  assert(!(await agent.stop()).notice?.includes("left out"));

  box.write({ ".gate/config.jsonc": `{ ${notice.match(/"checks": \{.*\}/)[0]} }` });
  await playTurn(box);
  assertEquals([box.log().at(-1).outcome, box.read("../home/started")], ["passed", ""]);
});

Deno.test("tests with a hazard run once the config repeats their command", async () => {
  await using box = await sandbox({ ...scripts({ test: "ls" }), "a.test.js": CONTAINER });
  assertEquals((await box.gate()).code, 2);
  await box.gate(["init"]);
  assertEquals((await box.gate()).code, 2);
  box.write({ ".gate/config.jsonc": { checks: { test: "npm test" } } });
  assertEquals((await box.gate()).code, 0);
});

Deno.test("a hazard that the turn adds is not started", async () => {
  await using box = await sandbox({
    ...nodeProject(),
    "../bin/aws": '#!/bin/sh\ntouch "$HOME/started"\n',
  });
  const { block } = await playTurn(box, {
    "package.json": JSON.stringify({ scripts: { test: "aws s3 rm s3://a" } }),
  });
  assertMatch(block, /weakened the checks/);
  assertEquals(box.read("../home/started"), undefined);
});

Deno.test("in a git hook, a check's own git calls do not reach the repository", async () => {
  const test = "cd $(mktemp -d) && git init -q && git commit -q --allow-empty -m Fixture";
  await using box = await sandbox(scripts({ test }));
  box.write({ ".git/hooks/pre-commit": `#!/bin/sh\nexec ${GATE}\n` });
  await box.sh(
    "git worktree add -qb fix ../tree && cd ../tree && git commit -q --allow-empty -m Own",
  );
  assertEquals(await box.sh("git log --format=%s fix"), "Own\nStart");
});
