import { relative } from "@std/path";
import { escape } from "@std/regexp";
import { pathsUp } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import { type FoundCheck, KINDS } from "../ecosystems/_ecosystem.ts";
import { commandsIn } from "../ecosystems/_side_effects.ts";
import { ecosystemNamed } from "../ecosystems/mod.ts";

const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;

/** Keeps one check where several would run the same suite, and gives each a name of its own. */
export function settleOverlaps(found: FoundCheck[]): FoundCheck[] {
  const groups = Map.groupBy(found, ({ kind, folder }) => `${kind} ${folder}`);
  for (const [key, group] of groups) groups.set(key, named(withoutRepeats(group)));
  const checks = [...groups.values()].flat();
  for (const check of checks) {
    const whole = pathsUp(check.folder).slice(1)
      .flatMap((folder) => groups.get(`${check.kind} ${folder}`) ?? [])
      .find((above) => entersAndRuns(above, check)) ??
      KINDS.flatMap((kind) =>
        kind === check.kind ? [] : groups.get(`${kind} ${check.folder}`) ?? []
      )
        .find(({ commands }) =>
          !check.commands && commands?.flatMap(commandsIn).includes(check.run)
        );
    if (whole) check.partOf ??= { folder: whole.folder, run: whole.run };
  }
  return checks;
}

/** Of checks of one kind in one folder. */
function withoutRepeats(group: FoundCheck[]): FoundCheck[] {
  if (group.length === 1) return group;
  const runnable = group.filter((check) =>
    !check.skip && (!isTarget(check) || which(check.ecosystem!))
  );
  let kept = runnable.length ? runnable : group;
  for (const caller of kept.filter(({ commands }) => commands).reverse()) {
    if (!kept.includes(caller)) continue;
    const others = kept.filter((check) => check !== caller);
    const { commands = [] } = caller;
    // The plain command can be narrowed, and is what an agent types.
    if (commands.every((command) => others.some(({ run }) => run === command))) {
      kept = others;
      continue;
    }
    const repeated = others.filter((check) => commands.some((command) => calls(command, check)));
    // A target that names no known tool still knows better than a guess.
    const overrules = !repeated.length && isTarget(caller) &&
      !commands.some((command) => /\bcd |\s-C/.test(command));
    kept = kept.filter((check) => !repeated.includes(check) && !(overrules && !check.commands));
  }
  return kept;
}

function isTarget({ ecosystem }: FoundCheck): boolean {
  return !!ecosystemNamed(ecosystem)?.runsTasks;
}

/** Whether `command` starts the tool or the script that `check` does. */
function calls(command: string, check: FoundCheck): boolean {
  const [program, ...rest] = toolCall(check).split(" ");
  const verb = rest.find((word) => /^[a-z][\w:-]*$/.test(word) && !/^(run|task|src)$/.test(word));
  const tool = PACKAGE_MANAGERS.test(program) ? "(npm|pnpm|yarn|bun)" : escape(program);
  const call = new RegExp(`(^|[\\s/])${tool}${verb ? `\\s(.*\\s)?${escape(verb)}` : ""}(\\s|$)`);
  return call.test(command) || check.commands?.length === 1 && check.commands[0] === command;
}

function toolCall({ run }: FoundCheck): string {
  return run.replace(/^((poetry|pdm|pipenv) run |python3 -m |sh |\.\/)+/, "");
}

/** As `cd web && npm test` and `make -C web test` do. */
function entersAndRuns(whole: FoundCheck, part: FoundCheck): boolean {
  if (!whole.commands?.some((command) => /\bcd |\s-(C|-prefix|-dir|-cwd)/.test(command))) {
    return false;
  }
  const place = escape(relative(`/${whole.folder}`, `/${part.folder}`));
  const entering = `(?:\\bcd|-C|--prefix|--dir|--cwd)[ =]+(?:\\./)?${place}/?`;
  // A script's commands come apart at `&&`, and a recipe's lines stay whole.
  const text = whole.commands.join("\n").replace(/^(\(?cd \S+)\n/gm, "$1 && ");
  const lines = text.match(new RegExp(`^.*${entering}(?=[ ;]|$).*`, "gm")) ?? [];
  return lines.some((line) => calls(line, part));
}

function named(group: FoundCheck[]): FoundCheck[] {
  return group.map((check, index) =>
    index ? { ...check, name: `${check.kind}:${toolCall(check).split(" ")[0] || index}` } : check
  );
}
