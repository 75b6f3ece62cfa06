import { bold } from "@std/fmt/colors";
import { basename, join } from "@std/path";
import { agentStatuses } from "../agents/setup/inspect.ts";
import { findChecks } from "../checks/find/find_checks.ts";
import type { Found } from "../checks/find/found.ts";
import { labelOf } from "../checks/label.ts";
import { selectChecks } from "../checks/select/select_checks.ts";
import { IGNORE_FILES } from "../config/ignore_rules.ts";
import { explainProjectCode } from "../extensions/explain_enforcement.ts";
import { explainFormatters } from "../format/explain_formatters.ts";
import type { Check } from "../model/checks.ts";
import type { Config } from "../model/config.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { readText } from "../system/files.ts";
import { disarmGit } from "../system/git.ts";
import { clip, counted, listed } from "../text/wording.ts";
import { readTree, uncommittedChanges } from "../turn/tree.ts";
import { builtInGateRows } from "./cli/here.ts";
import { narrowTable } from "./cli/table.ts";

/** What would run here and why. It runs none of the project's code and writes nothing. */
export async function explainProject(project: Project, config: Config, { json = false } = {}) {
  await disarmGit(project.root);
  const found = await findChecks(project, config);
  const everything = await selectChecks(found);
  const sections: Record<string, string[][]> = {
    "Checks": [
      ...everything.selected.map(checkRow),
      ...everything.skipped.map((
        { check, note },
      ) => [labelOf(check), check.run, `skipped: ${note}`]),
    ],
    ...await forUncommittedChanges(project, found),
    ...found.leftOutOfCi.length > 0 && { "CI steps that are left out": leftOutRows(found) },
    "Formatters": await explainFormatters(project, config),
    "Project": [[project.root, project.gitFolder ? "" : "outside git: any edit runs every check"]],
    "Config": [
      ...config.sources.map((file) => [file]),
      ...config.problems.map((problem) => [`ignored: ${problem}`]),
    ],
    "Gates": await builtInGateRows(config),
    "The project's own gates, plugins and scripts": explainProjectCode(project, config),
    "Ignore rules": ignoreRows(project),
    "Agents": agentStatuses(project.root).map(({ title, status }) => [title, status]),
  };
  if (json) return JSON.stringify(sections, null, 2);
  return Object.entries(sections)
    .map(([title, rows]) =>
      rows.length ? `${bold(title)}\n${narrowTable(rows)}` : `${bold(title)}: none`
    )
    .join("\n\n");
}

function leftOutRows({ leftOutOfCi }: Found): string[][] {
  return leftOutOfCi.map(({ run, reason, file }) => {
    const lines = run.split("\n").map((line) => line.trim()).filter((line) => /^[^#]/.test(line));
    return [clip(lines.join("; "), 90), `it ${reason} (${basename(file)})`];
  });
}

function checkRow(check: Check): string[] {
  const notes = [
    `from ${check.source}`,
    `${check.timeout} s`,
    !check.required && "advisory",
    check.paths && `only for ${check.paths.join(" ")}`,
  ];
  return [labelOf(check), check.run, notes.filter(Boolean).join(", ")];
}

async function forUncommittedChanges(project: Project, found: Found) {
  if (!project.gitFolder || !found.checks.length) return undefined;
  const tree = await readTree(project.root, AbortSignal.timeout(20_000)).catch(() => undefined);
  const changes = tree && await uncommittedChanges(project.root, tree);
  if (!changes?.length) return undefined;
  const { selected, skipped, reasoning } = await selectChecks(found, changes);
  const lines = [
    ...reasoning,
    ...selected.map((check) => `runs ${labelOf(check)}: ${check.run}`),
    ...skipped.map(({ check, note }) => `skips ${labelOf(check)}: ${note}`),
  ];
  const files = counted(changes.length, "uncommitted file");
  return { [`At a stop, for the ${files}`]: lines.map((line) => [line]) };
}

function ignoreRows({ root }: Project): string[][] {
  return IGNORE_FILES.flatMap((name) => {
    const text = readText(join(root, name), MAX_CONFIG_BYTES);
    return text === undefined ? [] : [[name, listed(text.match(/^[^#\s].*/gm) ?? [])]];
  });
}
