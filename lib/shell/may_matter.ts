// Every hook loads this, so it imports nothing.

const DISCARDED_OUTPUT = /[\d&]?>\s*(&[12]|\/dev\/null)(?=[\s;|&)]|$)/g;
const SIGNS = new RegExp(
  [
    // Expansions can spell any word, and a redirect can empty any file.
    /[$`>]|\{[^\s{}]*(,|\.\.)/,
    /\b(rm|unlink|shred|rimraf|trash|mv|cp|install|ln|touch|mkdir|chmod|tee|sponge|truncate|dd)\b/,
    /\s-delete\b/,
    /\b(force-exit|unblock|trust|uninstall|memory|hook)\b/,
    // Any other word after `git` may be an option or an alias.
    /\bgit(?![\w./-])(?! +(add|blame|branch|commit|diff|fetch|grep|log|ls-files|pull|rev-parse|show|stash|status)(\s|$))/,
  ].map(({ source }) => source).join("|"),
);

/** False only for a text that no guard could object to, which is then not even parsed. */
export function mayMatter(text: string): boolean {
  const bare = text.replace(/\\\n|['"\\]/g, "").replace(DISCARDED_OUTPUT, " ");
  return SIGNS.test(bare) || /\b(g?sed|perl)\b/.test(bare) && /\s-(-in|\w*i)/.test(bare);
}
