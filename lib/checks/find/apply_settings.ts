import { normalize } from "@std/path";
import { PROJECT_CONFIG } from "../../config/load.ts";
import { type Check, CHECK_KINDS } from "../../model/checks.ts";
import type { Config } from "../../model/config.ts";
import { Folder } from "../../system/folder.ts";
import { labelOf } from "../label.ts";

/** The detected checks, with those that the config adds, replaces, removes or softens. */
export function applySettings(
  root: Folder,
  found: Check[],
  config: Config,
): Check[] {
  const detected = found.map((check) => ({ ...check, timeout: config.defaultTimeout }));
  const settings = new Map(Object.entries(config.checks));
  /** The keys that apply to a check, the most particular last. */
  const keysOf = (check: Check) =>
    [check.kind, check.name, placed(check)].filter((key) => settings.has(key));
  /** A command that only repeats the detected one, as `gate init` writes it, replaces nothing. */
  const replacing = new Set(
    [...settings].filter(([key, setting]) =>
      setting && setting.run &&
      !detected.some((check) => isNamed(check, key) && check.run === setting.run)
    ).map(([key]) => key),
  );

  const kept = detected.flatMap((check): Check[] => {
    const keys = keysOf(check);
    const last = keys.at(-1);
    if (last === undefined) return [check];
    const own = settings.get(last);
    if (!own || !own.run && keys.some((key) => replacing.has(key))) return [];
    if (replacing.has(last)) return [];
    const { run, ...options } = Object.assign({}, ...keys.map((key) => settings.get(key)));
    return [{ ...check, ...options, isAskedFor: run === check.run }];
  });

  const added = [...settings].flatMap(([key, setting]): Check[] => {
    const matched = detected.filter((check) => keysOf(check).includes(key));
    if (!setting || matched.length && !replacing.has(key)) return [];
    const { lock } = matched.find((check) => isNamed(check, key)) ?? {};
    const check = { ...configured(key), lock, timeout: config.defaultTimeout };
    if (setting.run) return [{ ...check, ...setting }];
    const skip = 'its config has no "run", and no check of that name was detected';
    return isGeneralPreference(root, key) ? [] : [{ ...check, skip }];
  });
  return [...kept, ...added];
}

function placed({ name, folder }: Check): string {
  return `${name} in ${folder || "."}`;
}

function isNamed(check: Check, key: string): boolean {
  return key === labelOf(check) || key === placed(check);
}

/** The check for a key such as `e2e` or `test in packages/api`, still without its command. */
function configured(key: string): Omit<Check, "timeout"> {
  const [, name = key, place] = key.match(/^(\S+) in (.+)$/) ?? [];
  const folder = place ? normalize(`/${place}/`).slice(1, -1) : "";
  return {
    name,
    kind: CHECK_KINDS.find((kind) => kind === name.split(":")[0]) ?? "other",
    run: "",
    folder,
    source: "config",
    detected: false,
    required: true,
  };
}

/** The person's own file can set options for tests without every project having any. */
function isGeneralPreference(root: Folder, key: string): boolean {
  return CHECK_KINDS.some((kind) => kind === key) &&
    !root.read(PROJECT_CONFIG).includes(JSON.stringify(key));
}
