// What a check's output says is missing on this machine, and what would bring it.
import { Folder } from "../system/folder.ts";
import { ECOSYSTEMS } from "./ecosystems/mod.ts";

export interface Missing {
  what: string;
  /** The project's own command for it. */
  remedy?: string;
}

const BROWSER =
  /Executable doesn't exist at|playwright install|Could not find (Chrome|Chromium|browser)|No binary for \w+ browser|Cypress (executable|binary) (is )?(not found|missing)/;
const SERVICE =
  /ECONNREFUSED|[Cc]onnection refused|could not connect to server|Can't (reach database|connect to \w+) server|ServerSelection(Timeout)?Error|buffering timed out/;
const NAME = String.raw`\W?([A-Z][A-Z\d]*_[A-Z\d_]+)\b\W?`;
/** As in `DB_URL is required`, `KeyError: 'DB_URL'` and `Missing environment variable: DB_URL`. */
const VARIABLE = new RegExp(
  `${NAME} (?:environment variable )?(?:is (?:required|not set|missing)|must be (?:set|defined))|` +
    `(?:KeyError:|[Mm]issing .{0,20}(?:env|variable)\\w*:?|variable not found:|Set the) ${NAME}|` +
    "Invalid environment variables",
);

export function missingIn(text: string, folder: Folder): Missing[] {
  const nearest = (pattern: RegExp) =>
    folder.lineage.flatMap((above) => above.namesLike(pattern))[0];
  const packages = ECOSYSTEMS.flatMap(({ missingPackage, installCommand, buildCommand }) => {
    const names = missingPackage
      ? [...text.matchAll(new RegExp(missingPackage, "g"))].map(([, name]) => name)
      : [];
    return [...new Set(names)].map((name) => ({
      what: `the package ${name}`,
      remedy: buildCommand?.(folder, name) ?? installCommand?.(folder),
    }));
  });
  const variable = text.match(VARIABLE);
  const example = variable && !nearest(/^\.env$/) &&
    nearest(/^\.env[.-](example|sample|template|dist)$/);
  return [
    ...packages,
    ...BROWSER.test(text)
      ? [{
        what: "a browser",
        remedy: /playwright/.test(text) ? "npx playwright install" : undefined,
      }]
      : [],
    ...SERVICE.test(text)
      ? [{
        what: "a running database or service",
        remedy: nearest(/^(docker-)?compose\.ya?ml$/) && "docker compose up -d",
      }]
      : [],
    ...variable
      ? [{
        what: `the variable ${variable[1] ?? variable[2] ?? "that it validates"}`,
        remedy: example ? `cp ${example} .env` : undefined,
      }]
      : [],
  ];
}

/** A failure of this kind can come from the checks that ran beside it, or from a busy machine. */
export const CONTENTION =
  /EADDRINUSE|[Aa]ddress already in use|database is locked|EBUSY|Text file busy|ECONNRESET|[Tt]imed out in \d|[Tt]imeout of \d+ ?ms|ENOENT.*\b(scandir|l?stat)\b/;
