import { bundler, gemsOf } from "../ecosystems/bundler.ts";
import type { Tool, ToolSample } from "../types.ts";
import { diagnostics, has, total } from "./_reading.ts";
import { settingsFile } from "./_settings.ts";

/** As in `a.rb:2:3: W: [Correctable] Lint/Void: Literal used in void context.` */
const OFFENSE =
  /^ *(?<file>\S.*?):(?<line>\d+):\d+: (?:[CWEFRI]: )?(?:\[\w+\] )?(?<rule>[A-Z]\w+\/[\w/]+): (?<text>.*)/;

/** RuboCop, and Standard, which is RuboCop with fixed settings. */
export const rubocop: Tool = {
  commands: ["rubocop", "standardrb"],
  kind: "lint",
  settings: [{ file: /^\.(rubocop|standard)(_todo)?\.yml$/ }],
  flags: {
    "rewrites files": [
      ...["-a", "-A", "-x", "--autocorrect", "--autocorrect-all", "--auto-correct"],
      ...["--auto-correct-all", "--safe-auto-correct", "--fix-layout", "--fix-unsafely"],
    ],
  },
  detect: {
    in: bundler,
    check({ place }) {
      const gems = gemsOf(place);
      if (gems.includes("standard")) return { run: "standardrb --no-fix", source: "Gemfile" };
      const source = gems.some((gem) => gem.startsWith("rubocop")) && settingsFile(rubocop, place);
      return source ? { run: "rubocop", source } : undefined;
    },
  },
  read(lines) {
    const failures = diagnostics(lines, OFFENSE);
    const counted = total(lines, /^\d+ files? inspected, (\d+) offenses? detected/);
    return {
      failures,
      addsUp: failures.length === counted || has(lines, /^standard: Use Ruby Standard Style/),
      stoppedEarly: failures.some(({ name }) => name === "Lint/Syntax"),
    };
  },
};

export function samples(): ToolSample[] {
  const config = (isOn: boolean) =>
    `AllCops:\n  DisabledByDefault: true\nLint/UselessAssignment:\n  Enabled: ${isOn}\n`;
  const source = { file: "main.rb", old: "stale = 1\n", fresh: "recent = 1\n" };
  const shows = /main\.rb:1 Lint\/UselessAssignment: Useless assignment to variable - `?recent/;
  return [{
    needs: { programs: ["bundle", "rubocop"], replay: "rubocop" },
    files: { "Gemfile": 'gem "rubocop"\n', ".rubocop.yml": config(true), ".gitignore": "*.lock\n" },
    check: ["lint", "bundle exec rubocop"],
    source,
    shows,
    weakened: { ".rubocop.yml": config(false) },
  }, {
    needs: { programs: ["bundle"], replay: "standard", isNeverInstalled: true },
    files: { "Gemfile": 'gem "standard"\n' },
    check: ["lint", "bundle exec standardrb --no-fix"],
    source,
    shows,
    weakened: { ".standard.yml": "ignore: [main.rb]\n" },
  }];
}
