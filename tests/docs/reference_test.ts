// Holds the names in the manual's sentences to the binary and the source.
import { assert, assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { FORMATTERS } from "../../formatters/mod.ts";
import { allGates } from "../../gates/mod.ts";
import { AGENTS } from "../../lib/agents/setup/agents.ts";
import { COMMANDS } from "../../lib/commands/mod.ts";
import { configSchema } from "../../lib/config/schema.ts";
import { exists } from "../../lib/system/files.ts";
import { PROJECT_FILES, succeed, USER_FILES } from "../support/clients/registered.ts";
import { sandbox } from "../support/sandbox.ts";
import { ROOT } from "../support/tools.ts";
import { page, PAGES, SPANS } from "./_manual.ts";

const MAX_WORDS = 12_000;

function filesIn(folder) {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(join(folder, name)) : Deno.readTextFileSync(join(ROOT, folder, name))
  );
}

const SOURCE = ["lib", "gates", "formatters", "scripts", ".github"].flatMap(filesIn).join("\n") +
  Deno.readTextFileSync(`${ROOT}/install.sh`);
const codeIn = (name) => page(name).spans.map(({ code }) => code);
const isNamed = (name) => SPANS.some(({ code }) => code === name);
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1] ?? match[0]);

Deno.test("the command reference has the binary's commands and flags, and no others", async () => {
  await using box = await sandbox({}, { git: false });
  const names = all((await succeed(box, ["--help"])).split("Commands")[1], /^ {2}(\S+)/gm);
  const entries = all(page("docs/commands.md").prose, /- `gate ([^`]+)`/g);
  assertEquals(entries.map((entry) => entry.split(" ")[0]).sort(), names.toSorted());
  for (const entry of entries) {
    const [name] = entry.split(" ");
    const help = await succeed(box, [name, "--help"]);
    const flags = all(help.split("\nFlags\n")[1] ?? "", /^ {2}(--\S+(?: [A-Z:]+(?= ))?)/gm);
    assertEquals(all(entry, /\[(--\w[^\]]*)\]/g).sort(), flags.sort(), name);
    const { usage = "", subcommands = [] } = (await COMMANDS[name]()).command;
    const words = entry.replace(/ \[--\w[^\]]*\]/g, "").slice(name.length).trim();
    assertEquals(words, usage.replace("ACTION", subcommands.join("|")));
  }
});

Deno.test("each gate command in a sentence exists, with its flags and its action", async () => {
  const changelog = all(Deno.readTextFileSync(`${ROOT}/CHANGELOG.md`), /`([^`]+)`/g);
  const calls = [...SPANS.map(({ code }) => code), ...changelog].filter((c) => /^gate\s/.test(c));
  for (const call of calls.filter((call) => !call.includes("["))) {
    const words = call.split(" -- ")[0].split(/\s+/).slice(1);
    const [name, action = ""] = words[0].startsWith("-") ? ["check"] : words;
    assert(name in COMMANDS, call);
    const { flags = {}, subcommands } = (await COMMANDS[name]()).command;
    for (const flag of words.filter((word) => word.startsWith("--"))) {
      assert(flag === "--help" || flag.slice(2) in flags, call);
    }
    if (subcommands && /^[a-z]+$/.test(action)) assert(subcommands.includes(action), call);
  }
});

Deno.test("the manual names every config key, gate, formatter and agent", async () => {
  const gates = await allGates();
  const { properties } = toJsonSchema(configSchema(gates), { errorMode: "ignore" });
  const nested = ["stop", "format", "hooks"];
  const keys = Object.keys(properties).filter((key) => key !== "$schema").flatMap((key) =>
    nested.includes(key) ? Object.keys(properties[key].properties).map((k) => `${key}.${k}`) : key
  );
  assertEquals(keys.filter((key) => !codeIn("docs/config.md").includes(key)), []);
  const dotted = SPANS.filter(({ code }) => /^(stop|format|hooks)\.(?!json)\w+$/.test(code));
  assertEquals(dotted.filter(({ code }) => !keys.includes(code)), []);

  const settings = gates.flatMap(({ id, options = {} }) => [id, ...Object.keys(options)]);
  const isShown = (name) => isNamed(name) || PAGES.some(({ text }) => text.includes(`"${name}":`));
  assertEquals(settings.filter((name) => !isShown(name)), []);
  assertEquals(FORMATTERS.filter(({ name }) => !codeIn("docs/formatting.md").includes(name)), []);
  const files = AGENTS.flatMap((
    { id },
  ) => [USER_FILES[id].replace("../home", "~"), PROJECT_FILES[id]]);
  assertEquals(files.filter((file) => !codeIn("docs/agents.md").includes(file)), []);
});

Deno.test("the variables, source files and “messages” that the manual names exist", () => {
  const variables = SPANS.flatMap(({ code }) => all(code, /^\$?([A-Z]+(?:_[A-Z]+)+)(?:=|$)/g));
  const unknown = variables.filter((name) => !SOURCE.includes(name.replace(/^(GATE|ANVIL)_/, "")));
  assertEquals(unknown, []);
  const paths = ["docs/architecture.md", "docs/contributing.md"].flatMap(codeIn)
    .filter((code) => /^[\w.]+\/[\w./]*$/.test(code) && !code.startsWith("dist/"))
    .map((path) => path.replace(/NAME.*/, ""));
  assertEquals(paths.filter((path) => !["", "lib"].some((at) => exists(join(ROOT, at, path)))), []);
  const messages = PAGES.flatMap(({ prose }) => all(prose, /“(.+?)”/g));
  assertEquals(messages.filter((message) => !SOURCE.includes(message)), []);
});

Deno.test("every link and anchor leads somewhere, and the README leads to every page", () => {
  const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
  const links = PAGES.flatMap(({ path, prose }) =>
    all(prose, /\]\((?!https?:)(.+?)\)/g).map((link) => {
      const [file, anchor] = link.split("#");
      return { from: path, to: file ? join(dirname(path), file) : path, anchor };
    })
  );
  const isDead = ({ to, anchor }) =>
    !exists(join(ROOT, to)) ||
    anchor && !all(page(to).lines, /^#+ (.*)/gm).map(anchorOf).includes(anchor);
  assertEquals(links.filter(isDead), []);
  const listed = links.filter(({ from }) => from === "README.md").map(({ to }) => to);
  assertEquals(PAGES.slice(1).map(({ path }) => path).filter((path) => !listed.includes(path)), []);
  assertEquals(all(SOURCE, /\bdocs\/[\w-]+\.md/g).filter((path) => !page(path)), []);
});

Deno.test(`docs/ has at most ${MAX_WORDS} words`, () => {
  const words = PAGES.slice(1).flatMap(({ text }) => all(text, /\S+/g)).length;
  assert(words <= MAX_WORDS, `It has ${words}`);
});
