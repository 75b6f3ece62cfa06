import { basename } from "@std/path";
import { pypi } from "../ecosystems/pypi.ts";
import type { Tool, ToolSample } from "../types.ts";
import { firstTestIn } from "./_python.ts";
import { has, locate, matches, sections, total } from "./_reading.ts";

const FRAME = /^ +File "(.+)", line (\d+)/;
const TOTALS = /^FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?/;

/** Python's own test runner, also as Django starts it. */
export const unittest: Tool = {
  commands: ["unittest", "python manage.py test", "python3 manage.py test", "manage.py test"],
  kind: "test",
  isFallback: true,
  detect: {
    in: pypi,
    check({ place }) {
      const test = firstTestIn(place);
      if (!test || test === ".") return undefined;
      const [, start] = test.match(/^(tests?)\//) ?? [];
      const plain = start ? `python3 -m unittest discover -s ${start}` : "python3 -m unittest";
      return {
        run: place.has("manage.py") ? "python3 manage.py test" : plain,
        source: "its test files",
      };
    },
  },
  onlyCases(tests, args) {
    const patterns = tests.map(({ file, name }) => `*${basename(file, ".py")}.*.${name}`);
    const add = patterns.flatMap((pattern) => ["-k", pattern]);
    return args.includes("-k") ? undefined : { drop: [], add };
  },
  bails: ["-f"],
  foundNothing: /^NO TESTS RAN$/m,
  read(lines) {
    const failures = sections(lines, /^={70}$/, /^Ran \d+ tests? in /)
      .flatMap(({ body: [title = "", ...body] }) => {
        const [, name] = title.match(/^(?:FAIL|ERROR): (.*)/) ?? [];
        const frames = matches(body, FRAME).map(([, file, line]) => ({ file, line: Number(line) }));
        const after = body.slice(body.findLastIndex((line) => FRAME.test(line)) + 1);
        const message = after.slice(after.findIndex((line) => /^\S/.test(line)))
          .filter((line) => !/^-{70}$/.test(line));
        return name ? { name, message, ...locate(frames.reverse()) } : [];
      });
    return {
      failures,
      addsUp: failures.length === total(lines, TOTALS) &&
        !has(lines, /^FAILED .*unexpected successes/),
      stoppedEarly: failures.some(({ name }) => /^setUp(Class|Module) |\._FailedTest/.test(name)),
    };
  },
};

export function samples(): ToolSample[] {
  const tests = (module: string, base: string) => ({
    source: {
      file: "test_sum.py",
      start: `import ${module}\nclass Sum(${module}.${base}):\n`,
      old: "    def test_stale(self): self.assertEqual(1 + 1, 3)\n",
      fresh: "    def test_recent(self): self.assertEqual(2 + 2, 5)\n",
    },
    shows: /test_sum\.py:3 test_recent .*: AssertionError: 4 != 5/,
    weakened: { "test_sum.py": "" },
  });
  const manage = "from django.conf import settings\nfrom django.core import management\n" +
    "settings.configure()\nmanagement.execute_from_command_line()\n";
  return [{
    needs: { programs: ["python3"] },
    files: { "setup.py": "" },
    check: ["test", "python3 -m unittest"],
    ...tests("unittest", "TestCase"),
  }, {
    needs: { programs: ["python3", "django-admin"], replay: "django" },
    files: { "manage.py": manage },
    check: ["test", "python3 manage.py test"],
    ...tests("django.test", "SimpleTestCase"),
  }];
}
