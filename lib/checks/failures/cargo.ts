import { join } from "@std/path";
import { exists, readText } from "../../system/files.ts";
import {
  arrowPlace,
  diagnostic,
  has,
  type Invocation,
  matches,
  placeOf,
  type Reader,
  sections,
  total,
} from "./_reader.ts";

const TARGET = /^ +(?:Running (?:unittests )?(.+?) \((?:.*\/)?([^/]+)-\w+\)|Doc-tests (\S+))$/;
const PANIC = /^thread '.*' (?:\(\d+\) )?panicked at (.+):$/;
const BACKTRACE = /^stack backtrace:|^note: run with `RUST_BACKTRACE/;

export const cargoTest: Reader = {
  name: "cargo test",
  command: /\bcargo\b\W* (?:\+\S+ )?test\b/i,
  read(lines) {
    // `--quiet` names no targets.
    const targets = sections(["   Doc-tests ?", ...lines], TARGET, /^error: \d+ targets? failed/);
    const failures = targets.flatMap((target) =>
      sections(target.body, /^---- (.+) stdout ----$/, /^failures:$/).map(({ head, body }) => {
        const panic = body.findIndex((line) => PANIC.test(line));
        const end = body.findLastIndex((line) => BACKTRACE.test(line));
        return {
          ...placeOf(body[panic]?.match(PANIC)?.[1]) ?? { file: target.head[1] },
          name: head[1].replace(/ \(line \d+\)/, ""),
          message: body.slice(panic + 1, end > panic ? end : undefined),
          detail: [target.head[2] ?? target.head[3]],
        };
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

/** What rustc and clippy print. */
export const cargoBuild: Reader = {
  name: "cargo",
  command: /\bcargo\b\W* (?:\+\S+ )?(?:clippy|check|build)\b/i,
  read(lines, invocation) {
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
      stoppedEarly: !onlyLints || hasDependentCrates(invocation),
    };
  },
};

/** A crate with errors keeps those that use it from being checked. */
function hasDependentCrates({ script, folder }: Invocation): boolean {
  const manifest = readText(join(folder, "Cargo.toml"));
  if (!manifest || /^members\b|^\[\[bin|\{.*\b(?:path|workspace) ?=/m.test(manifest)) return true;
  const optional = /--(?:all-targets|tests|examples|benches)/.test(script);
  const users = ["src/main.rs", "src/bin", ...optional ? ["tests", "examples", "benches"] : []];
  return exists(join(folder, "src/lib.rs")) && users.some((path) => exists(join(folder, path)));
}
