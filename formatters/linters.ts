// Linters that serve as their language's formatter.
import type { Formatter } from "../lib/model/formatter.ts";

export const rubocop: Formatter = {
  name: "rubocop",
  extensions: [".rb", ".rake", ".gemspec"],
  fileNames: ["Gemfile", "Rakefile"],
  configs: [{ files: [".rubocop.yml"] }],
  args: (
    { path },
  ) => ["--fix-layout", "--force-exclusion", "--cache=false", "--stderr", "--stdin", path],
  // It exits with 1 for an offence that it cannot correct, and still prints the text.
  read: ({ code, stdout }) => code > 1 ? undefined : stdout,
  declinesSilently: true,
  sample: {
    file: "a.rb",
    before: "if a\nputs( a )\n  end\n",
    after: "if a\n  puts(a)\nend\n",
    project: { ".rubocop.yml": "" },
    needsToolchain: true,
  },
};

export const phpcbf: Formatter = {
  name: "phpcbf",
  extensions: [".php"],
  configs: [{ files: [".phpcs.xml", "phpcs.xml", ".phpcs.xml.dist", "phpcs.xml.dist"] }],
  args: ({ path }) => ["-q", "--no-cache", `--stdin-path=${path}`, "-"],
  // It exits with 1 when it has fixed something, and with 2 when more is left.
  read: ({ code, stdout }) => code > 2 ? undefined : stdout,
  declinesSilently: true,
  sample: {
    file: "a.php",
    before: "<?php\n\nif($a){echo 1;}\n",
    after: "<?php\n\nif ($a) {\n    echo 1;\n}\n",
    project: { "phpcs.xml": '<ruleset name="a"><rule ref="PSR12"/></ruleset>\n' },
    needsToolchain: true,
  },
};
