// Every hook loads this, so it imports nothing.

const DISCARDED_OUTPUT = /[\d&]?>\s*(&[12]|\/dev\/null)(?=[\s;|&)]|$)/g;
const OTHER_GIT_WORK =
  "add|blame|branch|checkout|commit|diff|fetch|grep|log|ls-files|merge|pull|rebase|remote|reset|" +
  "restore|rev-parse|show|stash|status|switch|tag";
const SIGNS = new RegExp(
  [
    // Expansions can spell any word, and a redirect can empty any file.
    /[$`>]|\{[^\s{}]*(,|\.\.)/,
    /\b(rm|unlink|shred|rimraf|trash|mv|cp|ln|touch|chmod|tee|sponge|truncate|dd)\b|\s-delete\b/,
    /\binstall\b(?<!\b(p?npm|yarn|bun|pip3?|cargo|go|bundle) install)/,
    /\b(force-exit|unblock|trust|uninstall|memory|hook)\b/,
    // Any other word after `git` may be an option or an alias.
    new RegExp(`\\bgit(?![\\w./-])(?! +(${OTHER_GIT_WORK})(\\s|$))`),
  ].map(({ source }) => source).join("|"),
  "i",
);

/** False for a text with none of the words that a guard looks for. It is then not even parsed. */
export function mayMatter(text: string): boolean {
  const bare = text.replace(/\\\n|['"\\]/g, "").replace(DISCARDED_OUTPUT, " ");
  return SIGNS.test(bare) || /\b(g?sed|perl)\b/.test(bare) && /\s-(-in|\w*i)/.test(bare);
}
