import { sandbox } from "./sandbox.ts";

/** A Node project with one passing test. Each run of a script adds its name to `../runs`. */
export function nodeProject(scripts = { test: "node --test" }) {
  const counted = Object.entries(scripts)
    .map(([name, command]) => [name, `echo ${name} >> "$HOME/../runs" && ${command}`]);
  return {
    "package.json": { name: "sample", type: "module", scripts: Object.fromEntries(counted) },
    "add.js": "export const add = (a, b) => a + b;\n",
    "add.test.js": [
      'import assert from "node:assert";',
      'import { test } from "node:test";',
      'import { add } from "./add.js";',
      "",
      'test("adds two numbers", () => assert.equal(add(1, 2), 3));',
      "",
    ].join("\n"),
  };
}

/** The scripts of {@linkcode nodeProject} that have run, in name order. */
export function runs(box) {
  return box.read("../runs")?.trim().split("\n").sort() ?? [];
}

/** A sandbox whose `agent` has broken the test of {@linkcode nodeProject} and not yet stopped. */
export async function brokenTurn(config, sessionOptions) {
  const box = await sandbox({ ...nodeProject(), ...config && { ".gate/config.jsonc": config } });
  box.agent = box.session(sessionOptions);
  await box.agent.prompt();
  await box.agent.edit("add.js", "a + b", "a - b");
  return box;
}
