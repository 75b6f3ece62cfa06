// Tools that take only a line: gate knows what they are for, and has no reader for their output.
import { parseOptions } from "../../text/parse_options.ts";
import { bazel, swiftPackages } from "../ecosystems/others.ts";
import { isCodeFile } from "../languages/mod.ts";
import type { Tool } from "../types.ts";
import { IN_PACKAGE_JSON } from "./_javascript.ts";
import { focusByFiles } from "./_focusing.ts";
import { pythonSection } from "./_python.ts";
import { addsNothing } from "./_selecting.ts";
import { jsonKeys } from "./_settings.ts";

const REPORTS = ["--check", "-check", "--diff", "-c", "-l"];

export const otherTools: Tool[] = [
  { commands: ["ava"], kind: "test", flags: { "never ends": ["-w"], "rewrites files": ["-u"] } },
  {
    commands: ["ng test"],
    kind: "test",
    effect: "never ends",
    unless: ["--no-watch", "--watch=false"],
    harmlessWith: "--watch=false",
  },
  {
    commands: ["coverage report", "c8 check-coverage", "nyc check-coverage"],
    settings: [
      { file: /^(\.coveragerc|\.(c8|nyc)rc(\.\w+)?|nyc\.config\.\w+|\.?codecov\.ya?ml)$/ },
      jsonKeys(IN_PACKAGE_JSON, "c8", "nyc"),
      pythonSection("coverage"),
    ],
  },
  { commands: ["tox", "nox"], kind: "test", effect: "installs programs" },
  {
    commands: ["swift test"],
    kind: "test",
    detect: {
      in: swiftPackages,
      check: ({ place }) => ({
        run: place.read("Package.swift").includes(".testTarget") ? "swift test" : "swift build",
        source: "Package.swift",
      }),
    },
  },
  {
    commands: ["bazel test", "bazelisk test"],
    kind: "test",
    effect: "installs programs",
    detect: {
      in: bazel,
      check: ({ place }) => ({
        run: "bazel test //...",
        source: place.namesLike(bazel.manifests)[0],
      }),
    },
  },

  {
    commands: ["node --check", "stylelint", "tslint", "standard", "ts-standard", "xo"],
    kind: "lint",
  },
  {
    commands: ["markdownlint", "markdownlint-cli2", "staticcheck", "swiftlint", "codespell"],
    kind: "lint",
  },
  {
    commands: [
      "actionlint",
      "yamllint",
      "hadolint",
      "cspell",
      "typos",
      "knip",
      "bandit",
      "pycodestyle",
      "pyflakes",
    ],
    kind: "lint",
  },
  {
    commands: ["pylint"],
    kind: "lint",
    settings: [{ file: /^\.pylintrc$/ }, pythonSection("pylint")],
  },
  {
    commands: ["vue-cli-service lint"],
    kind: "lint",
    effect: "rewrites files",
    unless: ["--no-fix"],
    harmlessWith: "--no-fix",
  },
  { commands: ["svelte-check", "astro check"], kind: "typecheck" },

  { commands: ["go build", "swift build", "zig build"], kind: "build", fromCi: addsNothing },
  // Site generators are not among these, since they run the app's own code against its services.
  {
    commands: [
      ...["vite", "ng", "react-scripts", "vue-cli-service", "parcel", "rsbuild", "rslib", "bun"]
        .map((name) => `${name} build`),
      ...[
        "webpack",
        "rspack",
        "rollup",
        "rolldown",
        "esbuild",
        "tsup",
        "tsdown",
        "unbuild",
        "babel",
        "swc",
      ],
      ...["nest build", "svelte-package", "microbundle"],
    ],
    kind: "build",
    flags: { "never ends": ["-w", "serve", "watch", "--serve"] },
  },

  {
    commands: ["prettier"],
    kind: "format",
    flags: { "rewrites files": ["-w"] },
    harmlessWith: "--check",
    async focus(args) {
      const places = parseOptions(
        args,
        "--config --ignore-path --plugin --log-level --cache-strategy --cache-location",
      ).operands;
      return places.length
        ? await focusByFiles({ places, takes: isCodeFile, add: ["--ignore-unknown"] })
        : undefined;
    },
  },
  {
    commands: ["deno fmt"],
    kind: "format",
    effect: "rewrites files",
    unless: REPORTS,
    harmlessWith: "--check",
  },
  {
    commands: [
      "cargo fmt",
      "rustfmt",
      "dprint fmt",
      "oxfmt",
      "ruff format",
      "black",
      "isort",
      "zig fmt",
      "dotnet format",
    ],
    kind: "format",
    effect: "rewrites files",
    unless: [...REPORTS, "--check-only", "--verify-no-changes"],
  },
  {
    commands: ["gofmt", "gofumpt", "goimports", "shfmt"],
    flags: { "rewrites files": ["-w", "-sw", "-lw"] },
  },
  { commands: ["sed", "clang-format", "autopep8", "yapf"], flags: { "rewrites files": ["-i"] } },
  { commands: ["go mod tidy"], effect: "rewrites files", unless: ["-diff"] },
  {
    commands: ["go fmt", "go get", "cargo fix", "lint-staged", "pre-commit run", "prek run"],
    effect: "rewrites files",
  },

  {
    commands: [
      ...[
        "nodemon",
        "watchexec",
        "chokidar",
        "onchange",
        "tsc-watch",
        "ptw",
        "pytest-watch",
        "entr",
      ],
      ...["bacon", "cargo watch", "cargo-watch", "tsx watch", "cypress open"],
    ],
    effect: "never ends",
  },
  {
    commands: [
      ...["pip", "pip3", "poetry", "pdm", "pipenv", "go", "cargo", "uv pip"].map((p) =>
        `${p} install`
      ),
      ...[
        "uvx",
        "pipx run",
        "pipx install",
        "uv build",
        "uv tool",
        "uv venv",
        "apt",
        "apt-get",
        "brew",
        "gem install",
        "bundle install",
        "dotnet restore",
        "playwright install",
        "uv sync",
        "pdm sync",
        "rustup update",
        "rustup target add",
      ],
      ...["rustup component add", "rustup toolchain install"],
    ],
    effect: "installs programs",
  },
];

/** What a build script may do besides building. */
export const BUILD_HELPERS = ["rm", "rimraf", "del-cli", "shx", "mkdir", "cp", "chmod"];

/** Arguments that mean the same to every program. */
export const USUAL_FLAGS: NonNullable<Tool["flags"]> = {
  "never ends": ["--watch", "--watchAll", "--watch-all", "--looponfail"],
  "rewrites files": [
    ...["--fix", "--fix-only", "--autofix", "--write", "--apply", "--apply-unsafe", "--in-place"],
    ...["--bless", "--update", "--updateSnapshot", "--update-snapshot", "--update-snapshots"],
    ...["--test-update-snapshots", "--snapshot-update"],
  ],
};
/** Matches the arguments that change only what any program prints. */
export const USUAL_HARMLESS = /^(--verbose|--no-colou?r|--colou?r(=\w+)?)$/;
/** Matches a command or a setting that can fail a run for too little coverage. */
export const THRESHOLD = /threshold|fail.under|--cov\b|check.coverage|\b(c8|nyc)\b/i;
export const USUAL_BAILS = [
  "--bail",
  "--exitfirst",
  "--maxfail",
  "--fail-fast",
  "--failfast",
  "-failfast",
];
