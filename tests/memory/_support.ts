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
