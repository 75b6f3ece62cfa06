import { tool } from "../tools.ts";

const DEADLINE_SECONDS = 240;

/** Runs a client against `model` and closes that. Gives what the client printed and the model saw. */
export async function runClient(box, model, [name, ...args], { input = "", env, cwd }) {
  await using _closing = model;
  const child = box.spawn([tool(name), ...args], {
    cwd,
    env: { SHELL: "/bin/bash", NO_COLOR: "1", ...model.env, ...env },
  });
  const deadline = setTimeout(() => child.kill(), DEADLINE_SECONDS * 1000);
  const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, ...streams } = await child.output();
  clearTimeout(deadline);
  await fed;
  const [stdout, stderr] = [streams.stdout, streams.stderr].map((b) => new TextDecoder().decode(b));
  const { requests, subagentRequests } = model;
  return { code, stdout, stderr, requests, subagentRequests, shown: model.shown() };
}
