const YAML = /\.ya?ml$/i;
const MARKUP = /\.(x?html?|md|markdown|mjml)$/i;
/** Django reads a tag or a comment only if it stands on one line. */
const TAG = /\{%[^\n]{0,500}?%\}|\{#[^\n]{0,500}?#\}/g;
const VARIABLE = /\{\{[^\n]{0,500}?\}\}/g;

/**
 * Whether formatting has taken template syntax apart. A Helm chart or a Django page parses as YAML
 * or HTML, so its formatter reports no error when it turns `{{ a }}` into `{ { a } }`.
 */
export function breaksTemplate(path: string, text: string, formatted: string): boolean {
  const count = (pattern: RegExp, within: string) => within.match(pattern)?.length ?? 0;
  const loses = (pattern: RegExp) => count(pattern, formatted) < count(pattern, text);
  if (YAML.test(path)) return loses(/\{[{%#]/g);
  // Angular's variables may span lines, and its pages have no tags.
  return MARKUP.test(path) && count(TAG, text) > 0 && (loses(TAG) || loses(VARIABLE));
}
