import { assertEquals, assertStringIncludes } from "@std/assert";
import { FORMATTERS } from "../../formatters/mod.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

/** How a person runs each one on a file. */
const BY_HAND = {
  "prettier": ["--write"],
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

for (const { name, sample: { file, before, after, project } } of FORMATTERS) {
  testWith([name], `${name} formats a new file, and leaves a formatted one alone`, async () => {
    await using box = await sandbox(project, { tools: [name] });
    const agent = box.session();
    assertStringIncludes((await agent.write(file, before)).context, file);
    assertEquals(box.read(file), after);
    assertEquals(box.log().at(-1).message, `Formatted ${file} with ${name}`);

    assertEquals(await agent.write(file, after), {});
    assertEquals(await box.sh("git status --porcelain -uall --ignored"), `?? ${file}`);
  });

  testWith([name], `${name} treats a BOM and CRLF as it does when run by hand`, async () => {
    await using box = await sandbox(project, { tools: [name] });
    const texts = [`\uFEFF${before}`, before.replaceAll("\n", "\r\n")];
    const copies = (prefix) => texts.map((_, i) => file.replace(/[^/]+$/, `${prefix}${i}$&`));
    const [ours, theirs] = [copies("gate"), copies("hand")];
    texts.forEach((text, i) => box.write({ [ours[i]]: text, [theirs[i]]: text }));
    await box.gate(["format", ...ours]);
    await box.run([name, ...BY_HAND[name], ...theirs]);
    const bytes = (path) => Deno.readFileSync(box.path(path)).toHex();
    assertEquals(ours.map(bytes), theirs.map(bytes));
  });
}
