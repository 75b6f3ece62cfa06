import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { killHook } from "../support/waiting.ts";
import { GATE_FILE, gatedProject, tryWrite } from "./_support.ts";

const FILES = ["a.ts", "b.ts"];

/** Quotes each bad line, and each such line names who wrote it. */
const QUOTING_GATE = `export const gate = { id: "quote", async check({ targetFiles, readFile }) {
  const findings = [];
  for (const file of await targetFiles([".ts"])) {
    (await readFile(file)).split("\\n").forEach((message, index) => {
      if (message.startsWith("BAD")) findings.push({ file, line: index + 1, message });
    });
  }
  return { findings };
} };`;

const edit = fc.record({
  by: fc.constantFrom(0, 1),
  file: fc.constantFrom(...FILES),
  adds: fc.constantFrom("BAD", "BAD", "fine"),
  /** The hook after the edit is killed after this many writes. */
  killAfter: fc.option(fc.integer({ min: 1, max: 8 }), { freq: 2, nil: undefined }),
});
const outside = fc.record({
  script: fc.constantFrom(
    "rm -f a.ts",
    "git checkout -q .",
    "[ ! -e a.ts ] || mv a.ts b.ts",
    "echo clean > b.ts",
    `echo >> ${GATE_FILE}`,
  ),
});

/** Says whether the kill landed. */
async function killedEdit(agent, file, content, writes) {
  const { box } = agent;
  const call = { tool_name: "Write", tool_input: { file_path: box.path(file), content } };
  if ((await agent.send("PreToolUse", call)).deny) return false;
  const tool_response = { originalFile: box.read(file) ?? null };
  box.write({ [file]: content });
  return await killHook(agent, "PostToolUse", { ...call, tool_response }, writes);
}

/** Follows each denial's own advice until a write elsewhere is allowed, and counts the denials. */
async function findWayOut(agent, name) {
  const { box } = agent;
  for (let denials = 0;; denials++) {
    const { deny } = await tryWrite(agent, "elsewhere.txt");
    if (!deny) return denials;
    assert(denials < 4, `No way out of: ${deny}`);
    const listed = [...deny.matchAll(/^(\S+):(\d+) \[quote] (.*)$/gm)];
    for (const [, file, line, text] of listed) {
      assertEquals(box.read(file).split("\n")[line - 1], text);
      assert(text.includes(name) || text.includes("unrecorded"), `${name} is denied for ${text}`);
    }
    const [[, file]] = listed;
    const rest = box.read(file).split("\n").filter((text) => !listed.some((l) => l[3] === text));
    assertEquals((await agent.write(file, rest.join("\n"))).deny, undefined);
  }
}

Deno.test("whatever two sessions and a person do, each session has a way out", async () => {
  let denials = 0;
  let kills = 0;
  const steps = fc.array(fc.oneof(edit, edit, outside), { minLength: 8, maxLength: 10 });
  const property = fc.asyncProperty(steps, async (sequence) => {
    await using box = await gatedProject({
      [GATE_FILE]: QUOTING_GATE,
      // The bound on denials would be a way out of anything.
      ".gate/config.jsonc": { gates: { violations: { maxDenials: 1000 } } },
    });
    const names = ["first", "second"];
    const agents = names.map((id) => box.session({ id }));
    for (const agent of agents) await agent.prompt();
    for (const [index, { script, by, file, adds, killAfter }] of sequence.entries()) {
      const author = killAfter === undefined ? names[by] : "unrecorded";
      const content = `${adds} ${author} ${index}\n${script ? "" : box.read(file) ?? ""}`;
      if (script) await box.sh(script);
      else if (killAfter === undefined) await agents[by].write(file, content);
      else if (await killedEdit(agents[by], file, content, killAfter)) kills++;
    }
    for (const [index, agent] of agents.entries()) denials += await findWayOut(agent, names[index]);
  });
  await fc.assert(property, { seed: 4, numRuns: 6, endOnFailure: true });
  assert(denials > 0);
  assert(kills > 0, "Every hook finished before its kill");
});
