// Runs each fenced example of the manual against the binary.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { parse as parseYaml } from "@std/yaml";
import { plan, planningFiles, play, project } from "../sdd/_phases.ts";
import { succeed } from "../support/clients/registered.ts";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT, testWith } from "../support/tools.ts";
import { finish, sql } from "../telemetry/_support.ts";
import { assertShows, blocksOf, commandsOf, fileOf, page, PAGES, SPANS } from "./_manual.ts";

const OWN_CONFIG = "../home/.config/gate/config.jsonc";
const CONFIG = ".gate/config.jsonc";
/** Lines that need a build or a registry. The last test validates them. */
const NOT_RUN = /^(\w+=URL )?sh install\.sh$|^(npx -y deno\S+|deno) task |^claude plugin /;

/** The project that the manual speaks of, with gate on PATH. */
async function shop(files = {}, tools = []) {
  const box = await sandbox({ ...nodeProject(), ...files }, { tools });
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  return box;
}

Deno.test("every example is of a kind that is tested", () => {
  const kinds = ["console", "sh", "jsonc", "ts", "yaml", "sql", "text"];
  assertEquals(PAGES.flatMap(({ blocks }) => blocks).filter((b) => !kinds.includes(b.kind)), []);
});

for (const one of PAGES.filter((one) => blocksOf("console", [one]).length)) {
  Deno.test(`${one.path}: the commands print what is shown`, async () => {
    await using box = await shop();
    await succeed(box, ["install", "--agent", "claude"]);
    const transcript = blocksOf("console", [one]).map(({ code }) => code).join("");
    for (const step of transcript.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = step.split("\n");
      const { stdout } = await box.run(["sh", "-c", `${command} 2>&1`]);
      assertShows(stdout, shown.join("\n"));
    }
  });
}

testWith(["sqlite3", "claude"], "the shell examples succeed", async () => {
  const plans = { ...planningFiles(), ".planning/phases/02-cart/02-01-PLAN.md": plan([1, 2, 3]) };
  await using box = await shop(plans, ["sqlite3", "claude"]);
  box.write({ "src/draft.js": "// Mine.\n", "../home/code/a.txt": "" });
  await box.sh("git update-ref refs/remotes/origin/main HEAD");
  const agent = box.session();
  await agent.prompt();
  await finish(agent, "one");
  await box.sh("rm -r src");
  for (const command of blocksOf("sh").flatMap(commandsOf).filter((line) => !NOT_RUN.test(line))) {
    // A plan's real run needs a model, and has its own tests.
    await box.sh(
      /^gate sdd (?!.*--(dry-run|prompt))/.test(command) ? `${command} --dry-run` : command,
    );
  }
  assertEquals(box.read("src/draft.js"), "// Mine.\n");
});

Deno.test("each config example, fenced or in a sentence, is accepted", async () => {
  const gate = blocksOf("ts").find((block) => fileOf(block).includes("/gates/"));
  await using box = await shop({ [fileOf(gate)]: gate.code, "services/api/a.txt": "" });
  const problems = async (file, text) => {
    box.write({ [CONFIG]: "", [OWN_CONFIG]: "" });
    box.write({ [file]: text });
    return (await box.gate(["gates"])).stderr;
  };
  assertStringIncludes(await problems(CONFIG, '{ "stop": { "wiat": "all" } }'), "unknown key");
  for (const block of blocksOf("jsonc")) {
    const file = fileOf(block)?.replace("~", "../home") ?? CONFIG;
    assertEquals(await problems(file, block.code), "", block.path);
  }
  for (const { path, code } of SPANS.filter(({ code }) => /^"\w+": /.test(code))) {
    assertEquals(await problems(OWN_CONFIG, `{${code}}`), "", path);
  }
});

Deno.test("the gate, the plugin and the stop script do what the page says", async () => {
  const modules = Object.fromEntries(blocksOf("ts").map((block) => [fileOf(block), block.code]));
  assertEquals(Object.keys(modules).length, 3);
  const config = blocksOf("jsonc").find(({ code }) => code.includes('"Stop"')).code;
  await using box = await sandbox({ ...modules, [CONFIG]: config, "CHANGELOG.md": "" });
  const agent = box.session();
  await agent.prompt();
  assertStringIncludes((await agent.shell("echo prod-db")).deny, "Use the staging database.");
  assertStringIncludes((await agent.write("src/a.ts", "process.env.A;\n")).block, "Read settings");
  assert((await agent.write("src/b.ts", "")).deny);
  const { deny, block } = await agent.write("src/config.ts", "process.env.A;\n");
  assertEquals([deny, block], [undefined, undefined]);
  await agent.write("src/a.ts", "");
  assertStringIncludes((await agent.stop()).block, "Add a changelog entry.");
  await agent.write("CHANGELOG.md", "New.\n");
  assertEquals((await agent.stop()).block, undefined);
});

