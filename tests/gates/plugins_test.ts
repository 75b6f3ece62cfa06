import { assertEquals, assertStringIncludes } from "@std/assert";
import { assertDenied, gatedProject, tryWrite } from "../enforce/_support.ts";

const plugin = (result) =>
  `export const plugin = { name: "p", run: async (input: any) => (${result}) };`;

const HOOKS = [
  "session-start",
  "user-prompt-submitted",
  "pre-tool-use",
  "post-tool-use",
  "subagent-stop",
  "stop",
  "notification",
  "session-end",
];

/** For each event in turn, the part of the reply that holds the plugin's message. */
async function channels(block) {
  const code = plugin(`{ block: ${block}, message: input.hook_event_name }`);
  await using box = await gatedProject(
    Object.fromEntries(HOOKS.map((hook) => [`.gate/plugins/${hook}/p.ts`, code])),
  );
  const agent = box.session();
  const tool = { tool_name: "Read", tool_input: { file_path: box.path("a.ts") } };
  const events = {
    SessionStart: { source: "startup" },
    UserPromptSubmit: { prompt: "Hello" },
    PreToolUse: tool,
    PostToolUse: tool,
    SubagentStop: { agent_id: "one", agent_type: "general-purpose" },
    Stop: {},
    Notification: { message: "Waiting", notification_type: "permission_prompt" },
    SessionEnd: {},
  };
  const found = [];
  for (const [event, fields] of Object.entries(events)) {
    const reply = await agent.send(event, fields);
    found.push(Object.keys(reply).filter((key) => reply[key].includes(`[p] ${event}`)).join());
  }
  return found.join(" ");
}

Deno.test("a plugin gets each event's payload, and blocks where the event can", async () => {
  assertEquals(await channels(true), "context block deny block block block notice notice");
});

Deno.test("a plugin's message goes to the model where that does not keep it working", async () => {
  assertEquals(
    await channels(false),
    "context context context context notice notice notice notice",
  );
});

Deno.test("plugins run in name order, and one that breaks is passed over", async () => {
  const folder = ".paw/plugins/pre-tool-use";
  await using box = await gatedProject({
    [`${folder}/a.ts`]: plugin("process.exit(2)"),
    [`${folder}/b.mjs`]: 'export default { run: () => ({ message: "built" }) };',
    [`${folder}/b.ts`]: plugin('{ message: "hidden" }'),
    [`${folder}/c.d.ts`]: "{{",
    [`${folder}/d.ts`]: plugin('{ message: "last" }'),
    [`${folder}/helper.ts`]: "export const shared = 1;",
  });
  const agent = box.session();
  const { notice, ...reply } = await agent.before("Read", {});
  assertStringIncludes(notice, `${folder}/a.ts could not run`);
  assertEquals(reply, { context: "[b] built\n[p] last" });
  assertEquals(await agent.before("Read", {}), reply);
});

Deno.test("a run of a plugin's denials ends with the person being told", async () => {
  await using box = await gatedProject({
    ".gate/config.jsonc": { gates: { plugins: { maxDenials: 2 } } },
    ".gate/plugins/pre-tool-use/p.ts": plugin('{ block: input.tool_name === "Write" }'),
  });
  const agent = box.session();
  await assertDenied(agent);
  await agent.before("Bash", { command: "make" });
  await assertDenied(agent);
  await agent.before("Read", {});
  await assertDenied(agent);
  const { notice, ...reply } = await tryWrite(agent);
  assertEquals(reply, { context: "[p] Not allowed" });
  assertStringIncludes(notice, "pre-tool-use/p.ts objects to was not denied, after 2 denials");

  await assertDenied(agent.subagent("one"));
  await agent.prompt();
  await assertDenied(agent);
});
