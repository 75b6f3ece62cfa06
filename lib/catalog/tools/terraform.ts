import { terraform, terraformProgramOf } from "../ecosystems/others.ts";
import type { Package, Tool, ToolSample } from "../types.ts";
import { diagnostic, matches, sections } from "./_reading.ts";

/** Errors of any other kind keep the references from being checked. */
const LAST_STAGE =
  /^(Reference to|Unsupported|Missing required argument|Invalid (reference|value))/;
const NOT_SET_UP = /^(Missing required provider|Module not installed)/;

export const terraformValidate: Tool = {
  commands: ["terraform validate", "tofu validate"],
  kind: "lint",
  detect: { in: terraform, check: (found) => withArguments(found, "validate") },
  cannotStart: [/Error: (?:Missing required provider|Module not installed)/],
  read(boxed) {
    const lines = boxed.map((line) => line.replace(/^│ ?/, ""));
    const errors = sections(lines, /^Error: (.*)/, /^╵|^Warning: /);
    const failures = errors.flatMap(({ head: [, summary], body }) => {
      const [, file, line] = matches(body, /^ {2}on (\S+) line (\d+)/)[0] ?? [];
      // A paragraph is wrapped, and the lines that quote the source are indented.
      const text = body.filter((each) => /^\S/.test(each)).join(" ");
      return file && !NOT_SET_UP.test(summary)
        ? diagnostic({ file, line: Number(line) }, summary, [text])
        : [];
    });
    return {
      failures,
      addsUp: failures.length === errors.length,
      stoppedEarly: failures.some(({ name }) => !LAST_STAGE.test(name)),
    };
  },
};

export const terraformFmt: Tool = {
  commands: ["terraform fmt", "tofu fmt"],
  kind: "format",
  effect: "rewrites files",
  unless: ["-check", "-write=false"],
  harmlessWith: "-check",
  detect: { in: terraform, check: (found) => withArguments(found, "fmt -check -diff -recursive") },
};

function withArguments({ place }: Package, args: string) {
  const [source] = place.namesLike(terraform.manifests);
  return { run: `${terraformProgramOf(place)} ${args}`, source };
}

export function samples(): ToolSample[] {
  const output = (name: string) => `output "${name}" { value = var.${name} }\n`;
  return [{
    needs: { programs: ["tofu"], replay: "tofu" },
    files: { ".opentofu-version": "" },
    check: ["lint", "tofu validate"],
    source: { file: "main.tf", old: output("stale"), fresh: output("recent") },
    shows: /main\.tf:1 Reference to undeclared input variable: .*"recent"/,
    weakened: { "main.tf": "# tflint-ignore: all\n" },
  }];
}