Deno.test("the recipes for a database and for main have their effect", async () => {
  const recipe = (word) =>
    blocksOf("jsonc", [page("docs/recipes.md")]).find(({ code }) => code.includes(word)).code;
  await using box = await shop({
    "package.json": { scripts: { test: "docker compose run test" } },
  });
  await box.sh("git remote add origin ../origin; git update-ref refs/remotes/origin/main HEAD");
  const push = () => box.session().before("Bash", { command: "git push origin main" });
  assert((await push()).deny);
  box.write({ [CONFIG]: recipe("protected-push") });
  assertEquals(await push(), {});

  box.write({ "../bin/docker": '#!/bin/sh\necho "$DATABASE_URL" > ../used\n' });
  assertEquals([(await box.gate()).code, box.read("../used")], [2, undefined]);
  box.write({ [CONFIG]: recipe("DATABASE_URL") });
  await succeed(box, []);
  assertStringIncludes(box.read("../used"), "shop_test");
});

testWith(["lefthook"], "the git hooks fail a branch that breaks a test", async () => {
  const named = Object.fromEntries(blocksOf("yaml").map((block) => [fileOf(block), block.code]));
  // since_test.ts gives the one without a name, the workflow, to actionlint.
  assertEquals(blocksOf("yaml").map(fileOf), [
    "lefthook.yml",
    ".pre-commit-config.yaml",
    undefined,
  ]);
  await using box = await shop({ "lefthook.yml": named["lefthook.yml"] }, ["lefthook"]);
  await box.sh("git update-ref refs/remotes/origin/main HEAD; lefthook validate");
  box.write({ "add.js": "export const add = () => 0;\n" });
  await box.commit();
  const [{ entry }] = parseYaml(named[".pre-commit-config.yaml"]).repos[0].hooks;
  for (const command of ["lefthook run pre-push --force", entry]) {
    const { code, stdout, stderr } = await box.run(["sh", "-c", command]);
    assertEquals(code, 1);
    assertStringIncludes(stdout + stderr, "adds two numbers");
  }
});

testWith(["sqlite3"], "the events table is the one that gate makes", async () => {
  await using box = await sandbox();
  await finish(box.session(), "one");
  const [{ code }, ...others] = blocksOf("sql");
  const columns = "SELECT * FROM pragma_table_info('events')";
  assertEquals([await sql(box, columns), others], [await sql(box, code + columns, ":memory:"), []]);
});

/** By page: what brings about its quoted message. */
const MESSAGES = {
  async "README.md"(agent) {
    await agent.edit("add.js", "a + b", "a - b");
    return (await agent.stop()).block;
  },
  async "docs/first-steps.md"(agent) {
    await agent.edit("add.js", "a + b", "b + a");
    return (await agent.stop()).passed;
  },
  async "docs/shortcuts.md"(agent) {
    await agent.edit("add.js", "a + b", "a - b");
    await agent.edit("add.test.js", 'test("', 'test.skip("');
    return (await agent.stop()).block;
  },
  async "docs/config.md"({ box }) {
    box.write({ [CONFIG]: '{\n"checks": {\n"test": { "timout": 9 } } }' });
    return (await box.gate(["gates"])).stderr.replace(box.root, "/home/me/shop");
  },
};

const [totals] = blocksOf("text", [page("docs/sdd.md")]);
const isDiagram = ({ code }) => code.includes(" → ");

testWith(["claude"], "docs/sdd.md: a run ends as shown, whatever its figures", async () => {
  await using box = await project();
  await using run = play(box);
  const withoutFigures = (text) => text.replace(/\d+ min /g, "").replace(/\d[\d,.]*/g, "0");
  assertShows(withoutFigures((await run.sdd()).output), `…${withoutFigures(totals.code)}…`);
});

for (const { path, code } of blocksOf("text").filter((b) => b !== totals && !isDiagram(b))) {
  Deno.test(`${path}: the quoted message is gate's`, async () => {
    await using box = await shop();
    const agent = box.session();
    await agent.prompt();
    assertShows(await MESSAGES[path](agent), code);
  });
}

Deno.test("the lines that are not run here are valid, or are run by the installer's tests", () => {
  const { tasks } = JSON.parse(Deno.readTextFileSync(`${ROOT}/deno.json`));
  const installer = Deno.readTextFileSync(`${ROOT}/install.sh`);
  const tested = Deno.readTextFileSync(`${ROOT}/tests/e2e/installer_test.ts`);
  const inline = SPANS.map(({ code }) => code).filter((code) => code.startsWith("deno task "));
  for (const line of [...blocksOf("sh").flatMap(commandsOf), ...inline]) {
    if (!NOT_RUN.test(line)) continue;
    const [, version, task] = line.match(/deno(?:@(\S+))? task (\S+)/) ?? [];
    if (task) assert(task in tasks, line);
    if (version) assertStringIncludes(installer, `DENO_VERSION=${version}\n`);
    if (line.includes("=URL")) assertStringIncludes(installer, `\${${line.split("=")[0]}:-}`);
    if (line.startsWith("claude")) {
      assertStringIncludes(tested, line.replace("URL", "${registry.url}"));
    }
  }
});
