import { lookUp } from "../text/fields.ts";
import { parseOptions } from "../text/parse_options.ts";
import { gitCall } from "./git/git_call.ts";
import type { Invocation } from "./types.ts";
import { isKnown, isSystemProgram, programOf, wordSet } from "./words.ts";

/** The programs that no argument makes write a file or start another. */
const PURE_READERS = wordSet(`
  : [ basename cat cd cksum cmp column comm cut date declare df diff dirname du echo egrep exit
  expand export expr false fgrep fold grep head hexdump id jq local ls mapfile md5 md5sum nl nproc
  od paste popd pr printenv printf ps pushd pwd read readarray readlink readonly realpath return
  rev seq set sha1sum sha256sum shasum shift sleep stat strings tac tail test tr true type typeset
  uname unset wait wc whereis which whoami`);

/** Other variables, such as `PATH` or `GIT_EXTERNAL_DIFF`, can make a reader run anything. */
const HARMLESS_VARIABLE =
  /^(LANG|LC_\w+|TZ|TERM|COLUMNS|IFS|CI|NO_COLOR|FORCE_COLOR|GIT_OPTIONAL_LOCKS|[a-z_]+)$/;

const SED_ADDRESS = String.raw`(\d+(~\d+)?|\+\d+|\$|/([^/\\]|\\.)*/I?)`;
const SED_PIECE = new RegExp(
  String.raw`${SED_ADDRESS}|s([/|#,@])((?!\4)[^\\]|\\.)*\4((?!\4)[^\\]|\\.)*\4[gpI\d]*|` +
    String.raw`[pdqQnNl=,!;{}\s]`,
  "gy",
);

const GIT_READERS = wordSet(`
  annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files
  diff-index diff-tree for-each-ref grep log ls-files ls-tree merge-base name-rev range-diff
  rev-list rev-parse shortlog show show-branch show-ref status version whatchanged`);
const GIT_LISTING =
  /^(-[alrvn]+\d*|--(list|all|remotes|verbose|show-current|(no-)?(color|contains|merged)|points-at|sort|format)(=.*)?)$/;

const without = (pattern: RegExp) => (words: string[]) => !words.some((word) => pattern.test(word));

/** The programs that only read with some arguments, each with the test of them. */
const READS_WITH: Record<string, (words: string[]) => boolean> = {
  awk: without(/^-(?![Fv])|system|getline|@|^(?=(.*?print))\1.*[>|]/s),
  command: ([flag]) => /^-[vV]$/.test(flag),
  env: (words) => !words.length,
  fd: without(/^-\w*[xX]|^--exec/),
  file: without(/^-\w*C|^--comp/),
  find: without(/^-(delete|exec|ok|fprint|fls)/),
  gate,
  rg: without(/^--(pre|hostname-bin)(=|$)/),
  sed,
  sort: without(/^-\w*o|^--(o|co)/),
  tree: without(/^-\w*[oR]/),
  uniq: (words) => parseOptions(words, "-f -s -w").operands.length < 2,
  xxd: (words) => parseOptions(words, "-c -g -l -s").operands.length < 2,
};

/** Whether the program itself is sure to change no file, whatever its redirects do. */
export function isReader(call: Invocation): boolean {
  const { args, env } = call;
  if (!args.length) return true;
  const program = programOf(args);
  if (!isSystemProgram(args[0]) && program !== "gate") return false;
  const harmless = ([name, value]: [string, string]) =>
    HARMLESS_VARIABLE.test(name) || /^(GIT_)?PAGER$/.test(name) && /^(cat)?$/.test(value);
  if (!Object.entries(env).every(harmless)) return false;
  if (PURE_READERS.has(program)) return true;
  // An unknown word that starts with known text cannot turn out to be an option.
  if (args.some((word) => !isKnown(word[0] === "-" ? word : word[0] ?? ""))) return false;
  return program === "git" ? git(call) : lookUp(READS_WITH, program)?.(args.slice(1)) ?? false;
}

function sed(words: string[]): boolean {
  const { given, operands } = parseOptions(words, "-e --expression");
  const scripts = given.flatMap(({ value }) => value ?? []);
  return given.every(({ name }) => /^(-[neErsuz]|--(quiet|silent|expression))$/.test(name)) &&
    (scripts.length ? scripts : operands.slice(0, 1))
      .every((script) => script.length < 1000 && !script.replace(SED_PIECE, ""));
}

function git(call: Invocation): boolean {
  const parsed = gitCall(call);
  if (!parsed) return call.args.length === 2 && call.args[1] === "--version";
  const { name, rest, settings, prefix } = parsed;
  if (settings.some(([key]) => !/^(color\.|core\.quotepath$)/i.test(key))) return false;
  if (!without(/^--(output|exec-path|open-files)|^-O/)([...prefix, ...rest])) return false;
  const { operands, has } = parseOptions(rest, "--contains --merged --no-merged --points-at");
  switch (name) {
    case "branch":
    case "tag":
      return rest.every((word) => word[0] !== "-" || GIT_LISTING.test(word)) &&
        (!operands.length || has("-l", "--list"));
    case "config":
      return has("--get", "--get-all", "--get-regexp", "-l", "--list") ||
        ["get", "list"].includes(operands[0]) || rest.length === 1 && operands.length === 1;
    case "remote":
      return !operands.length || operands[0] === "get-url";
    case "reflog":
      return !operands.length || operands[0] === "show";
    case "stash":
    case "worktree":
      return ["list", "show"].includes(rest[0]);
    default:
      return GIT_READERS.has(name);
  }
}

function gate(words: string[]): boolean {
  const { operands: [name, action], has } = parseOptions(words);
  return has("--help", "-h", "--version", "--dry-run") ||
    ["status", "log", "gates", "stats", "help"].includes(name) ||
    name === "violations" && !action || name === "trust" && has("--list") ||
    name === "memory" && [undefined, "list", "search"].includes(action);
}
