import { run } from "../system/run.ts";

/** Gate's own switches and places are the person's to set, and a shell keeps the last three itself. */
const NOT_ADOPTED = /^(GATE_|ANVIL_|XDG_|(HOME|PWD|SHLVL|_)$)/;
const SETUP_MS = 10_000;

/** Gives this process, and so the checks, the variables that the agent's shell gets from `scripts`. */
export async function adoptShellEnvironment(scripts: string[], cwd: string): Promise<void> {
  const text = 'for script; do . "$script"; done >/dev/null; ' +
    'for name in $(compgen -e); do printf "%s=%s\\0" "$name" "${!name}"; done';
  const signal = AbortSignal.timeout(SETUP_MS);
  const { stdout } = await run(["bash", "-c", text, "gate", ...scripts], { cwd, signal });
  for (const entry of new TextDecoder().decode(stdout).split("\0")) {
    const [name, value] = entry.split(/=(.*)/s);
    if (value !== undefined && !NOT_ADOPTED.test(name)) Deno.env.set(name, value);
  }
}
