// Text in which more than one formatter adds or drops words.

/** Python's formatters drop the `u` of `u"a"`, and join `f"a" f"b"` into one string. */
export const STRING_PREFIX = /\b[bfru]{1,2}(?=["'])/gi;
export const CLASS_LIST = /\bclass(Name)?=("[^"]*"|'[^']*')/g;
export const DOC_COMMENT = /\/\*\*[^]*?\*\//g;
