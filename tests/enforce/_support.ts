import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { sandbox } from "../support/sandbox.ts";
import { ROOT } from "../support/tools.ts";

export const GATE_FILE = ".gate/gates/no-bad.gate.ts";

/** A gate that reports each line with the word BAD, and notes each time it is loaded. */
export function badWordGate(
  { id = "no-bad", severity = "critical", finding = {}, head = "" } = {},
) {
  return `import { appendFileSync, readFileSync } from "node:fs";
${head}
appendFileSync(process.env.HOME + "/../loads", "x");
export const gate = {
  id: "${id}",
  severity: "${severity}",
  appliesTo: [".ts"],
  async check(context: any) {
    const findings = (await context.targetFiles(this.appliesTo)).flatMap((file: string) =>
      readFileSync(context.rootDir + "/" + file, "utf8").split("\\n").flatMap((text, index) =>
        !/\\bBAD\\b/.test(text) ? [] : {
          file, line: index + 1, rule: "word", message: "Bad word.", suggestion: "Remove it.",
          ...${JSON.stringify(finding)},
        }
      )
    );
    return { findings };
  },
};
`;
}

export function loads(box) {
  return box.read("../loads")?.length ?? 0;
}

/** A project with that gate, in which no other gate has anything to say at a stop. */
export function gatedProject(files = {}, options = {}) {
  return sandbox({
    [GATE_FILE]: badWordGate(),
    "../home/.config/gate/config.jsonc": {
      gates: { "verify": false, "remind-tests": false, "remind-release": false },
    },
    "a.ts": "one\ntwo\n",
    "b.ts": "three\n",
    ...files,
  }, options);
}

/** A session whose edit has left a violation in a.ts. */
export async function violating(box, options) {
  const agent = box.session(options);
  await agent.prompt();
  assert((await agent.edit("a.ts", "two", "two BAD")).block);
  return agent;
}

export function tryWrite(agent, name = "b.ts") {
  return agent.before("Write", { file_path: agent.box.path(name), content: "" });
}

export async function assertDenied(agent, name?) {
  assert((await tryWrite(agent, name)).deny, `a write to ${name ?? "b.ts"} was not denied`);
}

export async function assertAllowed(agent, name?) {
  assertEquals((await tryWrite(agent, name)).deny, undefined);
}

export async function pawProject(files = {}) {
  const box = await gatedProject(files, { tools: ["python3"] });
  await box.sh(`rm -r .gate && cp -R '${join(ROOT, "tests/fixtures/paw")}/.' .`);
  await box.commit();
  return box;
}
