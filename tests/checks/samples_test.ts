// Takes each sample in the catalogue through the binary.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { CHECK_KINDS } from "../../lib/model/checks.ts";
import { listFolder } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { useToolchains } from "../support/toolchains.ts";
import { ROOT, testWith, WITH_TOOLCHAINS } from "../support/tools.ts";
import { copyLog, ONE_OF_EACH, ONLY_OLD, playTurn } from "./_checked_project.ts";
import { checksIn } from "./_dry_run.ts";
import { capture, replayer } from "./_replay.ts";

function modulesIn(folder) {
  const path = `${ROOT}/lib/catalog/${folder}`;
  return Promise.all(listFolder(path).map(({ name }) => import(`${path}/${name}`)));
}

/** A project in which only the check called `name` runs, and nothing is formatted. */
function projectWith(files, name, options) {
  const others = CHECK_KINDS.filter((kind) => kind !== name);
  const config = {
    checks: Object.fromEntries(others.map((kind) => [kind, false])),
    format: { when: "never" },
    gates: { "test-deletion": false },
  };
  return sandbox({ ...files, ".gate/config.jsonc": config }, options);
}

const wordsOf = ({ block, notice }) => `${block}\n${notice}`;
const tools = await modulesIn("tools");

for (const sample of tools.flatMap(({ samples }) => samples?.() ?? [])) {
  const { needs: { programs = [], packages = [], replay, isNeverInstalled } = {} } = sample;
  const { check: [name, run], source: { file, start = "", old, fresh } } = sample;
  const title = `${sample.files["package.json"]?.scripts?.[name] ?? run} on ${file}`;
  const isReplayed = replay && (!WITH_TOOLCHAINS || isNeverInstalled);
  const real = isReplayed ? [] : programs;

  testWith(real, `${title} is found, read, blamed, and noticed when weakened`, async () => {
    const files = { ...sample.files, ...isReplayed && replayer(sample), [file]: start + old };
    await using box = await projectWith(files, name, { tools: real });
    box.linkPackages(packages);
    box.env.GOCACHE = `${ROOT}/.cache/go-build`;
    if (replay && !isReplayed) useToolchains(box);
    assertEquals(await checksIn(box), { [name]: run });

    if (replay && !isReplayed && Deno.env.has("GATE_TEST_CAPTURE")) await capture(sample, box);

    const { agent, block } = await playTurn(box, { [file]: start + fresh + old });
    assertStringIncludes(block, ONE_OF_EACH, [block, ...copyLog(box)].join("\n"));
    assertMatch(block, sample.shows);
    assert(!/stale|node_modules|node:internal/i.test(block), block);
    assert(!block.includes(box.root), block);

    await agent.write(file, `${start}\n${old}`);
    assertStringIncludes((await agent.stop()).block, ONLY_OLD);
    const released = await agent.stop();
    assertEquals(released.block, undefined);
    assertStringIncludes(released.notice, `without this turn's changes remain: 1 in ${name}`);
    assertEquals(box.log().at(-1).outcome, "unverified");
    assertEquals(copyLog(box).length, 1);

    await agent.prompt();
    await agent.useTool("Bash", { command: "./tidy" }, () => (box.write(sample.weakened), {}));
    const [weakenedFile] = Object.keys(sample.weakened);
    assertStringIncludes(wordsOf(await agent.stop()), `\n- ${weakenedFile}:`);
  });
}

Deno.test("each tool with a reader has a sample", () => {
  const reads = (module) => Object.values(module).some((tool) => tool?.read);
  assertEquals(tools.filter((module) => reads(module) && !module.samples).map(Object.keys), []);
});

const languages = await modulesIn("languages");

for (const sample of languages.flatMap(({ sample, samples }) => sample ?? samples?.() ?? [])) {
  Deno.test(`${sample.file}: a skip, a suppression and a removed test are raised`, async () => {
    await using box = await projectWith({ [sample.file]: sample.text });
    for (const [from, to, finding] of sample.weakenings) {
      const reply = await playTurn(box, { [sample.file]: sample.text.replace(from, to) });
      assertStringIncludes(wordsOf(reply), finding);
      box.write({ [sample.file]: sample.text });
    }
  });
}
