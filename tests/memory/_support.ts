import { listFolder } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { CONFIG } from "../telemetry/_support.ts";

export function withMemory(files = {}, settings = {}) {
  return sandbox({ ...files, [CONFIG]: { memory: { enabled: true, ...settings } } });
}

/** The memories that a prompt brings to the model. */
export async function recalled(agent, prompt) {
  const { context = "" } = await agent.prompt(prompt);
  return context.split("\n").filter((line) => line.startsWith("- ")).map((line) => line.slice(2));
}

export async function listed(box, options) {
  const { stdout } = await box.gate(["memory", "list", "--json"], options);
  return JSON.parse(stdout);
}

export async function isOnDisk(box, text) {
  return (await box.run(["grep", "-rqi", text, box.home])).code === 0;
}

/** Adds `count` memories about a billing service to the project's file, and one damaged line. */
export async function fillMemory(box, count) {
  await box.gate(["memory", "add", "Remember that the billing service deploys to zone7 at night."]);
  const { name } = listFolder(`${box.state}/memory`).find(({ name }) => name.endsWith(".jsonl"));
  const file = `${box.state}/memory/${name}`;
  const line = box.read(file).split("\n").at(-1);
  const others = Array.from(
    { length: count - 1 },
    (_, n) => line.replaceAll("zone7", `rack${n}`).replace(/"id":"\w+"/, `"id":"${n}"`),
  );
  box.write({ [file]: [box.read(file), line.slice(0, -9), ...others].join("\n") });
}
