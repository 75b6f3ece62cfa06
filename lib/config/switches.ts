// The environment variables that change what a hook does. Only the person can set them: the agent
// hands a hook its own environment, not that of the model's shell.

/** Set for the agents that the plan runner starts: no stop gate, reminders or memory. */
export const PLAN_RUN_VARIABLE = "GATE_PLAN_RUN";

export function inPlanRun(): boolean {
  return Deno.env.get(PLAN_RUN_VARIABLE) === "1";
}

/** Set for those agents too: the tests that their task says to delete, a path on each line. */
export const PLAN_DELETES_VARIABLE = "GATE_PLAN_DELETES";

export function testsThatPlanDeletes(): string[] {
  return inPlanRun() ? Deno.env.get(PLAN_DELETES_VARIABLE)?.split("\n") ?? [] : [];
}

/** The assignment that turns the stop gate off, if there is one. */
export function verificationSwitchedOff(): string | undefined {
  return assignment("REQUIRE_VERIFICATION", /^(false|0|no|off)$/i);
}

export function runningAheadSwitchedOff(): boolean {
  return Deno.env.get("GATE_RUN_AHEAD") === "0";
}

/** The assignment that forces every stop through, if there is one. */
export function exitForced(): string | undefined {
  return assignment("FORCE_EXIT", /^(true|1|yes|on)$/i);
}

function assignment(suffix: string, values: RegExp): string | undefined {
  const name = [`GATE_${suffix}`, `ANVIL_${suffix}`].find((name) => Deno.env.get(name));
  const value = name && Deno.env.get(name)?.trim();
  return value && values.test(value) ? `${name}=${value}` : undefined;
}
