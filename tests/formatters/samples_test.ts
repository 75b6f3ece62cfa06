import { assertEquals, assertStringIncludes } from "@std/assert";
import { FORMATTERS } from "../../formatters/mod.ts";
import { formatLog } from "../format/_projects.ts";
import { testEachRelease } from "./_releases.ts";

/** How a person runs each one on a file. */
const BY_HAND = {
  "prettier": ["--write"],
  "oxfmt": [],
  "dprint": ["fmt"],
  "biome": ["format", "--write"],
  "deno": ["fmt"],
  "eslint": ["--fix", "--fix-type", "layout"],
  "black": [],
  "ruff": ["format", "--no-cache"],
  "gofmt": ["-w"],
  "shfmt": ["-w"],
  "rustfmt": ["--edition", "2021"],
  "clang-format": ["-i"],
};

/** Symbols, combining marks, joiners, and characters that are invisible or stand for lost ones. */
const UNUSUAL_TEXT = "✔ ⚠️ नमस्ते 日本 می\u200Cشود 👩‍👧 a\u200Bb\u200F\u00A0\uFFFDé";

for (
  const { name, sample: { file, before, after, project } } of FORMATTERS.filter(({ sample }) =>
    !sample.needsToolchain
  )
) {
  testEachRelease(name, "formats a new file, and leaves a formatted one alone", async (open) => {
    await using box = await open(project);
    const agent = box.session();
    assertStringIncludes((await agent.write(file, before)).context, file);
    assertEquals(box.read(file), after);
    assertEquals(box.log().at(-1).message, `Formatted ${file} with ${name}`);

    assertEquals(await agent.write(file, after), {});
    assertEquals(
      await box.sh("git status --porcelain -uall --ignored -- . ':!node_modules'"),
      `?? ${file}`,
    );
  });

  testEachRelease(name, "keeps every character of any script", async (open) => {
    await using box = await open(project);
    const opener = /\.(py|sh)$/.test(file) ? "#" : "//";
    const comment = UNUSUAL_TEXT.split(" ").map((word) => `${opener} ${word}.\n`).join("");
    await box.session().write(file, comment + before);
    assertEquals(box.read(file), comment + after);
  });

  testEachRelease(
    name,
    "treats a BOM and CRLF as it does when run by hand",
    async (open, release) => {
      await using box = await open(project);
      // Deno 1 drops a BOM on stdin only. Deno 2 always does.
      const marked = name === "deno" && release === "oldest" ? [] : [`\uFEFF${before}`];
      const texts = [...marked, before.replaceAll("\n", "\r\n")];
      const copies = (prefix) => texts.map((_, i) => file.replace(/[^/]+$/, `${prefix}${i}$&`));
      const [ours, theirs] = [copies("gate"), copies("hand")];
      texts.forEach((text, i) => box.write({ [ours[i]]: text, [theirs[i]]: text }));
      await box.gate(["format", ...ours]);
      await box.run([name, ...BY_HAND[name], ...theirs]);
      const bytes = (path) => Deno.readFileSync(box.path(path)).toHex();
      assertEquals(ours.map(bytes), theirs.map(bytes));
    },
  );
}

const DPRINT = { plugins: ["./node_modules/@dprint/typescript/plugin.wasm"] };
const UNTIDY_BY_EXTENSION = { c: "int  a;\n", rs: "fn  a(){}\n" };

