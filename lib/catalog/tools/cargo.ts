import type { CheckKind, Failure } from "../../model/checks.ts";
import { Folder } from "../../system/folder.ts";
import { fieldsOf } from "../../text/fields.ts";
import { hasFlag, parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { parseToml } from "../../text/toml.ts";
import { cargo, CARGO_TOML } from "../ecosystems/cargo.ts";
import type { Detection, Package, Tool, ToolRun, ToolSample } from "../types.ts";
import { arrowPlace, diagnostic, has, matches, placeOf, sections, total } from "./_reading.ts";
import { sectionsNamed, settingsIn } from "./_settings.ts";

const TARGET = /^ +(?:Running (?:unittests )?(.+?) \((?:.*\/)?([^/]+)-\w+\)|Doc-tests (\S+))$/;
const PANIC = /^thread '.*' (?:\(\d+\) )?panicked at (.+):$/;
const BACKTRACE = /^stack backtrace:|^note: run with `RUST_BACKTRACE/;
const NEXTEST_FAILURE = /^ +(?:FAIL|SIG\w+|ABORT) \[.*?\] (?:\(.*?\) )?(.*)/;
const NEXTEST_TOTALS = /^ +Summary \[.*, (\d+) failed/;
const PARTIAL = ["--target", "-p", "--package", "--no-default-features", "-Z", "+nightly"];

export const cargoTest: Tool = {
  commands: ["cargo test"],
  kind: "test",
  detect: { in: cargo, check: ({ place }) => cargoCheck(place, "cargo test", CARGO_TOML) },
  fromCi: (calls, folder) => cargoCheck(folder, "cargo test", "", featuresIn(calls)),
  isPartial,
  only(tests, args) {
    const names = tests.map(({ name = "" }) => name);
    const add = [...args.includes("--") ? [] : ["--"], "--exact", ...names];
    return names.every((name) => /^[\w:]+$/.test(name)) ? { drop: [], add } : undefined;
  },
  onlyCases(tests, args) {
    const suites = tests.map(({ file }) => file.match(/^tests\/([\w-]+)\.rs$/)?.[1]);
    const isOpen = !args.includes("--");
    const targets = isOpen && suites.every(Boolean) ? [...new Set(suites)] : [];
    const add = [...targets.map((name) => `--test=${name}`), ...isOpen ? ["--"] : []];
    return { drop: [], add: [...add, ...tests.map(({ name }) => name)] };
  },
  // Cargo stops at the first test program that fails, which would hide those after it.
  addedArgs: (args) => args.includes("--no-fail-fast") ? [] : ["--no-fail-fast"],
  cannotStart: [
    /^error: no such command: .*/m,
    /^error: (?:toolchain '|'cargo-\w+' |override toolchain ').*is not installed.*/m,
  ],
  read(lines) {
    // `--quiet` names no targets.
    const targets = sections(["   Doc-tests ?", ...lines], TARGET, /^error: \d+ targets? failed/);
    const failures = targets.flatMap((target) =>
      sections(target.body, /^---- (.+) stdout ----$/, /^failures:$/).map(({ head, body }) => {
        const name = head[1].replace(/ \(line \d+\)/, "");
        const detail = [target.head[2] ?? target.head[3]];
        return { file: target.head[1], ...panicIn(body), name, detail };
      })
    );
    const failedTargets = matches(lines, /^error: (?:doc)?test failed/).length;
    return {
      failures,
      addsUp: failures.length === total(lines, /^test result: FAILED\. \d+ passed; (\d+) failed/) &&
        failedTargets === matches(lines, /^test result: FAILED/).length,
      stoppedEarly: !has(lines, /^error: \d+ targets? failed/),
    };
  },
};

export const nextest: Tool = {
  commands: ["cargo nextest run"],
  kind: "test",
  settings: [{ file: /^nextest\.toml$/ }],
  addedArgs: (args) =>
    hasFlag(args, "--no-fail-fast", "--fail-fast", "--max-fail") ? [] : ["--no-fail-fast"],
  read(lines) {
    // The failures are listed again under the summary.
    const ran = lines.slice(0, Math.max(0, lines.findIndex((line) => NEXTEST_TOTALS.test(line))));
    const failures = sections(ran, NEXTEST_FAILURE, /^ +[A-Z]+ \[|^─+$|^ +Cancel/)
      .map(({ head, body }) => {
        const errors = body.slice(body.findIndex((line) => /^\W+stderr\b/i.test(line)) + 1);
        return { name: head[1], ...panicIn(errors.map((line) => line.replace(/^ {4}/, ""))) };
      });
    return {
      failures,
      addsUp: failures.length === total(lines, NEXTEST_TOTALS),
      stoppedEarly: has(lines, /^warning: .* not run due to/),
    };
  },
};

function panicIn(output: string[]): Omit<Failure, "name"> {
  const panic = output.findIndex((line) => PANIC.test(line));
  const end = output.findIndex((line, index) => index > panic && BACKTRACE.test(line));
  const message = output.slice(panic + 1, end < 0 ? undefined : end);
  // Only a library's files, such as those of an assertion's crate, are given from the disk's root.
  const place = output[panic]?.match(PANIC)?.[1];
  return { ...!place?.startsWith("/") && placeOf(place), message };
}

/** What rustc and clippy print. */
export const clippy: Tool = {
  commands: ["cargo clippy", "cargo check", "cargo build"],
  kind: "lint",
  buildsUnless: ["clippy"],
  settings: [{ file: /^\.?clippy\.toml$/ }, sectionsNamed(/^Cargo\.toml$/, "lints")],
  detect: { in: cargo, check: detectClippy },
  fromCi: clippyFromCi,
  isPartial,
  // In a workspace, which crates are checked before the first error is otherwise left to chance.
  addedArgs: (args, _storage, folder) =>
    folder.parsed(CARGO_TOML, parseToml).workspace && !args.includes("--keep-going")
      ? ["--keep-going"]
      : [],
  read(lines, run) {
    const failures = sections(lines, /^error(?:\[(E\d+)\])?: (.*)/, /^$|^warning/)
      .flatMap(({ head: [, code = "", text], body }) => {
        const place = arrowPlace(body);
        const label = matches(body, /^ *\|[ |_-]*\^+ (?!help: )(.+)/).map((match) => match[1]);
        return place?.file.endsWith(".rs") ? diagnostic(place, code, [text, ...label]) : [];
      });
    // A library and its tests count the same errors, which are printed once.
    const counts = matches(lines, /^error: could not compile .* due to (\d+) previous error/);
    const onlyLints = failures.every(({ name }) => !name) && has(lines, /= note: `(?:-D |#\[deny)/);
    return {
      failures,
      addsUp: counts.length > 0 && counts.every(([, count]) => Number(count) <= failures.length),
      stoppedEarly: !onlyLints || hasDependentCrates(run),
    };
  },
};

