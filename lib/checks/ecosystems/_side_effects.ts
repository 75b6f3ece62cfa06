// What a command line does besides checking: watching, rewriting files or installing programs.

const tool = (names: string, rest = "") =>
  new RegExp(`(?:^|[\\s/"'(@])(?:${names})(?![\\w./:@-])${rest}`);
const flag = (flags: string) => `\\s(?:${flags})(?:=(?!false)[\\w,]+)?(?=[\\s"')]|$)(?! false)`;
const withFlag = (names: string, flags: string) => tool(names, `.*${flag(flags)}`);
const withoutFlag = (names: string, flags: string) => tool(names, `(?!.*\\s(?:${flags}))`);

const WATCH_FLAGS = "--watch|--watchAll|--watch-all|--looponfail";
const FIX_FLAGS = "--fix|--fix-only|--autofix|--write|--apply|--apply-unsafe|--in-place|--bless";
const UPDATE_FLAGS = "--update|--updateSnapshot|--(?:test-)?update-snapshots?|--snapshot-update";
const SNAPSHOT_TESTERS = "jest|vitest|ava|(?:playwright|bun|react-scripts) test";

const EFFECTS: Record<string, RegExp[]> = {
  "never ends": [
    new RegExp(flag(`${WATCH_FLAGS}|--watch-path|--inspect-brk`)),
    withFlag("tsc|vue-tsc|vitest|mocha|ava", "-w"),
    withFlag("vitest|playwright", "--ui"),
    tool("nodemon|watchexec|chokidar|onchange|tsc-watch|ptw|pytest-watch|entr|bacon"),
    tool("vitest (?:watch|dev)|(?:cargo|tsx)[ -]watch|cypress open"),
    withoutFlag("ng test", "--no-watch|--watch[= ]false"),
  ],
  "rewrites files": [
    new RegExp(flag(`${FIX_FLAGS}|${UPDATE_FLAGS}`)),
    withFlag(`${SNAPSHOT_TESTERS}|(?:npm|pnpm|yarn)(?: run)? test[\\w:-]*`, "-u"),
    withFlag("prettier|gofmt|gofumpt|goimports|shfmt", "-[lsw]*w[ls]*"),
    withFlag("sed|clang-format|autopep8|yapf", "-i"),
    withFlag("go test", "-update"),
    withoutFlag(
      "(?:deno|cargo(?: \\+\\S+)?|dprint|terraform) fmt|ruff format|black|isort|oxfmt|rustfmt",
      "--?check|--diff|-c\\b|-l\\b",
    ),
    withoutFlag("go mod tidy", "-diff"),
    tool("go fmt|go get|cargo fix|lint-staged|pre-commit run|spotless:?[aA]pply"),
    withoutFlag("vue-cli-service lint", "--no-fix"),
  ],
  "installs programs": [
    tool("uvx|tox|nox|pipx run|(?:pnpm|yarn) dlx|npx (?:-y|--yes)|go run \\S+@\\S+"),
    tool("(?:npm|pnpm|yarn|bun|pip3?|poetry|pdm|pipenv|go|cargo) install|npm ci?|npm i"),
    tool("(?:uv|pdm) sync|rustup (?:component add|toolchain install|update)"),
  ],
};

/** Tools that only report once the flag is taken away. */
const REPORTERS = tool(
  `${SNAPSHOT_TESTERS}|mocha|node --test|tsc|vue-tsc|svelte-check|eslint|oxlint|stylelint|tslint|` +
    "standard|ts-standard|xo|biome|markdownlint(?:-cli2)?|(?:next|ng|expo) lint|deno (?:lint|test)",
);
const REMOVABLE = new RegExp(
  flag(`${WATCH_FLAGS}|${FIX_FLAGS}|${UPDATE_FLAGS}|--unsafe|--fix-type[ =][\\w,]+`),
  "g",
);
const REWORDINGS: [RegExp, string][] = [
  [/\b(prettier\b.*?) (?:--write|-w)(?= |$)/, "$1 --check"],
  [/\b((?:tsc|vitest|mocha|ava)\b.*?) -w(?= |$)/, "$1"],
  [new RegExp(`\\b((?:${SNAPSHOT_TESTERS})\\b.*?) -u(?= |$)`), "$1"],
  [/\bvitest (?:watch|dev)\b/, "vitest run"],
  [/\bng test\b/, "$& --watch=false"],
  [/\bvue-cli-service lint\b/, "$& --no-fix"],
  [/\bdeno fmt\b(?!.*--check)/, "$& --check"],
];

/** The commands of a script. A quoted separator splits too, which only makes more be looked at. */
export function commandsIn(script: string): string[] {
  return script.split(/&&|\|\||[;|\n]/).map((command) => command.trim()).filter(Boolean);
}

/** What makes these commands unfit for a check, such as "rewrites files". */
export function sideEffectOf(commands: string[]): string | undefined {
  const acting = commands.flatMap(commandsIn).filter((command) =>
    !/^(echo|printf)\s/.test(command)
  );
  return Object.keys(EFFECTS)
    .find((effect) => EFFECTS[effect].some((pattern) => acting.some((c) => pattern.test(c))));
}

/** The command as one that only reports, where its tool is known to have such a form. */
export function withoutSideEffects(command: string): string | undefined {
  if (!sideEffectOf([command])) return command;
  const bare = REPORTERS.test(command) ? command.replace(REMOVABLE, "") : command;
  const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), bare);
  return sideEffectOf([reworded]) ? undefined : reworded;
}
