import { assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { CONDA_BIN, testWith } from "../support/tools.ts";
import { planFor } from "./_dry_run.ts";

const commands = async (box, files) =>
  (await planFor(box, files)).runs.filter((line) => line.startsWith("test"));

testWith(
  ["go"],
  "a Go change runs its package, those that import it, and other modules",
  async () => {
    await using box = await sandbox({
      "m/go.mod": "module example.invalid/m\n\ngo 1.21\n",
      "m/base/a.go": "package base\n",
      "m/leaf/a.go": "package leaf\n",
      "m/mid/a.go": "package mid\n",
      "m/mid/a_test.go": 'package mid_test\n\nimport _ "example.invalid/m/base"\n',
      "other/go.mod": "module example.invalid/other\n\ngo 1.21\n",
      "user/go.mod": "module example.invalid/user\n\nrequire example.invalid/other v0.0.0\n",
    }, { tools: ["go"] });
    const change = (name) => commands(box, { [`m/${name}/b.go`]: `package ${name}\n` });
    assertEquals(await change("leaf"), ["test in m: go test ./leaf"]);
    assertEquals(await change("base"), ["test in m: go test ./base ./mid"]);
    for (const files of [{ "m/leaf/data.txt": "" }, { "m/leaf/b.go": "not Go" }]) {
      assertEquals(await commands(box, files), ["test in m: go test ./..."]);
    }
    assertEquals(await commands(box, { "other/a.go": "package other\n" }), [
      "test in other: go test ./...",
      "test in user: go test ./...",
    ]);
  },
);

testWith(
  ["cargo"],
  "a crate's change runs it and its dependents, and a bug there blocks",
  async () => {
    const crate = (name, code, more = "") => ({
      [`crates/${name}/Cargo.toml`]: `[package]\nname = "${name}"\nedition = "2021"\n${more}`,
      [`crates/${name}/src/lib.rs`]: code,
    });
    await using box = await sandbox({
      "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
      ...crate("base", "pub const N: u8 = 1;\n"),
      ...crate("leaf", ""),
      ...crate(
        "user",
        "#[test]\nfn is_one() {\n    assert_eq!(b::N, 1);\n}\n",
        '[dev-dependencies]\nb = { package = "base", path = "../base" }\n',
      ),
    });
    box.env.PATH += `:${CONDA_BIN}`;
    await box.sh("cargo generate-lockfile -q --offline");
    await box.commit();
    assertEquals(await commands(box, { "crates/leaf/src/a.rs": "" }), ["test: cargo test -p leaf"]);
    assertEquals(await commands(box, { "rust-toolchain.toml": "" }), ["test: cargo test"]);

    const agent = box.session();
    await agent.prompt();
    await agent.edit("crates/base/src/lib.rs", "1", "2");
    const { block } = await agent.stop();
    assertStringIncludes(block, "`cargo test -p base -p user`");
    assertStringIncludes(block, "is_one");
    assertEquals(await box.sh("git status --porcelain"), "M crates/base/src/lib.rs");
  },
);
