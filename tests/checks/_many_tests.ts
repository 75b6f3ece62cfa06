import { sandbox } from "../support/sandbox.ts";

export const ATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: "1" };
export const MODULES = Array.from({ length: 13 }, (_, index) => `m${index}`);

/** A test file that notes its run beside the project, and then asserts `holds`. */
function testOf(name, imports, holds, first = "") {
  return `import assert from "node:assert";
import { test } from "node:test";
import { note, untilReleased } from "../marks.js";
${imports}
test("${name}", async () => { note("${name}"); ${first} assert(${holds}); });
`;
}

/**
 * Too many test files to run whole unasked. `far` has a helper read the text of `m0`, which no import
 * shows. It takes over three seconds, and does not end while `../hold` exists.
 */
export function manyTests(more = {}, options = {}) {
  const hidden = 'await import("../marks.js").then(({ load }) => load("m0"))';
  return sandbox({
    "package.json": { type: "module", scripts: { test: "node --test --test-concurrency=4" } },
    ".gate/config.jsonc": { format: { when: "never" } },
    "marks.js": `import fs from "node:fs";
export const note = (name) => fs.appendFileSync(process.env.HOME + "/../ran", name + "\\n");
export const load = (name) => fs.readFileSync("src/" + name + ".js", "utf8");
export async function untilReleased() {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  for (await pause(3100); fs.existsSync(process.env.HOME + "/../hold");) await pause(20);
}
`,
    ...Object.fromEntries(MODULES.flatMap((name) => [
      [`src/${name}.js`, "export const value = 1; // plain\n"],
      [`src/${name}.test.js`, testOf(name, `import { value } from "./${name}.js";`, "value === 1")],
    ])),
    "src/far.test.js": testOf("far", "", `(${hidden}).includes("plain")`, "await untilReleased();"),
    ...more,
  }, options);
}

/** The tests that have run since the last call. */
export function takeRan(box) {
  const names = box.read("../ran")?.split("\n").filter(Boolean) ?? [];
  box.write({ "../ran": "" });
  return names.sort();
}

export function followUps(box) {
  return box.log().map(({ message }) => message).filter((text) => text.startsWith("follow-up: "));
}