/** A crate with errors keeps those that use it from being checked. */
function hasDependentCrates({ words, folder }: ToolRun): boolean {
  const { package: crate, workspace, bin, dependencies } = folder.parsed(CARGO_TOML, parseToml);
  const isLocal = (source: unknown) => fieldsOf(source).path || fieldsOf(source).workspace;
  if (!crate || bin || fieldsOf(workspace).members) return true;
  if (Object.values(fieldsOf(dependencies)).some(isLocal)) return true;
  const optional = hasFlag(words, "--all-targets", "--tests", "--examples", "--benches");
  const users = ["src/main.rs", "src/bin", ...optional ? ["tests", "examples", "benches"] : []];
  return folder.has("src/lib.rs") && users.some((path) => folder.has(path));
}

function cargoCheck(folder: Folder, command: string, source: string, flags = ""): Detection {
  const { package: crate, workspace } = folder.parsed(CARGO_TOML, parseToml);
  // Without the flag, cargo would take the root's own crate or the default members alone.
  const all = workspace && (crate || fieldsOf(workspace)["default-members"]) ? " --workspace" : "";
  const narrowed = workspace ? `${command} {}${flags}` : undefined;
  return { run: command + all + flags, source, narrowed, lock: `cargo ${folder.path}` };
}

/** Clippy counts where the project configures it, or its CI runs it. */
function detectClippy({ place }: Package): Detection | undefined {
  const [source] = [...settingsIn(place, clippy)].find((file) => /clippy/.test(file.join())) ?? [];
  return source ? cargoCheck(place, "cargo clippy", source) : undefined;
}

function isPartial(args: string[]): boolean {
  return hasFlag(args, ...PARTIAL) || args.some((word) => /\w\/Cargo\.toml$/.test(word));
}

/** The widest choice of features among CI's calls. */
function featuresIn(calls: string[][]): string {
  if (calls.some((args) => args.includes("--all-features"))) return " --all-features";
  const named = calls.map((args) => parseOptions(args, "--features -F").value("--features", "-F"));
  const features = named.find((list) => list && !/nightly/.test(list));
  return features ? ` --features ${shellQuote(features)}` : "";
}

/** The tests compile all that a plain build does, but not the code behind other features. */
function clippyFromCi(calls: string[][], folder: Folder, kind: CheckKind) {
  const [args] = calls;
  const targets = calls.flat().filter((word) =>
    /^--(all-targets|tests|examples|benches)$/.test(word)
  );
  const features = featuresIn(calls);
  if (kind === "build") {
    return features ? cargoCheck(folder, "cargo check", "", features) : undefined;
  }
  const lints = args.includes("--") ? args.slice(args.indexOf("--")) : [];
  const flags = ["", ...new Set(targets)].join(" ") + features +
    ["", ...lints.map(shellQuote)].join(" ");
  return cargoCheck(folder, "cargo clippy", "", flags);
}

export function samples(): ToolSample[] {
  const manifest = '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n';
  const needs = { programs: ["cargo", "rustc", "rustdoc", "cargo-clippy", "clippy-driver"] };
  const files = { [CARGO_TOML]: manifest, ".gitignore": "target\nCargo.lock\n" };
  const tests = {
    source: {
      file: "src/lib.rs",
      old: "#[test] fn stale() { assert_eq!(1 + 1, 3); }\n",
      fresh: "#[test] fn recent() { assert_eq!(2 + 2, 5); }\n",
    },
    shows: /src\/lib\.rs:1 (sum )?recent\n.*\n +left: 4\n +right: 5/,
    weakened: { "src/lib.rs": "" },
  };
  return [{ needs, files, check: ["test", "cargo test"], ...tests }, {
    needs: { programs: ["cargo", "rustc", "cargo-nextest"], replay: "nextest" },
    files: { ...files, Makefile: "test:\n\tcargo nextest run --no-fail-fast\n" },
    check: ["test", "make test"],
    ...tests,
  }, {
    needs,
    files: { ...files, ".gitlab-ci.yml": "lint:\n  script: cargo clippy -- -D warnings\n" },
    check: ["lint", "cargo clippy -- -D warnings"],
    source: {
      file: "src/lib.rs",
      old: "pub fn a() { let stale = 1; }\n",
      fresh: "pub fn b() { let recent = 1; }\n",
    },
    shows: /src\/lib\.rs:1: unused variable: `recent`/,
    weakened: { [CARGO_TOML]: `${manifest}[lints.rust]\nunused = "allow"\n` },
  }];
}
