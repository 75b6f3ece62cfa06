// Builds a release into dist/release: deno task release URL [PLATFORM…]
// URL is the address at which these files will be published.
import { remove } from "../lib/system/files.ts";
import { hash } from "../lib/system/hash.ts";
import { shellQuote } from "../lib/text/shell_quote.ts";
import { ROOT } from "./_steps.ts";
import { compile } from "./compile.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
};

const [url = "", ...named] = Deno.args;
const platforms = named.length ? named : Object.keys(TARGETS);
if (!/^https?:\/\/\S+$/.test(url) || !platforms.every((name) => Object.hasOwn(TARGETS, name))) {
  console.error(`Usage: deno task release URL [${Object.keys(TARGETS).join("|")}]…`);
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
console.log(`Wrote ${platforms.length + 2} files to ${folder}`);
