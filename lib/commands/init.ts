import { dirname, join } from "@std/path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { allGates } from "../../gates/mod.ts";
import { findChecks } from "../checks/find/find_checks.ts";
import { labelOf } from "../checks/label.ts";
import { selectChecks } from "../checks/select/select_checks.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import { configSchema } from "../config/schema.ts";
import type { Check } from "../model/checks.ts";
import type { Gate } from "../model/gates.ts";
import { exists } from "../system/files.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";
import { here } from "./cli/here.ts";

const SCHEMA_FILE = "config.schema.json";

export const command: Command = {
  summary: `Write what is detected here to ${PROJECT_CONFIG}`,
  details: "It also writes a JSON Schema for editors beside it. An existing config is kept.",
  flags: DRY_RUN,
  async run(_args, flags) {
    const { project, config } = await here();
    const found = await findChecks(project, { ...config, checks: {} });
    const gates = await allGates();
    const text = configText((await selectChecks(found)).selected, gates);
    if (flags["dry-run"]) {
      console.log(text.trimEnd());
      return 0;
    }

    const file = join(project.root, PROJECT_CONFIG);
    const schema = toJsonSchema(configSchema(gates), { errorMode: "ignore" });
    Deno.mkdirSync(dirname(file), { recursive: true });
    writeAtomic(join(dirname(file), SCHEMA_FILE), `${JSON.stringify(schema, null, 2)}\n`);
    if (exists(file)) console.log(`Kept ${file}, and refreshed ${SCHEMA_FILE} beside it.`);
    else {
      writeAtomic(file, text);
      console.log(`Wrote ${file}. To see its effect: gate --dry-run`);
    }
    return 0;
  },
};

/** A name that several checks share stays detected, since config holds one command for a name. */
function configText(checks: Check[], gates: Gate[]): string {
  const isAlone = (check: Check) =>
    !check.folder && checks.filter(({ name }) => name === check.name).length === 1;
  const entries = checks.filter(isAlone)
    .map(({ name, run }) => `    ${JSON.stringify(name)}: ${JSON.stringify(run)}`);
  const others = checks.filter((check) => !isAlone(check))
    .map((check) => `    // Detected: ${labelOf(check)}: ${check.run}`.replace(/[\r\n]/g, " "));
  const optional = gates.filter(({ optIn }) => optIn).map(({ id }) => `    // "${id}": true,`);
  return [
    "{",
    `  "$schema": "./${SCHEMA_FILE}",`,
    '  // A command, false, or { "run", "required", "timeout", "paths" }.',
    '  "checks": {',
    ...others,
    entries.join(",\n"),
    "  },",
    '  // true, false, "warning" or "critical". gate gates lists them all.',
    '  "gates": {',
    // As comments: `false` would override what the person's own config switches on.
    ...optional,
    "  }",
    "}\n",
  ].filter(Boolean).join("\n");
}
