import { assertEquals, assertStringIncludes } from "@std/assert";
import { createHash } from "node:crypto";
import { sandbox } from "../../support/sandbox.ts";
import { testWith } from "../../support/tools.ts";
import { checksIn, testDetection } from "../_dry_run.ts";

const TESTS = {
  "tests/test_calc.py": "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
};
const PYTEST = { ...TESTS, "pyproject.toml": "[tool.pytest.ini_options]\n" };

testDetection({
  "pytest, ruff and mypy run where pyproject.toml configures them": [
    {
      ...TESTS,
      "src/calc.py": "",
      "pyproject.toml": "\uFEFF[tool.pytest.ini_options]\r\n[tool.ruff.lint]\r\n[tool.mypy]\r\n",
    },
    { test: "pytest", lint: "ruff check .", typecheck: "mypy src" },
  ],
  "Python tools are known by their own files": [
    { "ruff.toml": "fix = true", "mypy.ini": "[mypy]\nfiles = app\n", "pyrightconfig.json": {} },
    { lint: "ruff check --no-fix .", typecheck: "mypy", "typecheck:pyright": "pyright" },
  ],
  "a Python tool counts as a dependency, but not in a comment or a longer name": [
    { ...TESTS, "requirements-dev.txt": "pytest>=8\nflake8\n# ruff\nmypy-extensions\n" },
    { test: "pytest", lint: "flake8" },
  ],
  "pytest does not run where there is no test": [{ "pyproject.toml": "[tool.pytest]\n" }, {}],
  "Python tests are found with no manifest": [TESTS, { test: "pytest" }],
  "a Django project runs its own test command": [
    { "manage.py": "", "shop/tests.py": "" },
    { test: "python3 manage.py test" },
  ],
  "a service with its own requirements is a project of its own": [
    { "ruff.toml": "", "api/requirements.txt": "pytest", "api/tests/test_a.py": "" },
    { lint: "ruff check .", "test in api": "pytest" },
  ],
  "the tests of a uv workspace's members run once": [
    {
      "pyproject.toml": '[dependency-groups]\ndev = ["pytest"]\n[tool.ruff]\n',
      "libs/a/pyproject.toml": "",
      "libs/a/tests/test_a.py": "",
    },
    { lint: "ruff check .", "test in libs/a": "pytest" },
  ],
});

Deno.test("poetry runs the tools unless the environment is in the project", async () => {
  await using box = await sandbox({ ...PYTEST, "poetry.lock": "", "../bin/poetry": "#!/bin/sh\n" });
  assertEquals((await checksIn(box)).test, "poetry run pytest");
  box.write({ ".venv/bin/python": "" });
  assertEquals((await checksIn(box)).test, "pytest");
});

Deno.test("a pytest outside the project's environment does not take its unittest cases", async () => {
  await using box = await sandbox({
    "tests/test_a.py": "class A(TestCase): pass\n",
    "../bin/pytest": "#!/bin/sh\n",
  });
  assertEquals(await checksIn(box), { test: "pytest" });
  box.write({ ".venv/bin/python": "" });
  assertEquals(await checksIn(box), { test: "python3 -m unittest discover -s tests" });
});

Deno.test("flake8 as CI calls it passes over the environment, and what it did before", async () => {
  await using box = await sandbox({
    "setup.cfg": "[flake8]\nextend-exclude =\n  docs, # old\n  build\n",
    ".github/workflows/ci.yml": "on: push\njobs: { a: { steps: [{ run: flake8 . }] } }\n",
    ".venv/bin/flake8": '#!/bin/sh\necho "given $*"; exit 1\n',
  });
  assertStringIncludes((await box.gate([])).stdout, "given --extend-exclude=docs,build,.venv .");
});

Deno.test("the project's environment comes before an active one, and that before PATH", async () => {
  const pytest = (name) => `#!/bin/sh\necho from ${name}; exit 1\n`;
  await using box = await sandbox({
    ...PYTEST,
    "../bin/pytest": pytest("PATH"),
    "../active/bin/pytest": pytest("active"),
  });
  const env = { VIRTUAL_ENV: box.path("../active") };
  assertStringIncludes((await box.gate([], { env })).stdout, "from active");
  box.write({ "venv/bin/pytest": pytest("project"), Makefile: "test:\n\tpytest -q\n" });
  box.provide("make");
  assertStringIncludes((await box.gate([], { env })).stdout, "from project");
});

testWith(["pytest", "ruff", "mypy"], "real Python tools pass, fail and leave no file", async () => {
  const calc = "def add(a: int, b: int) -> int:\n    return a + b\n";
  await using box = await sandbox(
    { ...TESTS, "calc.py": calc, "pyproject.toml": "[tool.ruff]\nfix = true\n[tool.mypy]\n" },
    { tools: ["pytest", "ruff", "mypy"] },
  );
  const statuses = async () =>
    JSON.parse((await box.gate(["--json"])).stdout).checks.map(({ status }) => status);
  assertEquals(await statuses(), ["passed", "passed", "passed"]);
  box.write({ "calc.py": `import os\n\n\n${calc.replace("a + b", '"three"')}` });
  await box.commit();
  assertEquals(await statuses(), ["failed", "failed", "failed"]);
  assertEquals(await box.sh("git status --porcelain"), "");
});

testWith(
  ["mypy", "python3"],
  "a mypy from PATH sees the packages of the project's environment",
  async () => {
    const files = { "mypy.ini": "[mypy]\n", "a.py": "import dep\n", ".gitignore": ".venv\n" };
    await using box = await sandbox(files, { tools: ["mypy", "python3"] });
    await box.sh(
      "python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && " +
        "mkdir dep && touch dep/__init__.py dep/py.typed",
    );
    const { code, stdout } = await box.gate([]);
    assertEquals(code, 0, stdout);
  },
);

Deno.test("a formatter is found in the environment that Poetry keeps outside the project", async () => {
  await using box = await sandbox({
    "pyproject.toml": "[tool.black]\n",
    "poetry.lock": "",
    "a.py": "",
  });
  box.env.POETRY_VIRTUALENVS_PATH = box.path("../envs");
  const key = createHash("sha256").update(box.root).digest("base64url").slice(0, 8);
  const program = `envs/app-${key}-py3.12/bin/black`;
  box.write({ [`../${program}`]: "#!/bin/sh\n" });
  await box.sh(`chmod +x ../${program}`);
  assertStringIncludes((await box.gate(["--dry-run"])).stdout, program);
});