/** Each keeps `pkg/gen/a.*` from its formatter. A function gets the label of the version. */
const EXCLUSIONS = [
  ["prettier", "js", "ignore file", { ".prettierignore": "gen\r\n", "pkg/.prettierrc": "{}" }],
  ["prettier", "js", "--ignore-path", {
    "package.json": { scripts: { format: "prettier -w . --ignore-path .skip" } },
    ".prettierrc": "{}",
    ".skip": "gen\n",
  }],
  ["biome", "js", "config", (release) => ({
    "biome.json": {
      files: release === "biome-1" ? { ignore: ["**/gen"] } : { includes: ["**", "!**/gen"] },
    },
  })],
  ["oxfmt", "js", "config", { ".oxfmtrc.json": { ignorePatterns: ["gen"] } }],
  ["oxfmt", "js", "ignore file", { ".oxfmtrc.json": {}, ".prettierignore": "gen\n" }],
  ["dprint", "js", "config", { "dprint.json": { ...DPRINT, excludes: ["**/gen"] } }],
  ["deno", "js", "config", { "deno.json": { fmt: { exclude: ["pkg/gen"] } } }],
  ["eslint", "js", "config", {
    "eslint.config.mjs": 'export default [{ ignores: ["**/gen"] }, { rules: { semi: 2 } }];',
  }],
  ["black", "py", "config", {
    "pyproject.toml":
      "[tool.black]\nforce-exclude = 'a b'\nextend-exclude = '''\n/(\n  gen # made\n)/\n'''\n",
  }],
  ["ruff", "py", "config", { "ruff.toml": 'extend-exclude = ["gen"]\n[format]\n' }],
  ["ruff", "py", "format table", { "ruff.toml": '[format]\nexclude = ["pkg/gen/*"]\n' }],
  ["shfmt", "sh", "config", { ".editorconfig": "[pkg/gen/**]\nignore = true\n" }],
  ["rustfmt", "rs", "config", { "rustfmt.toml": 'ignore = ["pkg/gen"]\n' }],
  ["rustfmt", "rs", "attribute", { "pkg/lib.rs": "mod a;\n#[rustfmt::skip]\npub mod gen;\n" }],
  ["clang-format", "c", "ignore file", { ".clang-format-ignore": "pkg/gen/*\n" }],
];

for (const [name, extension, how, files] of EXCLUSIONS) {
  testEachRelease(name, `leaves alone a file that its ${how} excludes`, async (open, release) => {
    await using box = await open(typeof files === "function" ? files(release) : files);
    const [excluded, other] = [`pkg/gen/a.${extension}`, `pkg/a.${extension}`];
    const text = UNTIDY_BY_EXTENSION[extension] ?? "a=1\n\n\n";
    const agent = box.session();
    for (const file of [excluded, other]) await agent.write(file, text);
    assertEquals(box.read(excluded), text);
    assertEquals(formatLog(box).at(-1), `Formatted ${other} with ${name}`);
  });
}

testEachRelease("biome", "leaves alone a file over its size limit", async (open) => {
  await using box = await open({ "biome.json": { files: { maxSize: 20 } } });
  const agent = box.session();
  const long = `a=${"1".repeat(20)}`;
  await agent.write("long.js", long);
  await agent.write("short.js", "a=1");
  assertEquals([box.read("long.js"), box.read("short.js")], [long, "a = 1;\n"]);
});

testEachRelease("dprint", "does not download a plugin", async (open) => {
  let requests = 0;
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(String(++requests)),
  );
  const plugins = [`http://127.0.0.1:${server.addr.port}/typescript-0.95.0.wasm`];
  await using box = await open({ "dprint.json": { plugins } });
  await box.session({ env: { NO_PROXY: "*" } }).write("a.ts", "a=1");
  assertEquals([requests, box.read("a.ts")], [0, "a=1"]);
  assertStringIncludes(formatLog(box)[0].toLowerCase(), "proxy");
});

/** Configs that are programs. The prettier here is behind a script, so no worker serves it. */
const TALKATIVE = {
  prettier: ["prettier.config.cjs", "module.exports = {};"],
  eslint: ["eslint.config.cjs", "module.exports = [{ rules: { semi: 2 } }];"],
};

for (const [name, [config, settings]] of Object.entries(TALKATIVE)) {
  testEachRelease(name, "keeps what its config prints out of the file", async (open) => {
    await using box = await open();
    await box.sh(`mv ../bin/${name} ../real`);
    box.write({ [`../bin/${name}`]: '#!/bin/sh\nexec "$HOME/../real" "$@"\n' });
    const agent = box.session();
    for (
      const talk of [
        'console.log("loaded", [])',
        "console.log({})",
        'process.on("exit", () => console.log("bye"))',
      ]
    ) {
      box.write({ [config]: `${talk};\n${settings}\n` });
      await agent.write("a.js", "a = 1");
      assertEquals(box.read("a.js").trimEnd(), "a = 1;", talk);
    }
  });
}

testEachRelease("clang-format", "keeps the order of includes", async (open) => {
  await using box = await open({ ".clang-format": "BasedOnStyle: LLVM\n" });
  const includes = '#include "types.h"\n#include "needs_types.h"\n';
  await box.session().write("a.c", `${includes}int  a;\n`);
  assertEquals(box.read("a.c"), `${includes}int a;\n`);
});
