import { readText, remove } from "../lib/system/files.ts";
import { CACHE, condaEnvironment, MICROMAMBA, must, ROOT } from "./_steps.ts";

const SOURCES = `${ROOT}/tests/tools`;

/** Installs the real programs that the tests drive into `.cache`, unless they are up to date. */
export async function installTools(): Promise<void> {
  if (MICROMAMBA) {
    const oldest = Deno.env.has("GATE_TEST_OLDEST") ? ["conda-oldest"] : [];
    const heavy = Deno.env.has("GATE_TEST_TOOLCHAINS") ? ["toolchains"] : [];
    for (const name of ["conda", ...oldest, ...heavy]) {
      await unlessCurrent(name, `${name}.txt`, async (prefix, list) => {
        const packages = list.split("\n").filter((line) => /^\w/.test(line));
        await condaEnvironment(prefix, packages);
        // conda-forge's Dart lacks the file from which the analyzer takes its version.
        const dart = list.match(/^dart-sdk=(.*)/m)?.[1];
        if (dart) await Deno.writeTextFile(`${prefix}/version`, dart);
      });
    }
  } else console.error("micromamba is not on PATH: tests that need its tools will be skipped.");

  await unlessCurrent("npm", "package-lock.json", async (folder) => {
    await Deno.mkdir(folder, { recursive: true });
    for (const name of ["package.json", "package-lock.json"]) {
      await Deno.copyFile(`${SOURCES}/${name}`, `${folder}/${name}`);
    }
    // Without CI, lefthook's install script would add a hook to this repository.
    await must(["npm", "ci", "--loglevel=error"], { cwd: folder, env: { CI: "true" } });
  });
}

async function unlessCurrent(
  name: string,
  source: string,
  install: (folder: string, wanted: string) => Promise<void>,
): Promise<void> {
  const wanted = await Deno.readTextFile(`${SOURCES}/${source}`);
  const stamp = `${CACHE}/${name}/.installed-from`;
  if (readText(stamp) === wanted) return;
  console.error(`Installing the ${name} test tools into .cache/${name}`);
  remove(`${CACHE}/${name}`);
  await install(`${CACHE}/${name}`, wanted);
  await Deno.writeTextFile(stamp, wanted);
}
