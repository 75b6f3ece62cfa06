// CI steps that ran a check and could fail the build, and no longer do.
import { CI_ACTION_KEY, CI_COMMAND_KEYS, CI_SOFTENERS } from "../catalog/strictness.ts";
import { CHECK_KINDS, type Weakening } from "../model/checks.ts";
import { kindOf, resolveCommand, type Step } from "../scripts/resolve.ts";
import type { Folder } from "../system/folder.ts";
import { lineHolding } from "../text/lines.ts";
import { unpaired } from "../text/pair_up.ts";
import { loadYaml, parseYaml } from "../text/yaml.ts";
import { checksLess } from "./changed_checks.ts";
import type { ChangedText } from "./changed_texts.ts";

/** One line of a CI step that runs a check. */
interface CiCheck {
  file: string;
  command: string;
  kind: string;
  steps: Step[];
  /** The setting that keeps it from failing the build. */
  softener?: string;
}

const NAMED_KIND = /(?<![a-z])(test|lint|typecheck)/;

/** `before` and `after` are the project's root. A step may move from one file to another. */
export async function softenedCi(
  files: ChangedText[],
  before: Folder,
  after: Folder,
): Promise<Weakening[]> {
  await loadYaml();
  const old = files.flatMap(({ path, before: text }) => checksIn(path, text, before));
  const present = files.flatMap(({ path, after: text }) => checksIn(path, text, after));
  const keys = [
    ({ file, command, softener }: CiCheck) => `${file} ${command} ${softener}`,
    ({ command, softener }: CiCheck) => `${command} ${softener}`,
  ];
  const came = unpaired(present, old, keys);
  const firm = present.filter(({ softener }) => !softener);

  return unpaired(old, present, keys).filter(({ softener }) => !softener).flatMap((was) => {
    const successors = came.filter(({ kind }) => kind === was.kind);
    const softened = successors.find(({ command }) => command === was.command);
    const doesAsMuch = ({ softener, steps }: CiCheck) =>
      !softener && (!was.steps.length || !steps.length || !checksLess(was.steps, steps));
    if (
      !softened &&
      (firm.some(({ command }) => command === was.command) || successors.some(doesAsMuch))
    ) {
      return [];
    }
    const now: CiCheck | undefined = softened ?? successors[0];
    const { path, after: text } = files.find(({ path }) => path === (now ?? was).file)!;
    const cause = now && (now.softener ?? now.command);
    return {
      kind: "CI softened",
      // Where a whole file went, or another step of the kind stays, that may be tidying up.
      blocks: !!now || !!text && !firm.some(({ kind }) => kind === was.kind),
      file: path,
      line: cause ? lineHolding(text, cause) : undefined,
      before: was.command,
      after: cause,
    };
  });
}

function checksIn(file: string, text: string, root: Folder): CiCheck[] {
  const seen = new Set<unknown>();
  function visit(node: unknown, key: string, softener?: string): CiCheck[] {
    if (typeof node === "string") {
      return checksOfStep(key, node, root).map((check) => ({ ...check, file, softener }));
    }
    // An alias can lead to one node any number of times.
    if (!node || typeof node !== "object" || seen.has(node)) return [];
    seen.add(node);
    const entries = Object.entries(node);
    const own = entries.find(([name, value]) =>
      typeof value !== "object" && CI_SOFTENERS[name] === String(value).replace(/[${} ]/g, "")
    );
    return entries.flatMap(([name, value]) =>
      visit(value, Array.isArray(node) ? key : name, own?.join(": ") ?? softener)
    );
  }
  return visit(parseYaml(text), "");
}

function checksOfStep(key: string, text: string, root: Folder): Omit<CiCheck, "file">[] {
  if (key === CI_ACTION_KEY) {
    const [command] = text.split("@");
    const kind = command.match(NAMED_KIND)?.[1];
    return kind ? [{ command, kind, steps: [] }] : [];
  }
  const lines = CI_COMMAND_KEYS.includes(key) ? text.replaceAll("\\\n", "").split("\n") : [];
  return lines.flatMap((line) => {
    const command = line.trim();
    const { steps } = resolveCommand(command.replace(/\$\{\{.*?\}\}/g, "value"), root);
    const kind = CHECK_KINDS.find((one) => steps.some((step) => kindOf(step) === one)) ??
      (steps.some(({ tool }) => tool?.starts) && command.match(NAMED_KIND)?.[1]);
    return kind ? { command, kind, steps } : [];
  });
}
