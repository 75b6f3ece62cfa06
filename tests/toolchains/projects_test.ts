// What the samples do not show, with the real tools. Only `deno task test:toolchains` runs these.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { ONE_OF_EACH, playTurn } from "../checks/_checked_project.ts";
import { checksIn } from "../checks/_dry_run.ts";
import { sandbox } from "../support/sandbox.ts";
import { useToolchains } from "../support/toolchains.ts";
import { testWith, WITH_TOOLCHAINS } from "../support/tools.ts";

/** `setUp` is shell text that installs the project, before its first commit. */
function testProject(tools, title, files, setUp, body) {
  if (!WITH_TOOLCHAINS) return;
  testWith(tools, title, async () => {
    await using box = await sandbox({
      ".gate/config.jsonc": { format: { when: "never" } },
      ...files,
    }, { tools });
    useToolchains(box);
    await box.sh(setUp);
    await box.commit();
    await body(box);
  });
}

const PYPROJECT =
  '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11"\ndependencies = ["pytest"]\n';
const SHOP = {
  ".gitignore": ".venv\n*.egg-info\n",
  "pyproject.toml":
    `${PYPROJECT}[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n`,
  "src/shop/__init__.py": "ONE = 1\n",
  "tests/test_a.py":
    "from shop import ONE\ndef test_stale(): assert 0\ndef test_one(): assert ONE == 1\n",
};

for (
  const [manager, install, test] of [["uv", "uv sync", "pytest"], [
    "poetry",
    "poetry install",
    "poetry run pytest",
  ]]
) {
  testProject(
    [manager],
    `${manager}: a new failure is told from an old one, and a stale lock blocks`,
    SHOP,
    install,
    async (box) => {
      assertEquals((await checksIn(box)).test, test);
      const { block } = await playTurn(box, { "src/shop/__init__.py": "ONE = 2\n" });
      assertStringIncludes(block, ONE_OF_EACH);
      assertStringIncludes(block, "tests/test_a.py:3 test_one");

      await box.sh("git checkout -q .");
      const stale = await playTurn(box, {
        "pyproject.toml": SHOP["pyproject.toml"].replace('"pytest"', '"pytest", "six"'),
      });
      assertStringIncludes(stale.block, `lockfile: \`${manager}`);
      assertEquals(await box.sh("git status --porcelain"), "M pyproject.toml");
    },
  );
}

const MODELS =
  "from django.db import models\nclass Item(models.Model):\n    name = models.TextField()\n";
testProject(
  ["python3", "django-admin"],
  "a Django model without its migration blocks, and no database is made",
  {},
  `django-admin startproject site_ . && python3 manage.py startapp shop && rm shop/tests.py
  echo 'INSTALLED_APPS += ["shop"]' >> site_/settings.py && echo '${MODELS}' > shop/models.py
  python3 manage.py makemigrations && rm -f db.sqlite3 && echo __pycache__ > .gitignore`,
  async (box) => {
    const { block } = await playTurn(box, {
      "shop/models.py": `${MODELS}    price = models.IntegerField(default=0)\n`,
    });
    assertMatch(block, /migrations: [^]*Add field price to item/);
    assertEquals(await box.sh("git status --porcelain"), "M shop/models.py");
  },
);

const sum = (value) => `<?php\nclass Sum { const ONE = ${value}; }\n`;
testProject(
  ["composer", "phpunit"],
  "composer's autoloader loads a copy's own classes, however long its list is",
  {
    ".gitignore": "vendor\n",
    "composer.json": {
      autoload: { classmap: ["src"] },
      scripts: { test: "phpunit --bootstrap vendor/autoload.php tests" },
    },
    "src/Sum.php": sum(1),
    "src/Many.php": `<?php\n${
      Array.from({ length: 2000 }, (_, n) => `class Many${n} {}\n`).join("")
    }`,
    "tests/SumTest.php": "<?php\nclass SumTest extends PHPUnit\\Framework\\TestCase {\n" +
      "function testStale() { $this->fail(); }\nfunction testOne() { $this->assertSame(1, Sum::ONE); }\n}\n",
  },
  "composer dump-autoload -n && mkdir vendor/bin && touch vendor/bin/tool",
  async (box) => {
    const { block } = await playTurn(box, { "src/Sum.php": sum(2) });
    assertStringIncludes(block, ONE_OF_EACH);
    assertStringIncludes(block, "tests/SumTest.php:4 SumTest::testOne");
  },
);

const TASKS = {
  mise: { "mise.toml": '[tasks.test]\nrun = "node --test"\n' },
  task: { "Taskfile.yml": 'version: "3"\ntasks:\n  test: node --test\n' },
};
for (const [runner, files] of Object.entries(TASKS)) {
  const tests = (...names) =>
    names.map((name) => `require("node:test")("${name}", () => { throw Error("no") });\n`).join("");
  testProject(
    [runner],
    `a task of ${runner} is run, read and blamed`,
    { ...files, "a.test.js": tests("stale") },
    ":",
    async (box) => {
      const { block } = await playTurn(box, { "a.test.js": tests("stale", "recent") });
      assertStringIncludes(block, ONE_OF_EACH);
      assertStringIncludes(block, "a.test.js:2 recent");
    },
  );
}

testProject(
  ["cmake"],
  "a compiler's error has its place, and the build stays outside",
  {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(a C)\nadd_executable(a a.c)\n",
    "a.c": "int main(void) { return 0; }\n",
  },
  ":",
  async (box) => {
    assertMatch(
      (await playTurn(box, { "a.c": "int main(void) { return x; }\n" })).block,
      /\na\.c:1: .x. undeclared/,
    );
    assertEquals(await box.sh("git status --porcelain --ignored"), "M a.c");
  },
);
