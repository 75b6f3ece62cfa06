// PowerShell, as far as the guards need it: programs such as git, and the cmdlets that change
// folder or remove files. Blocks and conditions fall away, so a command in any of them counts.
import { lookUp } from "../text/fields.ts";
import { shellQuote } from "../text/shell_quote.ts";
import { UNKNOWN } from "./words.ts";

const COMMENT = /<#[^]*?#>|#.*|`\r?\n|[ \t\r,]+/;
const REDIRECT = /[\d*]?>>?(?:&\d)?/;
const SEPARATOR = /&&|\|\||[$@]\(|[;|&\n(){}]/;
/** Quoted and bare parts, as in `-m"a b"`, `stash@{0}` and a here-string. */
const WORD_PART =
  /@'\r?\n[^]*?\n'@|@"\r?\n[^]*?\n"@|'(?:[^']|'')*'|"(?:[^"`]|`[^]|"")*"|`.|[$@^]\{[^{}\s]*\}|\$(?:env:)?\w+|[^\s;|&(){},>'"`]/;
const TOKEN = new RegExp(
  `${COMMENT.source}|(${REDIRECT.source})|(${SEPARATOR.source})|((?:${WORD_PART.source})+)`,
  "gi",
);
const VARIABLE = /\$\{?(?:env:)?(\w+)\}?/gi;

/** Cmdlets and their aliases, by the program that does the same. */
const PROGRAMS = Object.fromEntries(
  Object.entries({
    rm: "remove-item rm ri del erase rd rmdir",
    mv: "move-item mv mi move",
    cp: "copy-item cp cpi copy",
    cd: "set-location cd sl chdir",
    pushd: "push-location",
    popd: "pop-location",
    eval: "invoke-expression iex",
    echo: "write-output write-host",
  }).flatMap(([program, names]) => names.split(" ").map((name) => [name, program])),
);

/** @example fromPowerShell("Remove-Item -Recurse .\\src; git push") // "rm -r ./src\ngit push" */
export function fromPowerShell(text: string): string {
  let bash = "";
  let words: string[] = [];
  for (const [, redirect, separator, word] of `${text}\n`.matchAll(TOKEN)) {
    if (redirect) words.push(redirect.replace("*", "&"));
    else if (word) words.push(bashWord(word));
    else if (separator && words.length) {
      // An argument in brackets is worked out by a command of its own.
      if (separator.endsWith("(")) words.push(UNKNOWN);
      bash += bashCommand(words) + (/^(&&|\|\|?)$/.test(separator) ? separator : "\n");
      words = [];
    }
  }
  return bash;
}

function bashWord(word: string): string {
  if (/^\$null$/i.test(word)) return "/dev/null";
  return word.replace(new RegExp(WORD_PART, "gi"), (part) => {
    if (part.length === 1) return part === "\\" ? "/" : part;
    if (part[0] === "`") return shellQuote(part[1]);
    if (part[0] === "$") return part.replace(VARIABLE, '"${$1}"');
    if (!/^@?["']/.test(part)) return shellQuote(part);
    const text = part.replace(/^@?["']|["']@?$/g, "").replaceAll("\\", "/");
    if (part.at(-1) === "'" || part.endsWith("'@")) return shellQuote(text.replaceAll("''", "'"));
    return `"${text.replace(VARIABLE, "${$1}").replace(/`([^])|""/g, (_, c = '"') => `\\${c}`)}"`;
  });
}

function bashCommand([first, ...rest]: string[]): string {
  const [, name, attached] = first.match(/^"\$\{(\w+)\}"(?:=(.*))?$/s) ?? [];
  if (name && (attached !== undefined || rest[0] === "=")) {
    const value = attached === undefined ? rest.slice(1) : [attached, ...rest].filter(Boolean);
    if (value.length < 2) return `export ${name}=${value[0] ?? UNKNOWN}`;
    return `${bashCommand(value)}\n${name}=${UNKNOWN}`;
  }
  const program = lookUp(PROGRAMS, first.toLowerCase());
  if (program) return [program, ...cmdletArguments(rest)].join(" ");
  // As keywords they would start bash's own syntax.
  if (/^(if|else|for|while|until|do|function)$/i.test(first)) return ":";
  return [first.replace(/\.exe$/i, "").replace(/^git$/i, "git"), ...rest].join(" ");
}

function cmdletArguments(words: string[]): string[] {
  if (words.some((word) => /^-(whatif|include|exclude|filter)/i.test(word))) return [UNKNOWN];
  return words.flatMap((word, index) => {
    if (/^-(erroraction|ea)$/i.test(words[index - 1] ?? "")) return [];
    return /^-r/i.test(word) ? "-r" : word[0] === "-" ? [] : word;
  });
}
