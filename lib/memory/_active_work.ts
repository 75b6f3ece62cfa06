const MAX_LINES = 5;

const LABEL = "(?:(?:active|current) " +
  "(?:work|features?|sprint|tasks?|focus|phase|milestone|plan|epic|story)|" +
  "(?:work )?in[ -]progress|(?:currently )?working on|" +
  "(?:feature|sprint|tarefa|trabalho|fase) (?:ativ[ao]|atual)|em andamento)";
const HEADING = new RegExp(`^[^a-z]*${LABEL}(?: ?[/&(].*)?:?$`, "i");
const FIELD = new RegExp(`^[^a-z]*${LABEL} ?[:|—–-] ?[^\\s|]`, "i");

/** The lines of an instructions file that name the work in hand, under a heading or as a field. */
export function activeWork(markdown: string): string[] {
  const prose = markdown.replace(/\r\n?/g, "\n").replace(
    /```[^]*?(?:```|$)|<!--[^]*?(?:-->|$)/g,
    "",
  );
  const found: string[] = [];
  let sectionDepth: number | undefined;
  for (const line of prose.split("\n")) {
    const depth = /^#*/.exec(line)![0].length;
    const text = line.replaceAll("**", "").replace(/^\s*(?:#+|[-*+>]|\d+\.)\s/, "").trim();
    if (depth && depth <= (sectionDepth ?? 0)) sectionDepth = undefined;
    // A label that is no heading has only the paragraph below it.
    if (sectionDepth === Infinity && !text && found.length) sectionDepth = undefined;
    if (HEADING.test(text) && !FIELD.test(text)) sectionDepth = depth || Infinity;
    else if (FIELD.test(text) || sectionDepth && !/^[\s|:=_-]*$|^\[x\]/i.test(text)) {
      found.push(text);
    }
  }
  return found.slice(0, MAX_LINES);
}
