// Builds a release into dist/release: deno task release URL [--npm NAME] [PLATFORM…]
// URL is the address at which these files will be published, and NAME that of the npm package.
import { parseArgs } from "@std/cli";
import { listFolder, remove } from "../lib/system/files.ts";
import { hash } from "../lib/system/hash.ts";
import { shellQuote } from "../lib/text/shell_quote.ts";
import { licenceNotices } from "./_licence_notices.ts";
import { buildPackages } from "./_packages.ts";
import { ROOT } from "./_steps.ts";
import { compile } from "./compile.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
};

const NPM_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][a-z\d._-]*$/;

const { _: words, npm, ...unknown } = parseArgs(Deno.args, { string: ["npm"] });
const [url = "", ...named] = words.map(String);
const platforms = named.length ? named : Object.keys(TARGETS);
const isValid = /^https?:\/\/\S+$/.test(url) && !Object.keys(unknown).length &&
  platforms.every((name) => Object.hasOwn(TARGETS, name)) &&
  (npm === undefined || NPM_NAME.test(String(npm)));
if (!isValid) {
  console.error(`Usage: deno task release URL [--npm NAME] [${Object.keys(TARGETS).join("|")}]…`);
  Deno.exit(2);
}

const folder = `${ROOT}/dist/release`;
remove(folder);
const sums: string[] = [];
for (const platform of platforms) {
  const name = `gate-${platform}`;
  const target = TARGETS[platform] === Deno.build.target ? undefined : TARGETS[platform];
  await compile(`${ROOT}/main.ts`, `${folder}/${name}`, target);
  sums.push(`${await hash(await Deno.readFile(`${folder}/${name}`))}  ${name}\n`);
}
await Deno.writeTextFile(`${folder}/SHA256SUMS`, sums.join(""));

const installer = (await Deno.readTextFile(`${ROOT}/install.sh`))
  .replace(/^RELEASE_URL=''$/m, () => `RELEASE_URL=${shellQuote(url.replace(/\/+$/, ""))}`);
await Deno.writeTextFile(`${folder}/install.sh`, installer);
await Deno.writeTextFile(`${folder}/NOTICES.txt`, await licenceNotices());
if (npm) await buildPackages(String(npm), platforms, folder);
console.log(`Wrote ${listFolder(folder).length} files to ${folder}`);
