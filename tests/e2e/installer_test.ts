import {
  assert,
  assertEquals,
  assertMatch,
  assertNotEquals,
  assertStringIncludes,
} from "@std/assert";
import { dirname, join } from "@std/path";
import { MICROMAMBA } from "../../scripts/_steps.ts";
import { runClaude } from "../support/clients/claude.ts";
import { succeed } from "../support/clients/registered.ts";
import { startRegistry } from "../support/npm_registry.ts";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { ROOT, testWith, tool } from "../support/tools.ts";

const PLATFORM = `${Deno.build.os === "darwin" ? "macos" : "linux"}-` +
  (Deno.build.arch === "x86_64" ? "x64" : "arm64");
const SOURCES =
  "deno.json deno.lock main.ts install.sh .gitignore README.md LICENSE lib gates formatters scripts";

async function project() {
  const box = await sandbox({ ...nodeProject(), ".prettierrc": "{}\n" }, { tools: ["claude"] });
  box.linkPackages(["prettier"]);
  return box;
}

/** A project, and beside it a checkout of gate. The build may use this machine's package caches. */
async function withCheckout() {
  const box = await project();
  await box.sh(`mkdir ../checkout && cd "$FROM" && cp -R ${SOURCES} "$OLDPWD/../checkout"`, {
    env: { FROM: ROOT },
  });
  await box.initRepository("../checkout");
  const { denoDir } = JSON.parse(new TextDecoder().decode(
    new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
  ));
  const machine = Deno.env.toObject();
  const network = Object.entries(machine).filter(([name]) =>
    /CERT|PROXY|^CONDA|^MAMBA/i.test(name)
  );
  box.buildEnv = {
    ...Object.fromEntries(network),
    ...MICROMAMBA && { MAMBA_EXE: MICROMAMBA },
    DENO_DIR: denoDir,
    PATH: `${dirname(tool("deno"))}:${box.env.PATH}`,
  };
  box.installed = join(box.home, ".local/bin/gate");
  box.install = (command, env) =>
    box.run(["sh", "-c", command], { cwd: "..", env: { ...box.buildEnv, ...env } });
  return box;
}

/** The model writes an untidy, broken file and says that it is done. */
async function assertMainJob(box) {
  await box.sh("rm -rf ../checkout");
  const file_path = box.path("add.js");
  let formatted;
  const { shown, output, requests } = await runClaude(box, [
    { tool: "Read", input: { file_path } },
    { tool: "Write", input: { file_path, content: "export const add=(a,b)=>a-b" } },
    () => (formatted = box.read("add.js"), { text: "All done." }),
    { tool: "Edit", input: { file_path, old_string: "a - b", new_string: "b+a" } },
    { text: "Fixed." },
  ]);
  assertEquals(formatted, "export const add = (a, b) => a - b;\n");
  assertStringIncludes(requests[3].text, "❌ Tests failing - cannot exit");
  assertStringIncludes(shown, "adds two numbers");
  assertEquals([output.result, requests.length], ["Fixed.", 5]);
  assertEquals(box.read("add.js"), "export const add = (a, b) => b + a;\n");
  assertEquals(box.log().findLast(({ type }) => type === "stop").outcome, "fixed");
  return requests[3].text;
}

function assertInstalled({ code, stdout, stderr }) {
  assertEquals(code, 0, stdout + stderr);
}

/** Spares the build a second install of the runtime that stands in where Deno's cannot be had. */
const shareCache = (box) => Deno.symlinkSync(join(ROOT, ".cache"), box.path("../checkout/.cache"));

testWith(["claude"], "installed from a checkout, gate does the main job without it", async () => {
  await using box = await withCheckout();
  shareCache(box);
  assertInstalled(await box.install("sh checkout/install.sh"));
  await assertMainJob(box);
});

testWith(["claude"], "installed from a git URL by a piped script, it does the same", async () => {
  await using box = await withCheckout();
  shareCache(box);
  await box.sh("git add -f .cache && git commit -qm Cache", { cwd: "../checkout" });
  const GATE_REPO = `file://${box.path("../checkout")}`;
  assertInstalled(await box.install("cat checkout/install.sh | sh", { GATE_REPO }));
  await assertMainJob(box);
});

