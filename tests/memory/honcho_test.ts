import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { listFolder } from "../../lib/system/files.ts";
import { NODE_MODULES, testWith } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import { CONFIG } from "../telemetry/_support.ts";
import { startHoncho } from "./_honcho_server.ts";
import { isOnDisk, listed, recalled, withMemory } from "./_support.ts";

const RULE = "Never deploy on Fridays.";
const boxFor = ({ url }) => withMemory({}, { honcho: { url, workspace: "team", apiKey: "dummy" } });
const contents = ({ messages }) => messages.map(({ content }) => content);
/** The same project, with none of this machine's state. */
const elsewhere = (box, cwd) => box.session({ cwd, env: { GATE_HOME: `${box.folder}/elsewhere` } });

testWith(["node"], "gate makes the same calls as Honcho's SDK", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  await box.gate(["memory", "add", RULE]);
  const [{ session_id, peer_id, metadata }] = honcho.messages;
  await box.gate(["memory", "search", "deploy"]);
  await box.gate(["memory", "forget", "Fridays"]);
  honcho.purge();
  const byGate = honcho.requests.splice(0).map((request) => JSON.stringify(request));

  box.write({
    "sdk.cjs": `const { Honcho } = require(${JSON.stringify(`${NODE_MODULES}/@honcho-ai/sdk`)});
      const honcho = new Honcho({ baseURL: "${honcho.url}", workspaceId: "team", apiKey: "dummy" });
      const metadata = ${JSON.stringify(metadata)};
      (async () => {
        const peer = await honcho.peer("${peer_id}");
        const session = await honcho.session("${session_id}");
        await session.addMessages([peer.message("${RULE}", { metadata })]);
        const found = await honcho.search("deploy", { filters: { metadata }, limit: 50 });
        console.log(found.map((message) => message.content).join());
        await honcho.sessions({ filters: { id: { in: [session.id] } } });
        await honcho.sessions({ filters: { id: { contains: session.id } } });
        await session.delete();
      })();`,
  });
  assertEquals(await box.sh("node sdk.cjs"), RULE);
  assertEquals(honcho.requests.length, 8);
  assertEquals(honcho.requests.filter((request) => !byGate.includes(JSON.stringify(request))), []);
});

Deno.test("another machine gets a project's memories and context from Honcho", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  await box.initRepository("../other");
  const agent = box.session();
  await agent.prompt(RULE);
  await agent.stop();
  await box.gate(["memory", "sync"]);
  // On a busy machine a hook may give up on the server, and a sync ends that.
  const reachable = (holds) =>
    eventually(async () => {
      await box.gate(["memory", "sync"], { env: { GATE_HOME: `${box.folder}/elsewhere` } });
      return await holds(elsewhere(box));
    });
  await reachable(async (agent) => (await recalled(agent, "deploy it"))[0] === RULE);
  await reachable(async (agent) => (await agent.start()).context?.includes("Start"));
  assertEquals(await recalled(elsewhere(box), "Rename the helper"), []);
  assertEquals(await recalled(elsewhere(box, "../other"), "deploy it"), []);

  await agent.prompt("Deploy it. The password is zebra9.\n```\nconst zebra = 1\n```");
  assert(!JSON.stringify(honcho.requests).includes("zebra"));
  await box.gate(["memory", "forget", "--all"]);
  honcho.purge();
  assertEquals(contents(honcho), []);
});

Deno.test("the context is the last one saved, however many came before", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  await box.session().stop();
  await box.gate(["memory", "sync"]);
  const [first] = honcho.messages;
  for (let day = 1; day <= 60; day++) {
    const created_at = new Date(Date.now() + day * 864e5).toISOString();
    honcho.messages.push({ ...first, content: `Day ${day}`, created_at });
  }
  let context;
  await eventually(async () => {
    await box.gate(["memory", "sync"], { env: { GATE_HOME: `${box.folder}/elsewhere` } });
    context = (await elsewhere(box).start()).context;
    return context;
  });
  assertStringIncludes(context, "Day 60");
});

