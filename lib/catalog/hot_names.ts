// The little of the catalogue that every hook needs, kept apart so that none has to load the rest.

/** Outside git, a folder with one of these is a project's root. */
export const ROOT_MANIFESTS = [
  "package.json",
  "deno.json",
  "deno.jsonc",
  "pyproject.toml",
  "go.mod",
  "Cargo.toml",
  "pom.xml",
  "Gemfile",
  "composer.json",
  "mix.exs",
  "pubspec.yaml",
  "Package.swift",
  "build.zig",
];

/** After one of these, `install` is a subcommand, and not the program that overwrites files. */
export const PACKAGE_MANAGERS = " npm pnpm yarn bun pip pip3 cargo go bundle ";

/** Matches the words with which a program is run in a project's environment: `uv run --`. */
export const ENVIRONMENT_LAUNCHER =
  /^((uv|poetry|pipenv|pdm|pixi|devbox|op|doppler) run|(bundle|pnpm|mise) exec|direnv exec \S+)( --)?$/;

/** These run a program from a package: `npx rimraf`. */
export const PACKAGE_RUNNERS = ["npx", "bunx", "pnpx", "pnpm", "yarn", "npm", "shx"];
