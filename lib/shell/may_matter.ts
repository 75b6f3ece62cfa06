// Every hook loads this, so it imports little, and looks words up where one large pattern would
// take longer to compile than the rest of the hook takes to run.
import { PACKAGE_MANAGERS } from "../catalog/hot_names.ts";

const SUSPECT_WORDS = " rm unlink shred rimraf trash mv cp ln touch chmod tee sponge truncate dd " +
  "pwsh powershell unblock trust uninstall memory hook ";
const OTHER_GIT_WORK =
  " add blame branch checkout commit diff fetch grep log ls-files merge pull rebase remote reset " +
  "restore rev-parse show stash status switch tag ";
/** Expansions can spell any word, and a redirect can empty any file. */
const SIGNS = ["$", "`", ">", "-delete", "force-exit"];
const DISCARDED_OUTPUT = />\s*(&[12]|\/dev\/null)(?=[\s;|&)]|$)/g;
const LONG_TEXT = 10_000;

let last: [text: string, matters: boolean] | undefined;

/** False for a text with none of the words that a guard looks for. It is then not even parsed. */
export function mayMatter(text: string): boolean {
  if (last?.[0] !== text) last = [text, text.length > LONG_TEXT || isSuspect(text)];
  return last[1];
}

function isSuspect(text: string): boolean {
  const unquoted = text.toLowerCase().replace(/\\\n|['"\\]/g, "");
  const bare = unquoted.includes(">") ? unquoted.replace(DISCARDED_OUTPUT, " ") : unquoted;
  if (SIGNS.some((sign) => bare.includes(sign))) return true;
  if (bare.includes("{") && /\{[^\s{}]*(,|\.\.)/.test(bare)) return true;

  // Words stand at the even places, and what separates them at the odd ones.
  const parts = bare.split(/(\W+)/);
  return parts.some((word, at) => {
    if (word === "install") return parts[at - 1] !== " " || !has(PACKAGE_MANAGERS, parts[at - 2]);
    if (word === "allow") return !parts[at - 1]?.endsWith("-");
    if (word === "git") return mayPush(parts.slice(at + 1, at + 6).join(""));
    if (has(" sed gsed perl ", word)) return /\s-(-in|\w*i)/.test(bare);
    return has(SUSPECT_WORDS, word);
  });
}

/** Any other word after `git` may be an option or an alias. */
function mayPush(rest: string): boolean {
  if (rest && "./-".includes(rest[0])) return false;
  return rest[0] !== " " || !has(OTHER_GIT_WORK, rest.trimStart().split(/[^\w-]/)[0]);
}

function has(list: string, word: string): boolean {
  return word.trim() !== "" && list.includes(` ${word} `);
}