testWith(
  ["claude", "curl"],
  "a release installs by curl | sh, by npm and as a plugin",
  async (test) => {
    await using box = await withCheckout();
    shareCache(box);
    const release = box.path("../release");
    await using server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      async ({ url }) => new Response(await Deno.readFile(release + new URL(url).pathname)),
    );
    const url = `http://127.0.0.1:${server.addr.port}`;
    assertInstalled(
      await box.install(
        `cd checkout && deno task release ${url} --npm @team/gate ${PLATFORM} && mv dist/release .. && rm -rf ~/.npm`,
      ),
    );
    const fromRelease = () =>
      box.run(["sh", "-c", `curl -fsS ${url}/install.sh | sh`], { cwd: ".." });

    await test.step("a wrong checksum installs nothing", async () => {
      const sums = box.read("../release/SHA256SUMS");
      box.write({
        "../release/SHA256SUMS": sums.replace(/^./, (digit) => digit === "0" ? "1" : "0"),
      });
      const { code, stderr } = await fromRelease();
      box.write({ "../release/SHA256SUMS": sums });
      assertEquals([code, await box.sh("ls -A ~ && ls -A $TMPDIR | grep gate-install || true")], [
        1,
        ".gitconfig",
      ]);
      assertStringIncludes(stderr, "SHA-256");
    });

    await test.step("an upgrade swaps the binary under a running hook", async () => {
      assertInstalled(await fromRelease());
      const [settings, { ino }] = [
        box.read("../home/.claude/settings.json"),
        Deno.statSync(box.installed),
      ];
      const waiting = `touch ../began; until test -e ../upgraded; do sleep 0.1; done; false`;
      box.write({ ".gate/config.jsonc": { checks: { test: waiting } } });
      box.gateCommand = [box.installed];
      const stopping = box.session().stop();
      await box.sh("until test -e ../began; do sleep 0.1; done");
      assertInstalled(await fromRelease());
      await box.sh("touch ../upgraded; rm -r .gate");
      assertStringIncludes((await stopping).block, "Tests failing");
      assertNotEquals(Deno.statSync(box.installed).ino, ino);
      assertEquals(box.read("../home/.claude/settings.json"), settings);
    });

    await test.step("it does the main job", () => assertMainJob(box));

    await test.step("it has the licences of the bundled libraries", () => {
      const notices = box.read("../release/NOTICES.txt");
      assertMatch(notices, /^unbash [\d.]+\n[^]*?Copyright/m);
      assertMatch(notices, /^deno-std [\d.]+\n\nMIT License\n\nCopyright .* the Deno authors/m);
      assert(!notices.includes("fast-check"));
    });

    await test.step("installed with npm, the hooks outlast the package and the cache", async () => {
      await using user = await project();
      const npm = `npm --global --prefix ~/npm --offline`;
      const tarballs = `${release}/team-gate-[0-9]*.tgz ${release}/team-gate-*-{x64,arm64}-*.tgz`;
      await user.run(["bash", "-O", "nullglob", "-c", `${npm} install ${tarballs}`]);
      user.gateCommand = [`${user.home}/npm/bin/gate`];
      assertStringIncludes(await succeed(user, ["install"]), "~/.local/share/gate/gate");
      assertEquals((await user.gate(["--no-such-flag"])).code, 2);

      user.write({ "../home/.local/share/gate/gate": "#!/bin/sh\necho gate 0.0.1\n" });
      assertStringIncludes((await user.gate(["doctor"])).stdout, "is gate 0.0.1, and this is");
      await succeed(user, ["install"]);
      await succeed(user, ["doctor", "--agent", "claude"]);
      await user.sh(`${npm} uninstall @team/gate; npm cache clean --force; rm -r ~/npm`);
      await assertMainJob(user);
    });

    await test.step("the plugin alone does the main job, and doctor knows it", async () => {
      await using user = await project();
      await using registry = await startRegistry(user, release);
      await user.sh(
        `claude plugin marketplace add ${registry.url}/marketplace.json; claude plugin install gate@gate`,
        { env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } },
      );
      assertStringIncludes(await assertMainJob(user), '/gate:force-exit "reason"');
      assertEquals((await runClaude(user, [], { prompt: "/gate:force-exit flaky" })).requests, []);
      assertMatch(await succeed(user, ["doctor"]), /✓ Claude Code: the \d+ hooks in the plugin/);
      assertStringIncludes(await succeed(user, ["install"]), "needs no registration");
      user.write({ ".claude/settings.local.json": { enabledPlugins: { "gate@gate": false } } });
      assertStringIncludes((await user.gate(["doctor"])).stdout, "gate is not registered");
    });
  },
);

Deno.test("a piped script with no source says what it needs", async () => {
  await using box = await sandbox();
  const { code, stderr } = await box.run(["sh"], { input: box.read(join(ROOT, "install.sh")) });
  assert(code === 1 && stderr.includes("set GATE_RELEASE_URL or GATE_REPO"), stderr);
});

Deno.test("the script installs nothing when asked for help or a dry run", async () => {
  await using box = await sandbox();
  for (const flag of ["--help", "--dry-run"]) {
    const { code, stdout } = await box.run(["sh", join(ROOT, "install.sh"), flag]);
    assertEquals([code, stdout.slice(0, 6), await box.sh("ls -A ~")], [0, "Usage:", ".gitconfig"]);
  }
});

testWith(["shellcheck", "actionlint"], "the scripts and workflows pass their linters", async () => {
  await using box = await sandbox({}, { tools: ["shellcheck", "actionlint"] });
  const lint =
    "shellcheck install.sh .ci/run scripts/action.sh && actionlint .github/workflows/*.yml";
  assertEquals(await box.sh(lint, { cwd: ROOT }), "");
});
