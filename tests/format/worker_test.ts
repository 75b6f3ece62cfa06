import { assert, assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { dirname } from "@std/path";
import { exists } from "../../lib/system/files.ts";
import { NODE_MODULES, ROOT } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import { formatLog, lines, prettierProject, TIDY, UNTIDY, workerOf } from "./_projects.ts";

const PATIENT = { ".gate/config.jsonc": { format: { timeout: 40 } } };

/** A plugin that notes `label` and its process id beside a `.pid` file, and holds on when told. */
const plugin = (label) => `
  import fs from "node:fs";
  function parse(text, { filepath }) {
    if (text === "hold") fs.writeFileSync("../held", "");
    while (text === "hold" && fs.existsSync("../held"));
    fs.writeFileSync(filepath + ".by", "${label} " + process.pid);
    return { text };
  }
  export const languages = [{ name: "pid", parsers: ["pid"], extensions: [".pid"] }];
  export const parsers = { pid: { parse, astFormat: "pid", locStart() {}, locEnd() {} } };
  export const printers = { pid: { print: ({ node }) => node.text } };`;

/** Puts Node's clock 16 minutes ahead once `~/late` exists. */
const CLOCK = `
  const { now } = Date;
  Date.now = () => now() + (require("fs").existsSync(process.env.HOME + "/late") ? 960_000 : 0);`;

function pluginProject() {
  const config = { plugins: ["./plugin.mjs"] };
  return prettierProject({ ...PATIENT, ".prettierrc.json": config, "plugin.mjs": plugin("first") });
}

async function untilGone(box, { pid, socket }) {
  const state = async () => (await box.run(["ps", "-o", "stat=", "-p", pid], { cwd: "/" })).stdout;
  await eventually(async () => !/^[^Z]/.test((await state()).trim()));
  assert(!exists(socket));
}

for (const from of ["the binary", "source"]) {
  Deno.test(`one worker, on a private socket, serves every edit from ${from}`, async () => {
    await using box = await pluginProject();
    if (from === "source") {
      box.gateCommand = [
        Deno.execPath(),
        "run",
        "-A",
        "-c",
        `${ROOT}/deno.json`,
        `${ROOT}/main.ts`,
      ];
      const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
      box.env.DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
    }
    const agent = box.session();
    await agent.write("a.pid", "?");
    await agent.write("b.pid", "?");
    const { pid, socket } = workerOf(box);
    assertEquals([box.read("a.pid.by"), box.read("b.pid.by")], [`first ${pid}`, `first ${pid}`]);
    assertEquals(Deno.statSync(dirname(socket)).mode & 0o777, 0o700);
  });
}

for (
  const [release, node] of [["prettier", "pinned"], ["prettier", "system"], [
    "prettier-2",
    "pinned",
  ]]
) {
  Deno.test(`a changed config applies to the next edit: ${release}, ${node} Node`, async () => {
    const body = (indent) => `{\n${lines(60, (i) => `${indent}call(${i});`)}}\n`;
    await using box = await prettierProject({ ...PATIENT, "a.js": body("  ") });
    await box.sh("rm -r node_modules");
    box.linkPackages([release]);
    if (node === "system") box.env.PATH = `${Deno.env.get("PATH")}:${box.env.PATH}`;
    const agent = box.session();
    const expectIndent = async (indent) => {
      await agent.edit("a.js", "call(7)", "call( 7 )");
      assertEquals(box.read("a.js"), body(indent));
      assert(exists(workerOf(box).socket));
    };
    await expectIndent("  ");
    box.write({ ".editorconfig": "[*]\nindent_style = tab\n" });
    await expectIndent("\t");
    box.write({ ".prettierrc.json": { useTabs: false, tabWidth: 4 } });
    await expectIndent("    ");
    await box.sh("rm .prettierrc.json .editorconfig");
    const module = release === "prettier"
      ? { "prettier.config.mjs": 'export { default } from "./shared.cjs";' }
      : { "prettier.config.cjs": 'module.exports = require("./shared.cjs");' };
    for (const tabWidth of [3, 1]) {
      box.write({ "shared.cjs": `module.exports = { tabWidth: ${tabWidth} };` });
      if (tabWidth === 3) box.write(module);
      await expectIndent(" ".repeat(tabWidth));
    }
    box.write({ ".prettierignore": "a.js\n" });
    assertEquals(await agent.edit("a.js", "call(7)", "call( 7 )"), {});
  });
}

Deno.test("the worker finds prettier behind the script that pnpm installs", async () => {
  await using box = await pluginProject();
  box.provide("pnpm");
  box.write({ "package.json": { private: true } });
  const pack = 'npm pack --ignore-scripts --pack-destination .. "$FROM"';
  await box.sh(`rm -r node_modules && ${pack} && pnpm add --offline ../prettier-*.tgz`, {
    env: { FROM: `${NODE_MODULES}/prettier` },
  });
  await box.session().write("a.pid", "?");
  assertEquals(box.read("a.pid.by"), `first ${workerOf(box).pid}`);
});

Deno.test("a changed plugin applies to the next edit", async () => {
  await using box = await pluginProject();
  const agent = box.session();
  await agent.write("a.pid", "?");
  box.write({ "plugin.mjs": plugin("other") });
  await agent.write("a.pid", "?");
  assertEquals(box.read("a.pid.by"), `other ${workerOf(box).pid}`);
});

Deno.test("prettier upgraded in place applies to the next edit", async () => {
  await using box = await prettierProject(PATIENT);
  const agent = box.session();
  const long = "x".repeat(80);
  for (
    const [release, entry, comma] of [["prettier-2", "bin-prettier.js", ""], [
      "prettier",
      "bin/prettier.cjs",
      ",",
    ]]
  ) {
    await box.sh(
      `cd node_modules; rm -r prettier; cp -R "$FROM" prettier; ln -sf ../prettier/${entry} .bin/prettier`,
      { env: { FROM: `${NODE_MODULES}/${release}` } },
    );
    await agent.write("a.js", `f(${long})`);
    assertEquals(box.read("a.js"), `f(\n  ${long}${comma}\n);\n`);
  }
});

for (const signal of ["SIGKILL", "SIGSTOP"]) {
  Deno.test(`after ${signal} to the worker, the next edit is still formatted`, async () => {
    await using box = await prettierProject(PATIENT);
    const agent = box.session();
    await agent.write("a.ts", UNTIDY);
    const { pid } = workerOf(box);
    Deno.kill(pid, signal);
    await agent.write("b.ts", UNTIDY);
    assertEquals(box.read("b.ts"), TIDY);
    assertNotEquals(workerOf(box)?.pid, pid);
    await untilGone(box, { pid, socket: "" });
  });
}

Deno.test("a worker that is busy with another file is left to finish, and serves again", async () => {
  await using box = await pluginProject();
  const slow = box.session().write("slow.pid", "hold");
  await eventually(() => box.read("../held") !== undefined);
  const { pid } = workerOf(box);

  const agent = box.session();
  await agent.write("a.ts", UNTIDY);
  assertEquals(box.read("a.ts"), TIDY);
  Deno.removeSync(box.path("../held"));
  await slow;
  await agent.write("b.pid", "?");
  assertEquals([box.read("slow.pid.by"), box.read("b.pid.by")], [`first ${pid}`, `first ${pid}`]);
});

Deno.test("a broken config is reported in prettier's own words, and mending it is enough", async () => {
  await using box = await prettierProject({ ...PATIENT, ".prettierrc.json": { tabWidth: "wide" } });
  const agent = box.session();
  await agent.write("a.ts", UNTIDY);
  assertMatch(formatLog(box)[0], /prettier failed: .*tabWidth/);
  box.write({ ".prettierrc.json": {} });
  await agent.write("a.ts", UNTIDY);
  assertEquals(box.read("a.ts"), TIDY);
});

Deno.test("the plain command does the job where no state can be kept", async () => {
  await using box = await prettierProject({ ...PATIENT, "../file": "" });
  await box.session({ env: { GATE_HOME: box.path("../file/state") } }).write(
    "a.ts",
    `\uFEFF${UNTIDY}`,
  );
  assertEquals(await box.sh("od -An -tx1 -N4 a.ts | tr -d ' '; tail -c 5 a.ts"), "efbbbf63\n= 1;");
});

Deno.test("edits to a large file equal prettier's own output", async () => {
  const text = `export class A {\n${lines(900, (i) => `  method${i}(a: string): void {}`)}}\n`;
  await using box = await prettierProject({ ...PATIENT, "a.ts": text });
  const agent = box.session();
  await agent.prompt();
  let expected = text;
  for (const index of [100, 700, 400]) {
    const method = `method${index}(a: string): void {`;
    await agent.edit("a.ts", method, `${method}return  ${index}`);
    expected = expected.replace(method, `${method}\n    return ${index};\n  `);
    assertEquals(box.read("a.ts"), expected);
  }
  await box.sh("node_modules/.bin/prettier --check a.ts");
});

for (
  const [cause, end] of [
    ["gate is uninstalled", (box) => box.gate(["uninstall"])],
    ["its project is deleted", (box) => Deno.removeSync(box.root, { recursive: true })],
    ["it has been idle", (box) => box.write({ "../home/late": "" })],
    ["gate's state is deleted", (box) => Deno.removeSync(box.state, { recursive: true })],
  ]
) {
  Deno.test(`the worker starts at the prompt, and exits when ${cause}`, async () => {
    await using box = await prettierProject(PATIENT);
    box.write({ "../clock.cjs": CLOCK });
    await box.session({ env: { NODE_OPTIONS: `--require "${box.path("../clock.cjs")}"` } })
      .prompt();
    const worker = workerOf(box);
    await eventually(() => exists(worker.socket));
    await end(box);
    await untilGone(box, worker);
  });
}
