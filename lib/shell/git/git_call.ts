import { parseOptions } from "../../text/parse_options.ts";
import type { Invocation } from "../types.ts";
import { pathIn, programOf, UNKNOWN, wordSet } from "../words.ts";

export interface GitCall {
  /** The subcommand. */
  name: string;
  rest: string[];
  /** `git` and the options before the subcommand. */
  prefix: string[];
  /** Where it works, after `-C`. */
  folder?: string;
  /** From `--git-dir` or `GIT_DIR`. */
  gitFolder?: string;
  /** Config that holds for this call alone. */
  settings: [key: string, value: string][];
}

const VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";

/** The options of `git commit` that take a value. */
export const COMMIT_VALUED = "-m --message -F --file -C -c --reuse-message --reedit-message " +
  "--author --date --fixup --squash -t --template --trailer --cleanup -S? -u?";

/** Git ignores an alias that has the name of one of its commands. */
export const GIT_SUBCOMMANDS = wordSet(`
  add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore
  check-ref-format checkout checkout-index cherry cherry-pick clean clone commit commit-tree config
  count-objects describe diff diff-files diff-index diff-tree difftool fast-export fast-import fetch
  filter-branch for-each-ref format-patch fsck gc grep hash-object help init lfs log ls-files
  ls-remote ls-tree maintenance merge merge-base merge-file merge-tree mergetool mv name-rev notes
  prune pull push range-diff read-tree rebase reflog remote repack replace rerere reset restore
  rev-list rev-parse revert rm shortlog show show-branch show-ref sparse-checkout stash status
  submodule subtree switch symbolic-ref tag update-index update-ref var verify-commit verify-tag
  version whatchanged worktree write-tree`);

/** Takes a git command apart. Undefined for another program, and for `git --help push`. */
export function gitCall({ args, folder, env }: Invocation): GitCall | undefined {
  if (programOf(args) !== "git") return undefined;
  const { given, operands, has, value } = parseOptions(args.slice(1), VALUED, true);
  if (!operands.length || has("-h", "--help", "-v", "--version")) return undefined;
  const settings: GitCall["settings"] = [];
  for (let at = 0; at < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${at}`]; at++) {
    settings.push([env[`GIT_CONFIG_KEY_${at}`], env[`GIT_CONFIG_VALUE_${at}`] ?? ""]);
  }
  for (const { name, value = "" } of given) {
    const [key, setting = "true"] = value.split(/=(.*)/s);
    if (name === "-C" && value) folder = pathIn(folder, value);
    if (name === "-c") settings.push([key, setting]);
    if (name === "--config-env") settings.push([key, env[setting] ?? UNKNOWN]);
  }
  const named = value("--git-dir") ?? env.GIT_DIR;
  const gitFolder = pathIn(folder, named);
  return {
    name: operands[0],
    rest: operands.slice(1),
    prefix: args.slice(0, -operands.length),
    folder: named && !gitFolder ? undefined : folder,
    gitFolder,
    settings,
  };
}
