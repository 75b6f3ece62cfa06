import { fieldsOf, lookUp, textOf, textsOf } from "../../text/fields.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { php } from "../languages/others.ts";
import { launched, withArgs } from "../tools/launchers.ts";
import type { Ecosystem, Tool } from "../types.ts";
import { lockChecks } from "./_lock_files.ts";

const FILE = "composer.json";
/** As in `Composer\Config::disableProcessTimeout` and `@putenv A=1`, which run no program. */
const SETTING = /disableProcessTimeout$|^@putenv /;

const call = (script: string) => `composer run ${shellQuote(script)}`;

export const composer: Ecosystem = {
  name: "composer",
  manifests: /^composer\.json$/,
  language: php,
  runtime: "php",
  // The autoloader finds the project's classes from its own real folder.
  installIndexes: /(^|\/)vendor\/(bin|composer(\/autoload_\w+\.php)?)$/,
  installCommand: () => "composer install",
  programFolders: ["vendor/bin"],
  installMarkers: ["vendor/composer/installed.json"],
  caches: /(^|\/)\.(phpunit(\.result)?|php-cs-fixer)\.cache(\/|$)/,
  env: { COMPOSER_NO_INTERACTION: "1" },
  read(place) {
    const manifest = place.parsed(FILE, parseJsonc) ?? {};
    return {
      place,
      name: textOf(manifest.name),
      needs: Object.keys({ ...fieldsOf(manifest.require), ...fieldsOf(manifest["require-dev"]) }),
      scripts: { file: FILE, names: Object.keys(fieldsOf(manifest.scripts)), invoke: call },
      extras: lockChecks(place, FILE, {
        "composer.lock":
          "composer validate --no-check-all --no-check-publish --no-plugins --check-lock",
      }),
      programFolders: [place.pathOf("vendor/bin")],
    };
  },
};

export const composerProgram: Tool = {
  commands: ["composer"],
  starts(args, folder) {
    const words = parseOptions(args).operands;
    const [name, ...rest] = /^run(-script)?$/.test(words[0]) ? words.slice(1) : words;
    if (name === "exec") return launched(rest, folder);
    const lines = textsOf(lookUp(fieldsOf(folder.parsed(FILE, parseJsonc)?.scripts), name));
    const text = lines.filter((line) => !SETTING.test(line))
      .map((line) => line.replace(/^@(php|composer) /, "$1 ").replace(/^@/, "composer run "))
      .join(" && ");
    const needsRunner = /@putenv|::|@\w+_args/.test(lines.join().replace("::disable", ""));
    const script = { file: folder.pathOf(FILE), name };
    return text ? [{ text: withArgs(text, rest), folder, script, needsRunner }] : undefined;
  },
};
