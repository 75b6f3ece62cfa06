// Each formatter in its newest version, and in the oldest that is in common use.
import { join } from "@std/path";
import { FORMATTERS } from "../../formatters/mod.ts";
import { exists } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { NODE_MODULES, ROOT, testWith, tool } from "../support/tools.ts";

/** Aliases in tests/tools/package.json. Biome 2.5 is the last whose output passes a filter. */
const OLD_PACKAGES = {
  prettier: ["prettier-2"],
  biome: ["biome-1", "biome-2.5"],
  eslint: ["eslint-8"],
  oxfmt: ["oxfmt-0.27"],
  dprint: ["dprint-0.47"],
};
const OLDEST_BIN = join(ROOT, ".cache/conda-oldest/bin");
const PATIENT = { ".gate/config.jsonc": { format: { timeout: 60 } } };

/**
 * Declares a test for each version of a formatter. `body` gets a function that makes a project with
 * that version on PATH, and the version's label.
 */
export function testEachRelease(name, title, body) {
  const { packages = [] } = FORMATTERS.find((formatter) => formatter.name === name).sample;
  const run = (label, program) => () =>
    body(async (files) => {
      const box = await sandbox({ ...PATIENT, ...files });
      Deno.symlinkSync(program, join(box.bin, name));
      box.linkPackages(packages);
      return box;
    }, label);

  testWith([name], `${name} ${title}`, run(name, tool(name)));
  for (const alias of OLD_PACKAGES[name] ?? []) {
    const { bin } = JSON.parse(Deno.readTextFileSync(join(NODE_MODULES, alias, "package.json")));
    Deno.test(`${alias} ${title}`, run(alias, join(NODE_MODULES, alias, bin[name] ?? bin)));
  }
  if (!OLD_PACKAGES[name] && exists(OLDEST_BIN)) {
    Deno.test(`the oldest ${name} ${title}`, run("oldest", join(OLDEST_BIN, name)));
  }
}
