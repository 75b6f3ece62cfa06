import * as v from "valibot";
import type { ConfigurableGate, GateOptions } from "../model/config.ts";

const text = v.pipe(v.string(), v.trim(), v.nonEmpty("expected some text"));
const texts = v.array(text);
const positive = v.pipe(v.number(), v.gtValue(0, "expected a number above 0"));
// A timer that overflows fires at once, so a huge timeout counts as a day.
const upTo = (most: number) => v.pipe(positive, v.transform((value) => Math.min(value, most)));
const seconds = upTo(86_400);
const milliseconds = upTo(86_400_000);
const severity = v.picklist(["critical", "warning", "ask"]);

/** An object whose keys are all optional and all known. */
function settings<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.partial(v.strictObject(entries));
}

/** Any keys. Valibot's own record would take a list for an object with numbers as keys. */
function byName<Value extends v.GenericSchema>(value: Value) {
  return v.record(
    v.pipe(v.string(), v.regex(/\D/, "expected an object with names as keys")),
    value,
  );
}

function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description(description));
}

/** A gate's options have the types of their defaults. */
function gateSetting(defaults: GateOptions = {}) {
  const options = Object.entries(defaults).map(([name, value]) => {
    if (typeof value === "object") return [name, texts];
    if (typeof value === "boolean") return [name, v.boolean()];
    if (typeof value === "number") return [name, name === "timeout" ? seconds : positive];
    return [name, text];
  });
  const entries: v.ObjectEntries = { ...Object.fromEntries(options), severity };
  return v.union([v.boolean(), severity, settings(entries)]);
}

const check = settings({ run: text, required: v.boolean(), timeout: seconds, paths: texts });
const formatCommand = v.strictObject({
  run: v.pipe(texts, v.nonEmpty("expected a command")),
  rewrites: v.optional(v.boolean()),
});
const stopScript = v.strictObject({
  script: text,
  name: v.optional(text),
  timeout: v.optional(milliseconds),
  enabled: v.optional(v.boolean()),
});

const honcho = v.strictObject({
  url: v.pipe(text, v.regex(/^https?:\/\/[^/\s]\S*$/, "expected an http or https address")),
  workspace: v.optional(
    v.pipe(text, v.regex(/^[\w-]{1,512}$/, "expected letters, digits, _ or -")),
  ),
  apiKey: v.optional(text),
});

/** Keys that a repository may not set: they decide where the person's data goes. */
export const USER_ONLY_KEYS = ["telemetry", "memory"];

export function configSchema(gates: readonly ConfigurableGate[]) {
  const builtIn = gates.map(({ id, options }) => [id, v.optional(gateSetting(options))]);
  return settings({
    $schema: v.string(),
    checks: described(
      byName(v.union([v.literal(false), text, check])),
      "Commands that must pass before a stop, by name. false removes a detected one.",
    ),
    stop: described(
      settings({
        maxBlocks: v.pipe(positive, v.integer("expected a whole number")),
        oldFailures: v.picklist(["once", "block"]),
        pause: v.boolean(),
        wait: v.picklist(["related", "all"]),
        runAhead: v.boolean(),
      }),
      "How long a stop is held.",
    ),
    format: described(
      settings({
        when: v.picklist(["edit", "stop", "never"]),
        timeout: seconds,
        use: byName(v.union([v.literal(false), text, formatCommand])),
      }),
      "When files are formatted, and by what.",
    ),
    gates: described(
      v.objectWithRest(Object.fromEntries(builtIn), gateSetting()),
      "Switches a gate on or off, or sets its severity and options.",
    ),
    runners: described(
      byName(text),
      "The command that runs project gates with a given file suffix.",
    ),
    hooks: described(
      settings({ builtin: byName(v.boolean()), Stop: v.array(stopScript) }),
      "The project's own stop scripts.",
    ),
    notify: described(v.boolean(), "Desktop notifications."),
    telemetry: described(
      v.union([v.boolean(), settings({ enabled: v.boolean(), path: text })]),
      "Subagent token counts, kept on this machine. User config only.",
    ),
    memory: described(
      settings({ enabled: v.boolean(), honcho }),
      "Memories across sessions. User config only.",
    ),
  });
}

export type ConfigFile = v.InferOutput<ReturnType<typeof configSchema>>;
