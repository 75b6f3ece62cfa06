import { assertEquals } from "@std/assert";
import { FORMATTERS } from "../../formatters/mod.ts";
import { sandbox } from "../support/sandbox.ts";
import { useToolchains } from "../support/toolchains.ts";
import { testWith, tool, WITH_TOOLCHAINS } from "../support/tools.ts";

for (const { name, sample } of FORMATTERS.filter(({ sample }) => sample.needsToolchain)) {
  const { file, before, after, project } = sample;
  // conda-forge has no Swift, so that is tested only on a machine that has it.
  if (!WITH_TOOLCHAINS || name === "swift-format" && !tool(name)) continue;

  testWith([name], `${name} formats an untidy edit, and leaves a broken one alone`, async () => {
    const config = { format: { timeout: 60, use: { "*.tf": name === "tofu" ? name : undefined } } };
    await using box = await sandbox({ ...project, ".gate/config.jsonc": config }, {
      tools: [name],
    });
    useToolchains(box);
    const agent = box.session();
    await agent.write(file, before);
    assertEquals(box.log().at(-1).message, `Formatted ${file} with ${name}`);
    assertEquals(box.read(file), after);

    await agent.write(file, `${after}"({ unfinished\n`);
    assertEquals(box.read(file).replace(/\s/g, ""), `${after}"({ unfinished`.replace(/\s/g, ""));
    assertEquals(await box.sh("git status --porcelain -uall --ignored"), `?? ${file}`);
  });
}
