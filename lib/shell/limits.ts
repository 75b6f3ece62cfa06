// How far a shell text is followed. What lies past a limit counts as unknown.

/** Shells, functions, aliases, wrappers and substitutions inside one another. */
export const MAX_DEPTH = 24;
/** Commands and words in all. Loops, functions and nested text stop at half of it. */
export const MAX_STEPS = 100_000;
/** The rounds of one loop, and the words that one word's braces give. */
export const MAX_REPEATS = 1000;
/** All the text that expansions produce. */
export const MAX_EXPANDED_CHARS = 16 * 2 ** 20;
/** Folder entries that all globs together may look at, and that one walk of a folder may. */
export const MAX_ENTRIES = 50_000;
/** Wildcards in one pattern: matching time grows with their power. */
export const MAX_WILDCARDS = 6;
/** Commands such as `find` or `git ls-files` whose output is worked out. */
export const MAX_QUESTIONS = 64;
/** The time for one search of the text of files. */
export const MAX_SEARCH_MS = 2000;
/** Repositories that git is asked about for one command. */
export const MAX_REPOSITORIES = 32;
