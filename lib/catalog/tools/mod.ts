import { basename } from "@std/path";
import { composerProgram } from "../ecosystems/composer.ts";
import { justProgram } from "../ecosystems/just.ts";
import { makeProgram } from "../ecosystems/make.ts";
import { taskRunnerPrograms } from "../ecosystems/task_runners.ts";
import { hazardousTools } from "../hazards.ts";
import type { Tool } from "../types.ts";
import { biome } from "./biome.ts";
import { bunTest } from "./bun.ts";
import { cargoTest, clippy, nextest } from "./cargo.ts";
import { dartAnalyze, dartTools } from "./dart.ts";
import { denoCheck, denoLint, denoTask, denoTest } from "./deno.ts";
import { dotnetBuild, dotnetTest } from "./dotnet.ts";
import { eslint } from "./eslint.ts";
import { flake8 } from "./flake8.ts";
import { goRun, goTest, goVet } from "./go.ts";
import { golangciLint } from "./golangci_lint.ts";
import { gradleLint, gradleTest } from "./gradle.ts";
import { jest } from "./jest.ts";
import { launchers } from "./launchers.ts";
import { mvn, mvnLint } from "./maven.ts";
import { minitest } from "./minitest.ts";
import { mixTest, mixTools } from "./mix.ts";
import { mocha } from "./mocha.ts";
import { mypy } from "./mypy.ts";
import { compilers, ctest, mesonTest } from "./native.ts";
import { nodeTest } from "./node_test.ts";
import { otherTools } from "./others.ts";
import { oxlint } from "./oxlint.ts";
import { packageManagers } from "./package_managers.ts";
import { phpTools, phpunit } from "./php.ts";
import { pyright } from "./pyright.ts";
import { pytest } from "./pytest.ts";
import { rspec } from "./rspec.ts";
import { rubocop } from "./rubocop.ts";
import { ruff } from "./ruff.ts";
import { bats, shellcheck } from "./shell.ts";
import { terraformFmt, terraformValidate } from "./terraform.ts";
import { tsc } from "./tsc.ts";
import { ty } from "./ty.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";
import { zigTest } from "./zig.ts";

/** Errors that keep tests from running are reported first, so those tools come first. */
export const TOOLS: Tool[] = [
  compilers,
  dotnetBuild,
  tsc,
  denoCheck,
  mypy,
  pyright,
  ty,
  golangciLint,
  goVet,
  clippy,
  eslint,
  biome,
  oxlint,
  denoLint,
  ruff,
  flake8,
  rubocop,
  dartAnalyze,
  terraformValidate,
  shellcheck,
  mvnLint,
  gradleLint,
  vitest,
  jest,
  nodeTest,
  mocha,
  bunTest,
  denoTest,
  pytest,
  unittest,
  rspec,
  minitest,
  phpunit,
  mixTest,
  dotnetTest,
  zigTest,
  ctest,
  mesonTest,
  bats,
  goTest,
  cargoTest,
  nextest,
  mvn,
  gradleTest,
  denoTask,
  goRun,
  makeProgram,
  justProgram,
  composerProgram,
  terraformFmt,
  ...taskRunnerPrograms,
  ...phpTools,
  ...mixTools,
  ...dartTools,
  ...packageManagers,
  ...launchers,
  ...otherTools,
  ...hazardousTools,
];

const BY_PROGRAM = Map.groupBy(
  TOOLS.flatMap((tool) => tool.commands.map((command) => ({ tool, words: command.split(" ") })))
    .sort((a, b) => b.words.length - a.words.length),
  ({ words }) => words[0],
);

/** The tool that a command starts, and the arguments after those that show which it is. */
export function toolCalledBy([program = "", ...args]: string[]) {
  for (const { tool, words } of BY_PROGRAM.get(basename(program).replace(/(?<=.)@.*/, "")) ?? []) {
    const rest = argsAfter(words.slice(1), args);
    if (rest) return { tool, rest };
  }
}

/** A flag may stand anywhere. A subcommand may follow only flags and their values. */
function argsAfter(words: string[], args: string[]): string[] | undefined {
  const [word, ...more] = words;
  if (word === undefined) return args;
  const at = args.indexOf(word);
  if (at < 0) return undefined;
  if (word.startsWith("-")) return argsAfter(more, args);
  const isOption = (index: number) => /^[-+]/.test(args[index] ?? "");
  const isValue = (index: number) =>
    /^-[^=]*$/.test(args[index - 1] ?? "") && args[index] !== "run";
  const isFirst = args.slice(0, at).every((_, index) => isOption(index) || isValue(index));
  return isFirst ? argsAfter(more, args.slice(at + 1)) : undefined;
}
