import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { parse } from "jsonc-parser";
import { EVERY_AGENT, PROJECT_FILES, succeed, USER_FILES } from "../support/clients/registered.ts";
import { sandbox } from "../support/sandbox.ts";

const COMMAND_FILE = "../home/.claude/commands/force-exit.md";
const THEIRS = '{ "hooks": [{ "type": "command", "command": "navigate hook claude Stop" }] }';
const EXISTING = {
  [USER_FILES.claude]:
    `\uFEFF{\r\n\t"hooks": {\r\n\t\t"Stop": [${THEIRS}],\r\n\t\t"PreToolUse": [ ]` +
    '\r\n\t},\r\n\t"model": "opus"\r\n}',
  [USER_FILES.gemini]: '// Mine\n{\n    "ui": { "theme": "é" } // dark\n    /* more */\n}\n',
  [USER_FILES.codex]: `{"hooks":{"Stop":[${THEIRS}]}}`,
  [USER_FILES.cursor]: "\n",
  "../home/.copilot/hooks/mine.json": "{}",
  [COMMAND_FILE]: "My own command\n",
};

/** Every path in the home folder and the project, with each file's checksum. */
function contents(box) {
  const paths = "find . ../home -name .git -prune -o -name .local -prune -o";
  return box.sh(`{ ${paths} -print; ${paths} -type f -exec cksum {} +; } | sort`);
}

for (const [title, files] of [["existing settings", EXISTING], ["an empty home", {}]]) {
  Deno.test(`installing twice and uninstalling leaves ${title} byte for byte`, async () => {
    await using box = await sandbox(files);
    const before = await contents(box);
    await succeed(box, ["install", ...EVERY_AGENT]);
    await succeed(box, ["install", "--project"]);
    const installed = await contents(box);
    for (const file of Object.values(USER_FILES)) assertStringIncludes(box.read(file), "gate hook");
    assertStringIncludes(box.read(COMMAND_FILE), files[COMMAND_FILE] ?? "disable-model-invocation");

    await succeed(box, ["install", ...EVERY_AGENT]);
    await succeed(box, ["uninstall", "--dry-run"]);
    assertEquals(await contents(box), installed);
    await succeed(box, ["uninstall"]);
    await succeed(box, ["uninstall", "--project"]);
    assertEquals(await contents(box), before);
    assertStringIncludes(await succeed(box, ["uninstall"]), "nothing to remove");
  });
}

Deno.test("a symlink stays a link, and its target keeps its mode", async () => {
  await using box = await sandbox({ "../dotfiles/claude.json": "{}\n", "../home/.claude/x": "" });
  const [link, target] = [box.path(USER_FILES.claude), box.path("../dotfiles/claude.json")];
  Deno.chmodSync(target, 0o600);
  Deno.symlinkSync(target, link);
  for (const [command, holdsGate] of [["install", true], ["uninstall", false]]) {
    await succeed(box, [command]);
    assert(Deno.lstatSync(link).isSymlink);
    assertEquals(Deno.statSync(target).mode & 0o777, 0o600);
    assertEquals(box.read(target) !== "{}\n", holdsGate);
  }
});

Deno.test("what was added since, and the agents that were not named, stay", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", ...EVERY_AGENT]);
  const [claude, cursor] = [USER_FILES.claude, USER_FILES.cursor].map((f) => parse(box.read(f)));
  claude.hooks.Stop[0].hooks.push({ command: "mine" });
  cursor.hooks.stop.unshift({ command: "mine" });
  box.write({ [USER_FILES.claude]: { ...claude, model: "opus" }, [USER_FILES.cursor]: cursor });

  await succeed(box, ["uninstall", "--agent", "claude,cursor"]);
  const mine = [{ command: "mine" }];
  assertEquals(parse(box.read(USER_FILES.claude)), {
    hooks: { Stop: [{ hooks: mine }] },
    model: "opus",
  });
  assertEquals(parse(box.read(USER_FILES.cursor)), { version: 1, hooks: { stop: mine } });
  assert(box.read(USER_FILES.codex));
});

Deno.test("a teammate can remove the project's files", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", "--project"]);
  await succeed(box, ["uninstall", "--project"], { env: { GATE_HOME: box.path("../other") } });
  assertEquals(Object.values(PROJECT_FILES).filter((file) => box.read(file)), []);
});

Deno.test("a file that was cut off after installing is named and left as it is", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", "--agent", "codex"]);
  const cut = box.read(USER_FILES.codex).slice(0, -20);
  box.write({ [USER_FILES.codex]: cut, [USER_FILES.gemini]: "{ never gate's" });
  const { code, stderr } = await box.gate(["uninstall"]);
  assertEquals([code, stderr.trim().split("\n").length], [1, 1]);
  assertStringIncludes(stderr, "~/.codex/hooks.json: line");
  assertEquals(box.read(USER_FILES.codex), cut);
});
