// Git's hooks, the programs that install them, and how each is told to skip them.
import { basename, dirname, join } from "@std/path";

export interface HookManager {
  /** Also its program, which has an `uninstall`. */
  name: string;
  /** Found in the path or the text of a hook that it runs. */
  sign: RegExp;
  /** The variables that skip it, each with the values that do. */
  switches: Record<string, RegExp>;
  /** The file that names its steps, where a switch is a list of the steps to skip. */
  stepsIn?: string;
  /** The project's own script, where the hook is a stub that is installed for every event. */
  scriptOf?(hook: string): string | undefined;
}

/** The hooks that can refuse each of git's commands. */
export const HOOKS_OF: Record<string, string[]> = {
  commit: ["pre-commit", "commit-msg"],
  push: ["pre-push"],
  merge: ["pre-merge-commit", "commit-msg"],
  pull: ["pre-merge-commit"],
  rebase: ["pre-rebase"],
  am: ["applypatch-msg", "pre-applypatch"],
};

const ANY = /./;

export const HOOK_MANAGERS: HookManager[] = [
  {
    name: "husky",
    sign: /husky/,
    switches: { HUSKY: /^0$/, HUSKY_SKIP_HOOKS: /^(1|true)$/ },
    scriptOf: (hook) =>
      basename(dirname(hook)) === "_" ? join(hook, "../..", basename(hook)) : undefined,
  },
  {
    name: "pre-commit",
    sign: /pre-commit\.com|pre_commit|pre-commit (run|hook-impl)/,
    switches: { SKIP: ANY },
    stepsIn: ".pre-commit-config.yaml",
  },
  { name: "prek", sign: /\bprek\b/, switches: { SKIP: ANY, PREK_SKIP: ANY } },
  {
    name: "lefthook",
    sign: /lefthook/,
    switches: { LEFTHOOK: /^(0|false)$/, LEFTHOOK_EXCLUDE: ANY },
  },
  {
    name: "overcommit",
    sign: /overcommit/i,
    switches: { OVERCOMMIT_DISABLE: /^[1-9]/, SKIP: ANY },
  },
  {
    name: "simple-git-hooks",
    sign: /SIMPLE_GIT_HOOKS/,
    switches: { SKIP_SIMPLE_GIT_HOOKS: /^1$/ },
  },
];
