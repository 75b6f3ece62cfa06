import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { guardedProject } from "../shell/guarded_project.ts";

const ATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "1" } };
const push = (agent, command = "git push") => agent.before("Bash", { command });

Deno.test("a denied call that is repeated word for word is put to the person", async () => {
  await using box = await guardedProject();
  const agent = box.session(ATTENDED);
  assertStringIncludes(
    (await push(agent)).deny,
    "repeat the call unchanged: they will then be asked",
  );
  assert((await push(agent, "git push origin main")).deny);
  assertStringIncludes((await push(agent)).ask, "protected branch main");
  assert((await push(box.session(ATTENDED))).deny);
});

Deno.test("where no question is known to reach a person, the denial stands", async () => {
  await using box = await guardedProject();
  const extras = ["auto", "bypassPermissions", "dontAsk"].map((mode) => ({
    permission_mode: mode,
  }));
  const agents = [...extras, { agent_id: "a1" }].map((extra) =>
    box.session({ ...ATTENDED, extra })
  );
  for (const agent of [...agents, box.session()]) {
    await push(agent);
    assertStringIncludes((await push(agent)).deny, "gate allow");
  }
});

Deno.test("gate allow lets that one call through, once", async () => {
  await using box = await guardedProject();
  assertStringIncludes((await box.gate(["allow"])).stderr, "No guard has denied a call");
  const agent = box.session();
  await push(agent);
  await box.gate(["allow", "--dry-run"]);
  assert((await push(agent)).deny);
  assertMatch((await box.gate(["allow"], { cwd: "src" })).stdout, /^Allowed once.*: git push\n/);
  assert((await push(agent, "git push -f")).deny);
  assertEquals(Object.keys(await push(agent)), ["notice"]);
  assert((await push(agent)).deny);
  assert(box.log().some(({ type, message }) => type === "bypass" && message.includes("git push")));
});

Deno.test("as a prompt, gate allow is for that session's last denial", async () => {
  await using box = await guardedProject();
  const [agent, other] = [box.session(), box.session()];
  assertStringIncludes((await agent.prompt("gate allow")).block, "no guard has denied");
  await push(agent);
  await push(other, "rm -r tests");
  await agent.prompt("What does gate allow do?");
  assert((await push(agent)).deny);
  await push(other, "rm -r tests");
  assertStringIncludes((await agent.prompt("gate allow")).context, "Repeat it unchanged: git push");
  assert((await push(other, "rm -r tests")).deny);
  assertEquals((await push(agent)).deny, undefined);
});

Deno.test("the agent cannot open the way itself, and person-only has none", async () => {
  await using box = await guardedProject();
  const agent = box.session(ATTENDED);
  for (const command of ["gate allow", "claude -p 'gate allow'", "git push; gate trust ."]) {
    for (let count = 0; count < 2; count++) {
      assertStringIncludes((await push(agent, command)).deny, "is not for an agent to run");
    }
  }
  assert((await agent.before("CronCreate", { cron: "* * * * *", prompt: "gate allow" })).deny);
  assertEquals((await box.gate(["allow"])).code, 2);
  await push(agent);
  await agent.subagent("a1").prompt("gate allow");
  assert((await push(agent)).ask);
});
