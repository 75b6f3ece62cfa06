import { basename, dirname, join } from "@std/path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { allGates } from "../../gates/mod.ts";
import { findChecks } from "../checks/find/find_checks.ts";
import type { Found } from "../checks/find/found.ts";
import { labelOf } from "../checks/label.ts";
import { selectChecks, type Selection } from "../checks/select/select_checks.ts";
import { PROJECT_CONFIG } from "../config/load.ts";
import { configSchema } from "../config/schema.ts";
import type { Check, CheckResult } from "../model/checks.ts";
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
    const text = configText(await selectChecks(found), found, gates);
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
function configText({ selected: checks, skipped }: Selection, found: Found, gates: Gate[]): string {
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
    ...suggestions(skipped, found, checks),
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

/** Commented entries for what gate leaves out. Where it found nothing, they show what to fill in. */
function suggestions(
  skipped: CheckResult[],
  { leftOutOfCi, root }: Found,
  taken: Check[],
): string[] {
  const entry = (key: string, run: string, note: string) =>
    `    // ${JSON.stringify(key)}: ${JSON.stringify(run)}, // ${note.replace(/[\r\n]/g, " ")}`;
  const unfit = skipped.map(({ check, note = "" }) =>
    entry(labelOf(check), check.run || (check.insteadOf ?? ""), `Left out: ${note.split(";")[0]}`)
  );
  const fromCi = leftOutOfCi.map(({ run, folder, reason, file }, index) => {
    const { path } = root.at(folder);
    const key = `ci:${index + 1}${path && root.has(path) ? ` in ${path}` : ""}`;
    return entry(key, run.trim(), `Left out of ${basename(file)}: it ${reason}`);
  });
  const examples = taken.length || unfit.length ? [] : [
    entry("test", "./run-tests", "No check was found. Put the project's own commands here"),
    entry("lint", "./run-linter", "Any command that exits with 0 when all is well"),
  ];
  return [...examples, ...unfit, ...fromCi];
}
