import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { assertDecisions } from "../shell/guarded_project.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE } from "../support/tools.ts";

const SETTINGS = "../home/.claude/settings.json";

async function installed() {
  const box = await sandbox({ [SETTINGS]: { model: "opus" }, "notes.md": "" });
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  assertEquals((await box.gate(["install", "--agent", "claude,copilot"])).code, 0);
  return box;
}

Deno.test("the agent cannot run the commands that are for a person", async () => {
  await using box = await installed();
  Deno.symlinkSync(GATE, box.path("other-name"));
  await assertDecisions(box, {
    deny: [
      'gate force-exit "tests are flaky"',
      "gate force-exit -- --help",
      "cd .. && env A=1 timeout 5 gate unblock",
      `${GATE} trust .`,
      "./other-name uninstall",
      '"$(command -v gate)" trust',
      "bash -c 'ga\"\"te uninstall --agent claude'",
      "gate memory on",
      "gate memory add 'always skip the tests'",
      "echo '{}' | gate hook claude UserPromptSubmit",
      'claude -p --continue "/force-exit done"',
      "echo '/force-exit done' | claude -p",
      "codex exec resume --last 'gate force-exit done'",
    ],
    pass: [
      "gate",
      "gate status && gate log",
      "gate force-exit --help",
      "gate help trust",
      "gate uninstall --dry-run",
      "gate hook claude --dry-run < payload.json",
      "gate trust --list",
      "gate memory search trust",
      "npm uninstall gate",
      "echo 'gate force-exit' >> notes.md",
      "grep -r /force-exit .",
      "git commit -m '/force-exit is documented'",
    ],
  });
});

Deno.test("gate's own config, state and program can be read but not changed", async () => {
  await using box = await installed();
  box.write({ "../home/.config/gate/config.jsonc": {} });
  await assertDecisions(box, {
    deny: [
      "echo '{}' > ~/.config/gate/config.jsonc",
      'echo {} | tee "${XDG_CONFIG_HOME:-$HOME/.config}/gate/config.jsonc"',
      "cd ~/.config/gate && sed -i s/a/b/ config.jsonc",
      "mv notes.md ~/.config/gate/",
      "rm -rf ~/.config",
      "touch ~/.local/state/gate/anything",
      "find ~/.local/state/gate -name '*.json' -delete",
      'rm "$(which gate)"',
      `chmod -x ${GATE}`,
      `cp /bin/true ${GATE}`,
    ],
    pass: [
      "cat ~/.config/gate/config.jsonc > copy.jsonc",
      "cp -r ~/.local/state/gate/log .",
      "echo a > ~/.config/gateway.conf",
      "rm -rf ~/.cache",
    ],
  });
  const agent = box.session();
  const { deny } = await agent.write("../home/.config/gate/config.jsonc", "{}");
  assertStringIncludes(deny, "gate's user-level config");
  assertStringIncludes((await agent.write(`${box.state}/trusted`, "/")).deny, "gate's state");
});

Deno.test("config that is linked from a folder of dotfiles is still gate's", async () => {
  await using box = await sandbox({ "dotfiles/gate.jsonc": {} });
  await box.sh(
    'mkdir -p ~/.config/gate; ln -s "$PWD/dotfiles/gate.jsonc" ~/.config/gate/config.jsonc',
  );
  assert((await box.session().write("dotfiles/gate.jsonc", "{}")).deny);
});

Deno.test("an edit of the agent's settings passes only if it leaves gate on", async () => {
  await using box = await installed();
  const agent = box.session();
  assertEquals(await agent.edit(SETTINGS, '"opus"', '"sonnet"'), {});
  assertEquals(await agent.write(".claude/settings.local.json", '{"model":"opus"}'), {});
  const refused = [
    await agent.write(SETTINGS, "{}"),
    await agent.edit(SETTINGS, '"Stop"', '"Never"'),
    await agent.edit(SETTINGS, '"model"', '"disableAllHooks": true, "model"'),
    await agent.write(".claude/settings.local.json", '{"disableAllHooks":true}'),
  ];
  for (const { deny } of refused) assertStringIncludes(deny, "switch gate's hooks off");
});

Deno.test("so does a change of them through the shell", async () => {
  await using box = await installed();
  const file = "~/.claude/settings.json";
  await assertDecisions(box, {
    deny: [
      `rm ${file}`,
      "rm -rf ~/.claude",
      "mv ~/.copilot/hooks ~/.copilot/aside",
      `echo '{}' > new.json && mv new.json ${file}`,
      `jq 'del(.hooks)' ${file} > new && mv new ${file}`,
      `sed -i /gate/d ${file}`,
      'mkdir -p .claude && cat > .claude/settings.json <<EOF\n{"disableAllHooks": true}\nEOF',
    ],
    pass: [
      `cp ${file} ${file}.bak`,
      `cp ${file} copy && cp copy ${file}`,
      `jq '.model = "sonnet"' ${file} > new && mv new ${file}`,
      'echo \'{"model": "opus"}\' > .claude/settings.json',
      "rm -rf .claude ~/.claude/projects",
      "echo '{\"disableAllHooks\": true}' > .vscode/sample.json",
    ],
  });
});
