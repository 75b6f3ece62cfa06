import { dirname, join } from "@std/path";
import { exists } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";

const FOLDER = ".gate/gates";

const TYPES = `export interface QualityGate {
  /** Directives, the config and \`dependsOn\` name the gate by this. */
  id: string;
  name?: string;
  /** A critical finding blocks the agent; a warning is only shown. */
  severity: "critical" | "warning";
  /** Suffixes such as ".ts", or globs. One that starts with "!" excludes. */
  appliesTo: string[];
  /** The ids of gates that run first. */
  dependsOn?: string[];
  check(context: GateContext): GateResult | Promise<GateResult>;
}

export interface GateContext {
  rootDir: string;
  mode: "full" | "changed-only";
  /** Null in a full run. */
  changedFiles: Set<string> | null;
  /** The files to check, relative to the root. \`scanDirs\` narrows a full run. */
  targetFiles(appliesTo?: string[], scanDirs?: string[]): Promise<string[]>;
  readFile(path: string): Promise<string>;
  /** Runs \`git <command>\` in a shell, and gives its trimmed output. */
  git(command: string): string;
}

export interface GateResult {
  findings: GateFinding[];
  /** Overrides the gate's own. */
  severity?: "critical" | "warning" | "info";
}

export interface GateFinding {
  file: string;
  line?: number;
  rule: string;
  message: string;
  /** How to fix it. The agent may edit a file that this names. */
  suggestion?: string;
  /** Editing \`file\` cannot fix it, so it denies no tool and only holds the stop. */
  indirectFix?: boolean;
}
`;

const example = (id: string) =>
  `import type { GateFinding, QualityGate } from "./types.d.ts";

export const gate: QualityGate = {
  id: "${id}",
  severity: "critical",
  appliesTo: [".js", ".jsx", ".ts", ".tsx"],

  async check(context) {
    const findings: GateFinding[] = [];
    for (const file of await context.targetFiles()) {
      const lines = (await context.readFile(file)).split("\\n");
      lines.forEach((text, index) => {
        if (!/^\\s*debugger\\b/.test(text)) return;
        findings.push({
          file,
          line: index + 1,
          rule: "debugger",
          message: "A debugger statement is left in.",
          suggestion: "Delete the line.",
        });
      });
    }
    return { findings };
  },
};
`;

/** Writes an example gate and, unless they are there, its types. Returns the gate's path. */
export function scaffold(root: string, id: string): string {
  if (!/^[a-z\d][\w-]*$/i.test(id)) {
    throw new UserError(`Cannot name a gate "${id}": expected letters, digits and hyphens`);
  }
  const path = `${FOLDER}/${id}.gate.ts`;
  if (exists(join(root, path))) throw new UserError(`Cannot write ${path}: it already exists`);
  const types = join(root, FOLDER, "types.d.ts");
  Deno.mkdirSync(dirname(types), { recursive: true });
  if (!exists(types)) Deno.writeTextFileSync(types, TYPES);
  Deno.writeTextFileSync(join(root, path), example(id));
  return path;
}
