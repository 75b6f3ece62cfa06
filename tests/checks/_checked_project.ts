import { sandbox } from "../support/sandbox.ts";

/** A committed project whose only check is `run`, named `test`. Nothing in it is formatted. */
export function checkedProject(run, files = {}, { timeout, stop, checks, ...options } = {}) {
  const config = {
    checks: { test: { run, timeout }, lint: false, typecheck: false, ...checks },
    format: { when: "never" },
    stop,
  };
  return sandbox({ ".gate/config.jsonc": config, "notes.txt": "", ...files }, options);
}

/** Plays a turn that writes `files`, by default one that no check reads, and gives the reply. */
export async function playTurn(box, files = { "notes.txt": crypto.randomUUID() }, options) {
  const agent = box.session(options);
  await agent.prompt();
  for (const [name, content] of Object.entries(files)) await agent.write(name, content);
  return { agent, ...await agent.stop() };
}

/** What gate logged about copies of the snapshot. */
export function copyLog(box) {
  return box.log().map(({ message }) => message).filter((text) => text.startsWith("blame: "));
}

export const ONLY_OLD = "They need fixing only if that was your task";
export const ONE_OF_EACH = "failed: 1 new, and 1 ";

/** A node:test file with one test for each expression, which has to be true. */
export function nodeTests(tests, preamble = "") {
  return [
    'const assert = require("node:assert");',
    'const { test } = require("node:test");',
    preamble,
    ...Object.entries(tests).map(([name, holds]) => `test("${name}", () => assert(${holds}));`),
    "",
  ].join("\n");
}
