// The words by which a prompt and a memory are matched, for English and Portuguese.

/** Words that say nothing about a subject. */
const STOP_WORDS = new Set(wordsIn(`
  about above after again all also always am an and another any anything are as at be because been
  before being below between both but by can cannot could did didn do does doesn doing don done down
  each either else ever every everything few for from globally had has have he hello her here hey hi
  him his how if in instead into is isn it its itself just let like ll look looks me mind more most
  much must my need needs never no nor not now of off ok okay on once only or other our out over own
  please re really remember same see shall she should so some something still such sure tell than
  thank thanks that the their them then there these they thing things think this those through to
  too try under until up us use used uses using ve very via want was way we well were what when
  where whether which while who why will with without won would yes yet you your
  agora ao aos aqui ate com como da das de depois dos ela ele em entao era essa esse esta este eu
  faca favor faz fazer foi ha isso isto ja lembra lembre mais mas meu minha muito na nao nas nem nos
  nossa nosso num numa nunca onde os ou para pela pelo pode por pra qual quando que se sem sempre
  ser seu sim sobre sua tambem tem toda todo todos um uma usa usamos usar vai voce
`));

/** Nearly every request to a coding agent has one of these, so one alone proves nothing. */
const COMMON_TERMS = new Set(
  wordsIn(`
  add app ask bad best better big bug call change check code create current day edit end explain
  file find first fix function get give go good help implement keep know last line list little live
  long make many move name new next number old one open part people prefer problem project put read
  remove repo right run say set short show simple small start step stop take three time today two
  update value work write wrong adicione arquivo codigo corrija crie escreva novo projeto rode
`).map(stem),
);

/** The distinct stems in `text`, without case or accents. */
export function termsOf(text: string): string[] {
  return [...new Set(wordsIn(text).filter((word) => !STOP_WORDS.has(word)).map(stem))];
}

/** How much it says that a prompt and a memory share `term`. */
export function weightOf(term: string): number {
  return COMMON_TERMS.has(term) || /^\d\d$/.test(term) ? 0.5 : 1;
}

function wordsIn(text: string): string[] {
  const folded = text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  // Chinese and Japanese have no spaces, so each two neighbouring characters stand for a word.
  const spaced = folded.replace(
    /[\u3041-\u30ff\u4e00-\u9fff]+/g,
    (run) => [...run].map((_, index) => ` ${run.slice(index, index + 2)} `).join(""),
  );
  // Unicode classes take milliseconds to compile, and most text does not need them.
  return spaced.match(/[^\t-~]/.test(spaced) ? /[\p{L}\p{M}\p{N}]{2,}/gu : /[a-z\d]{2,}/g) ?? [];
}

/** Makes one term of "migrate", "migrated" and "migrations". */
function stem(word: string): string {
  return word.replace(/(?<=..)ie[sd]$/, "y").replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=.{5})(ment|ion|er)$|(?<=.{3})(ing|ed)$/, "")
    .replace(/(?<=.{3})e$/, "").replace(/(?<=.{5})at$/, "").replace(/(?<=..)([a-z])\1$/, "$1");
}
