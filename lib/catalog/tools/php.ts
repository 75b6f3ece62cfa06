import { parseOptions } from "../../text/parse_options.ts";
import { composer } from "../ecosystems/composer.ts";
import type { Package, Tool, ToolSample } from "../types.ts";
import { locate, placeOf, sections, total } from "./_reading.ts";
import { onlyFiles } from "./_selecting.ts";
import { isSet, settingsFile } from "./_settings.ts";
import { launched } from "./launchers.ts";

const PHPUNIT_XML = /^phpunit(\.dist)?\.xml(\.dist)?$/;

export const phpunit: Tool = {
  commands: ["phpunit", "pest", "paratest", "php artisan test"],
  kind: "test",
  settings: [{ file: PHPUNIT_XML }],
  bails: ["--stop-on-failure", "--stop-on-error", "--stop-on-defect"],
  only: onlyFiles,
  detect: {
    in: composer,
    check({ place, needs }) {
      const source = settingsFile(phpunit, place);
      const run = needs?.includes("pestphp/pest") ? "pest" : "phpunit";
      return source ? { run, source } : undefined;
    },
  },
  cannotStart: [/Failed opening required '\S*vendor\/autoload\.php'/],
  read(lines, { folder }) {
    const failures = sections(
      lines,
      /^There (?:was|were) \d+ (?:error|failure)s?:$/,
      /^--$|^[A-Z]+!$/,
    )
      .flatMap((list) => sections(list.body, /^\d+\) (.*)/, /^--$/))
      .map(({ head, body }) => {
        const isFrame = (line: string) => /^\/.*:\d+$/.test(line);
        const message = body.filter((line) => !isFrame(line));
        return { name: head[1], message, ...locate(body.filter(isFrame).map(placeOf)) };
      });
    const counted = total(lines, /^Tests: .*Errors: (\d+)/) +
      total(lines, /^Tests: .*Failures: (\d+)/);
    return {
      failures,
      addsUp: failures.length === counted,
      stoppedEarly: failures.length > 0 && isSet(folder, phpunit, /stopOn\w+="true"/),
    };
  },
};

export const phpTools: Tool[] = [
  analyser(
    "phpstan",
    "phpstan analyse --no-progress",
    /^phpstan(-baseline|\.dist)?\.neon(\.dist)?$/,
  ),
  analyser("psalm", "psalm --no-progress", /^psalm(-baseline)?\.xml(\.dist)?$/),
  {
    commands: ["phpcs", "parallel-lint", "composer validate"],
    kind: "lint",
    settings: [{ file: /^\.?phpcs\.xml(\.dist)?$/ }],
  },
  {
    commands: ["pint"],
    kind: "format",
    effect: "rewrites files",
    unless: ["--test"],
    harmlessWith: "--test",
  },
  {
    commands: ["php-cs-fixer"],
    kind: "format",
    effect: "rewrites files",
    unless: ["--dry-run", "check"],
    harmlessWith: "--dry-run",
  },
  {
    commands: ["rector"],
    kind: "lint",
    effect: "rewrites files",
    unless: ["--dry-run"],
    harmlessWith: "--dry-run",
  },
  { commands: ["phpcbf"], effect: "rewrites files" },
  {
    commands: ["composer install", "composer update", "composer require"],
    effect: "installs programs",
  },
  {
    commands: ["php"],
    isInterpreter: true,
    starts(args, folder) {
      const { operands } = parseOptions(args, "-d -c", true);
      return operands[0]?.includes("vendor/bin/") ? launched(operands, folder) : undefined;
    },
  },
];

function analyser(program: string, run: string, file: RegExp): Tool {
  function check({ place }: Package) {
    const [source] = place.namesLike(file);
    return source ? { run, source } : undefined;
  }
  return {
    commands: [program],
    kind: "typecheck",
    settings: [{ file }],
    detect: { in: composer, check },
  };
}

export function samples(): ToolSample[] {
  const config = (more = "") =>
    `<phpunit><testsuites><testsuite name="all">\n<directory>tests</directory>\n${more}</testsuite></testsuites></phpunit>`;
  return [{
    needs: { programs: ["phpunit"], replay: "phpunit" },
    files: { "composer.json": {}, "phpunit.xml": config() },
    check: ["test", "phpunit"],
    source: {
      file: "tests/SumTest.php",
      start: "<?php\nclass SumTest extends PHPUnit\\Framework\\TestCase {\n",
      old: "  function testStale() { $this->assertSame(3, 1 + 1); }\n}\n",
      fresh: "  function testRecent() { $this->assertSame(5, 2 + 2); }\n",
    },
    shows: /tests\/SumTest\.php:3 SumTest::testRecent: Failed asserting that 4 is identical to 5/,
    weakened: { "phpunit.xml": config("<exclude>tests</exclude>\n") },
  }];
}
