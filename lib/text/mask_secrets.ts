// Every hook masks the command that it records, so each pattern has a cheap sign that comes first.
import { join } from "@std/path";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { homeFolder, listFolder, readText } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";

const MASK = "MASKED-";
const MIN_SECRET_CHARS = 6;
/** A shorter run of plain words, such as `postgres`, is too likely to mean something else. */
const MIN_PHRASE_CHARS = 12;

/** What the keys of well-known services look like, as in `ghp_` and 36 letters and digits. */
const KEY_SHAPES = [
  /(?:gh[pousr]|github_pat|whsec|[sr]k_(?:live|test)|shp(?:at|ss|ca)|do[opr]_v1)_\w{16,}/,
  /(?:glpat|xox[a-z]|xapp|sk-(?:ant|proj|svcacct|or)|pypi)-(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}/,
  /(?:sk-|hf_|npm_|gsk_|xai-)[a-zA-Z\d]{30,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|ya29\.[\w-]{20,}|SG\.[\w-]{22}\.[\w-]{20,}/,
  /(?<![_-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];

/** Each pattern has two groups: the text that leads up to a secret, and the secret. */
const SECRETS_BY_PLACE: { sign: string; pattern: RegExp }[] = [
  {
    sign: "PRIVATE KEY",
    pattern: /(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\n)*)((?:[\w+/=:,\s\\]|-(?!-))+)/g,
  },
  { sign: "://", pattern: /(:\/\/[^\s:/@'"]{0,100}:)(?![$<{%*])([^\s/@'"]{1,200})(?=@)/g },
  { sign: "hooks.slack", pattern: /(hooks\.slack\.com\/services\/)([\w/]{20,})/g },
  { sign: "earer ", pattern: /([Bb]earer )(?=[\w.~+/-]{0,80}\d)([\w.~+/=-]{12,})/g },
  { sign: "ization", pattern: /(ization["']?: ?["']?(?:Basic|[Tt]oken) )([\w.+/=-]{12,})/g },
  {
    sign: "curl ",
    pattern: /(curl [^\n]{0,500}?(?<= )(?:-u|--user)[ =]["']?[\w.@-]*:)([^\s$"';&|)]+)/g,
  },
  { sign: "mysql", pattern: /(mysql\w* [^\n;&|]{0,200}?(?<= )-p["']?)([^\s$"';&|)]+)/g },
];

/** A name and what joins it to its value, in `DB_PASS=x`, `"apiKey": "x"` and `--token x`. */
const NAME_AND_JOINT =
  /(?<![\w-])([\w-]{3,60})(\\?["']?(?:=| = |: ?)\\?["']?| (?<=--[\w-]+ )["']?)/g;
/** A literal word. One that `(` or `[` follows is code. */
const BARE_VALUE = /[^\s"'`$\\;&|<>(){}[\],]{1,4000}(?=([([]?))/y;
const QUOTED_VALUE = /[^"'`$\\\n]{1,200}(?=["'])/y;
const SECRET_WORD = /secret|token|pass|pwd|key|credential|auth/i;
const SECRET_NAME =
  /(secret|token|passw(or)?d|passphrase|_(pass|pwd|auth|credentials?)|(api|access|private|_)key)_/;
/** A name that ends so describes a secret and holds none, as `TOKEN_TYPE` does. */
const DESCRIBING_NAME =
  /_(type|kind|name|ids?|ur[il]|path|file|dir|sock|host|domain|endpoint|header|prefix|mode|method|provider|alg\w*|hash|version|expir\w*|ttl|in|length|size|limit|count|enabled|required|user|username|email)_$|(public|publishable|cache|sort|primary|foreign|partition|idempotency|config)_key_/;
const PASSWORD_NAME = /(passw(or)?d|passphrase|_pass|_pwd|secret)_$/;
const PLAIN_WORDS = /^(?:[A-Za-z][a-z]*|[A-Z]+)(?:[ ._-](?:[A-Za-z][a-z]*|[A-Z]+)|[A-Z][a-z]+)*$/;
const NO_SECRET = /^(true|false|null|none|undefined|yes|no|on|off|\d{1,9}|\*+|[-=/~.].*)$/i;
const ENV_FILE = /^\.env(rc|\..*)?$|\.env$|^\.dev\.vars$/;
const ENV_LINE = /^\s*(?:export\s+)?([\w.]+)\s*=[ \t]*(?:"([^"]*)"|'([^']*)'|(\S*))/gm;

const folders = new Set<string>();
let knownValues: string[] | undefined;
let anyKeyShape: RegExp | undefined;

/** From now on, the secrets in this folder's `.env` files are masked too. */
export function maskSecretsOf(folder: string): void {
  if (folders.has(folder)) return;
  folders.add(folder);
  knownValues = undefined;
}

/**
 * Replaces tokens, keys and passwords, known by their shape, their place or the variable that holds
 * them. A secret always gets the same mask, which is one shell word and stays as it is when masked
 * again. So to compare a stored text with a live one, mask both.
 *
 * @example maskSecrets("psql postgres://app:tiger@db") // "psql postgres://app:MASKED-…@db"
 */
export function maskSecrets(text: string): string {
  if (text.length < MIN_SECRET_CHARS) return text;
  for (const value of knownValues ??= secretValues()) {
    if (text.includes(value)) text = text.replaceAll(value, maskOf(value));
  }
  if (text.length >= 20 && /[\w-]{19}/.test(text)) {
    anyKeyShape ??= new RegExp(
      `(?<=^|[^A-Za-z\\d]|\\\\n)(?:${KEY_SHAPES.map(({ source }) => source).join("|")})`,
      "g",
    );
    text = text.replace(anyKeyShape, maskOf);
  }
  for (const { sign, pattern } of SECRETS_BY_PLACE) {
    if (!text.includes(sign)) continue;
    text = text.replace(pattern, (_, lead, secret) => lead + maskOf(secret));
  }
  return /[=:]|--/.test(text) && SECRET_WORD.test(text) ? maskNamedValues(text) : text;
}

/** Three digits tell two secrets apart, and are too few to guess one from. */
function maskOf(secret: string): string {
  return secret.startsWith(MASK) ? secret : MASK + nameFor(secret).slice(-3);
}

function maskNamedValues(text: string): string {
  let masked = "";
  let done = 0;
  for (const { 0: lead, 1: name, 2: joint, index } of text.matchAll(NAME_AND_JOINT)) {
    const start = index + lead.length;
    if (start < done || !isSecretName(name)) continue;
    QUOTED_VALUE.lastIndex = BARE_VALUE.lastIndex = start;
    const [value, call] = /^=["']$/.test(joint) && QUOTED_VALUE.exec(text) ||
      BARE_VALUE.exec(text) || [];
    if (!value) continue;
    // Source code and test output give passwords too (`password: string`), but not in this form.
    const isSetting = /^(--.*|[A-Z\d_]+)$/.test(name) && joint.startsWith("=");
    const isSecret = isSetting
      ? PASSWORD_NAME.test(wordsOf(name)) || isDistinctive(value)
      : value.length >= MIN_PHRASE_CHARS && /\d/.test(value) && /[a-z]/i.test(value);
    masked += text.slice(done, start) +
      (isSecret && !call && !NO_SECRET.test(value) ? maskOf(value) : value);
    done = start + value.length;
  }
  return masked + text.slice(done);
}

/** `apiKey`, `API_KEY` and `--api-key` all give `api_key_`. */
function wordsOf(name: string): string {
  return `${name.replace(/^-+/, "").replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, "_").toLowerCase()}_`;
}

function isSecretName(name: string): boolean {
  if (!SECRET_WORD.test(name) || name.endsWith("PWD") && !name.includes("_")) return false;
  const words = wordsOf(name);
  return SECRET_NAME.test(words) && !DESCRIBING_NAME.test(words);
}

/** Whether a value can be masked wherever it stands, without harm to ordinary text. */
function isDistinctive(value: string): boolean {
  if (value.length < MIN_SECRET_CHARS || value.startsWith("$")) return false;
  if (/^(\d{1,9}|(~|\.{0,2})(\/[\w.-]{1,19})+\/?|\w+:\/\/.*)$/.test(value)) return false;
  return value.length >= MIN_PHRASE_CHARS || !PLAIN_WORDS.test(value);
}

/** Longest first, since one may hold another. */
function secretValues(): string[] {
  const variables = [...Object.entries(Deno.env.toObject()), ...[...folders].flatMap(variablesIn)];
  const values = variables.flatMap(([name, value]) => {
    const inUrl = value.includes("@") && value.match(/:\/\/[^:/@]*:([^/@]+)@/)?.[1];
    return inUrl || (isSecretName(name) ? value.trim() : []);
  });
  // A development password is often the project's name, which is in every path.
  const isInPaths = (value: string) => [homeFolder(), ...folders].some((f) => f.includes(value));
  return [...new Set(values)].filter((value) => isDistinctive(value) && !isInPaths(value))
    .sort((a, b) => b.length - a.length);
}

function variablesIn(folder: string): string[][] {
  return listFolder(folder)
    .filter(({ name }) => name.includes(".env") || name.endsWith(".vars"))
    .filter(({ name }) => ENV_FILE.test(name) && !/example|sample|template|dist/.test(name))
    .flatMap(({ name }) => [
      ...readText(join(folder, name), MAX_CONFIG_BYTES)?.matchAll(ENV_LINE) ?? [],
    ])
    .map(([, name, double, single, bare]) => [name, double ?? single ?? bare]);
}
