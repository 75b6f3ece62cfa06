import { testDetection } from "../_dry_run.ts";

const installed = (name) => ({ [`../bin/${name}`]: "#!/bin/sh\n" });
const GO = { "go.mod": "module m\n" };
const CMAKE = 'B="${GATE_BUILD_DIR:-build}"; cmake -B "$B" -DA_BUILD_TESTS=ON && ' +
  'cmake --build "$B" && ctest --test-dir "$B" --output-on-failure';
const skipped = (command, effect) =>
  `skipped: \`${command}\` ${effect}; give it a command in the config`;

testDetection({
  "a solution looks after its projects": [
    { "A B.sln": 'Project = "A.Tests", "test\\A.Tests.csproj"', "src/A/A.csproj": "" },
    { test: "dotnet test 'A B.sln'" },
  ],
  "Flutter, without fetching packages": [
    {
      "pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter\n",
      "test/a_test.dart": "",
      "linux/CMakeLists.txt": "project(a)",
    },
    { lint: "flutter analyze --no-pub", test: "flutter test --no-pub" },
  ],
  "a Swift package, whose CMake build is a second one": [
    {
      "Package.swift": '.testTarget(name: "A")',
      "CMakeLists.txt": "project(a)",
      "Benchmarks/Package.swift": "",
    },
    { test: "swift test" },
  ],
  "CMake with its tests switched on, and a helper's Gradle file": [
    {
      "CMakeLists.txt": 'PROJECT (a)\noption(A_BUILD_TESTS "Tests"\n  OFF)\n',
      "support/build.gradle": "",
    },
    { test: CMAKE },
  ],
  "Terraform's modules are validated through the root": [
    { "main.tf": "", "modules/a/main.tf": "", ...installed("terraform") },
    { lint: "terraform validate", format: "terraform fmt -check -diff -recursive" },
  ],
  "Bazel is named and left to the config": [
    { "MODULE.bazel": "" },
    { test: skipped("bazel test //...", "installs programs") },
  ],
  "composer's scripts, one of which fixes": [
    {
      "composer.json": {
        scripts: {
          test: ["Composer\\Config::disableProcessTimeout", "@php vendor/bin/pest"],
          lint: "pint",
        },
      },
      "phpstan.neon": "",
    },
    { test: "composer run test", lint: "pint --test", typecheck: "phpstan analyse --no-progress" },
  ],
  "a mise task that depends on one that starts containers": [
    {
      ...GO,
      ...installed("mise"),
      "mise.toml":
        '[tasks]\nlint = "./lint"\n"db:up" = "docker compose up"\n[tasks.test]\ndepends = ["db:*"]\nrun = "go test ./..."\n',
    },
    { lint: "mise run lint", test: "mise run test" },
  ],
  "a Taskfile's tasks, with their variables": [
    {
      ...GO,
      ...installed("task"),
      "Taskfile.yml":
        "vars: { GO: go }\ntasks:\n  test: '{{.GO}} test ./... {{.CLI_ARGS}}'\n  lint:\n    cmds: [{ task: vet }]\n  vet: [go vet -all ./...]\n",
    },
    { test: "go test ./...", lint: "task lint" },
  ],
  "Rake's task for RSpec is no second suite": [
    {
      "Gemfile": 'gem "rspec"\n',
      "spec/a_spec.rb": "",
      ...installed("bundle"),
      "Rakefile": "RSpec::Core::RakeTask.new(:spec)\ntask test: :spec\n",
    },
    { test: "bundle exec rspec" },
  ],
  "a Rake task that rewrites files": [
    {
      ...installed("rake"),
      "Rakefile": 'task :lint do\n  sh "rubocop -A"\nend\nnamespace :a do\n  task :test\nend\n',
    },
    { lint: skipped("rake lint", "rewrites files") },
  ],
  "a Checkstyle execution's own settings keep its bare goal out": [
    {
      "pom.xml":
        "<plugin>maven-checkstyle-plugin<execution><configuration/>\n<configuration></execution></plugin>",
    },
    { test: "mvn test" },
  ],
});