Deno.test("before the server purges it, a forgotten memory is gone and can be saved again", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  honcho.embeds = false;
  const env = { GATE_HOME: `${box.folder}/elsewhere` };
  const isFound = async () =>
    (await box.gate(["memory", "search", "Fridays: deploy?"], { env })).stdout.includes(RULE);
  for (let round = 0; round < 2; round++) {
    await box.gate(["memory", "add", RULE]);
    assertEquals((await box.gate(["memory", "sync"])).code, 0);
    assert(await isFound());
    await box.gate(["memory", "forget", "Fridays"]);
    assert(!await isFound());
  }
  honcho.purge();
  assertEquals(contents(honcho), []);
});

Deno.test("a distant server is timed in the background, and hooks then wait for it", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  honcho.mode = "far";
  await box.session().prompt(RULE);
  await eventually(() => contents(honcho).includes(RULE));
  await eventually(async () => {
    await box.gate(["memory", "sync"]);
    await box.session().prompt("Rename the helper");
    return honcho.requests.some(({ body }) => body?.query === "Rename the helper");
  });
});

for (const mode of ["hang", "redirect", 500, 401]) {
  Deno.test(`a server that answers ${mode} is asked once, and no memory is lost`, async () => {
    await using honcho = startHoncho();
    await using box = await boxFor(honcho);
    await box.gate(["memory", "sync"]);
    const { name } = listFolder(`${box.state}/memory`).find(({ name }) => name.endsWith(".pace"));
    // The longest wait, so that a busy machine still sends the request.
    box.write({ [`${box.state}/memory/${name}`]: { v: 1, ms: 1000 } });
    Object.assign(honcho, { mode, requests: [] });
    assertStringIncludes((await box.session().prompt(RULE)).notice, "remembered for this project");
    assertEquals(await recalled(box.session(), "deploy it"), [RULE]);
    assertEquals(honcho.requests.map(({ path }) => path), ["/v3/workspaces"]);
    assertStringIncludes((await box.gate(["memory"])).stdout, "Changes that wait for it: 1");

    honcho.mode = "up";
    assertEquals((await box.gate(["memory", "sync"])).code, 0);
    assertEquals(contents(honcho), [RULE]);
  });
}

Deno.test("what was saved and forgotten offline is caught up in the background", async () => {
  const down = startHoncho();
  await down.close();
  await using box = await boxFor(down);
  await box.session().prompt(`${RULE} Always feed the zebra.`);
  const { code, stderr } = await box.gate(["memory", "forget", "zebra"]);
  assertEquals(code, 0);
  assertStringIncludes(stderr, `Cannot use Honcho at ${down.url}`);
  assert(!await isOnDisk(box, "zebra"));

  await using honcho = startHoncho(down.port);
  const { name } = listFolder(`${box.state}/memory`).find(({ name }) => name.endsWith(".json"));
  const outage = `${box.state}/memory/${name}`;
  box.write({ [outage]: { ...JSON.parse(box.read(outage)), triedAt: 0 } });
  await box.session().prompt("Hello");
  await box.session().prompt("Rename the helper");
  await eventually(() => !box.read(outage));
  assertEquals(contents(honcho), [RULE]);
});

Deno.test("forget reaches the outbox of a server that is no longer set up", async () => {
  await using honcho = startHoncho();
  await using box = await boxFor(honcho);
  honcho.mode = 503;
  await box.session().prompt(RULE);
  box.write({ [CONFIG]: { memory: { enabled: true } } });
  await box.gate(["memory", "forget", "Fridays"]);
  assert(!await isOnDisk(box, "Fridays"));
});

Deno.test("neither a repository nor the environment can name a server", async () => {
  await using honcho = startHoncho();
  const config = { memory: { honcho: { url: honcho.url } } };
  await using box = await withMemory({ ".gate/config.jsonc": config });
  const agent = box.session({ env: { HONCHO_URL: honcho.url, HONCHO_API_KEY: "dummy" } });
  await agent.prompt(RULE);
  await agent.stop();
  assertEquals((await listed(box)).length, 1);
  assertEquals(honcho.requests, []);
});
