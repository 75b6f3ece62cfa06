import { join } from "@std/path";
import type { Finding } from "../model/gates.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { readText } from "../system/files.ts";
import { ignoreRules, isGateFolder } from "./ignore_rules.ts";

/** Straight after a quote, it is more likely a string or prose about directives. */
const COMMENT_OPENER = String
  .raw`(?<!["'\x60]\{?|["'\x60]<!)(?:/[/*]|[({@]\*|\{-|--(?:\[\[)?|[#;%]|\{\{!|\.\.|::|\bREM\b)`;
/** These open a comment only at the start of a line. Elsewhere they open a string. */
const LINE_OPENER = String.raw`^[ \t]*(?:[*!]|["'](?=[ \t]))`;

/** An inline directive. Its groups are the gate's id, the rule, and `-nextline`. */
export const DIRECTIVE = new RegExp(
  String
    .raw`(?:${COMMENT_OPENER}|${LINE_OPENER})[*!]?[ \t]*(?:paw:)?gate:([\w*-]+)(?::([^\s:]+))?` +
    String.raw`[ \t]+ignore(-next-?line)?(?!\w|-\w)`,
  "gim",
);

/** Leaves out the findings of `gate` that an ignore file or an inline directive covers. */
export async function dropIgnored<F extends Finding>(
  project: Project,
  gate: string,
  findings: F[],
): Promise<F[]> {
  const exempt = await exemptPaths(project);
  const files = new Set(findings.flatMap(({ file }) => file ?? []));
  const covered = new Map([...files].map((file) => [file, directivesIn(project, file, gate)]));
  return findings.filter(({ file, line, rule = "*", message }) => {
    if (!file || !message) return true;
    const keys = [rule.toLowerCase(), "*"].flatMap((name) => [name, `${name} ${line}`]);
    return !exempt(file) && !keys.some((key) => covered.get(file)?.has(key));
  });
}

/** A test for the root-relative paths that no gate reads and that can always be edited. */
export async function exemptPaths(project: Project): Promise<(path: string) => boolean> {
  const ignored = await ignoreRules(project);
  return (path) => isGateFolder(path) || ignored(path);
}

/** What a file's directives cover for `gate`: `rule` for the whole file, else `rule line`. */
function directivesIn({ root }: Project, file: string, gate: string): Set<string> {
  const lines = readText(join(root, file), MAX_FILE_BYTES)?.split("\n") ?? [];
  const plain = (id: string) => id.toLowerCase().replaceAll("-", "");
  return new Set(lines.flatMap((text, index) => {
    if (!/gate:/i.test(text)) return [];
    return [...text.matchAll(DIRECTIVE)]
      .filter(([, id]) => id === "*" || plain(id) === plain(gate))
      .map(([, , rule = "*", next]) => `${rule.toLowerCase()}${next ? ` ${index + 2}` : ""}`);
  }));
}
