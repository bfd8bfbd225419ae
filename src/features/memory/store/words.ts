/** Chinese, Japanese, Korean and Thai, whose words no spaces set apart. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/g;

const FILLERS = new Set(
  (
    "a about all also am an and any are as at be been but by can could did do does for from had has have how i if in " +
    "into is it its just let me my now of on or our please s should so some t than that the their them then there " +
    "these they this to us was we were what when where which who why will with would you your"
  ).split(" "),
);

/** How people ask for things, whatever the topic. These are rare in stored texts, so BM25 would give them too much weight. */
const REQUEST_WORDS = new Set(
  (
    "actually after again ahead already anything around back bad because before being better both bye cant come continue " +
    "cool d didn doesn doing don done dont each else even ever everything explain few figure find fine first get gets " +
    "getting give go goes going gone good got great guess happen happening he hello help her here hey hi him his hmm " +
    "instead investigate isn keep keeps kind know last lets like little ll look looked looking looks lot m make makes " +
    "many maybe mean might more most much must need needed needs next nice no nope not nothing off oh ok okay one only " +
    "other out over perfect pls pretty probably proceed properly put quick quickly re really right said same say see " +
    "seeing seem seems she since somebody someone something sorry sounds still stuff sure take tell thank thanks thing " +
    "things think those though thought through today tomorrow too tried try trying up use used using ve very want " +
    "wanted wants wasn way well whatever whether while won wonder work working works wrong yeah yep yes yesterday yet"
  ).split(" "),
);

/** `userService` is found by "user service" too. */
const withParts = (text: string) =>
  text.replace(/\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b/g, (name) => `${name} ${name.replace(/\B[A-Z]/g, " $&")}`);

function pairsOf(run: string): string {
  return ` ${Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)).join(" ")} `;
}

/** The distinct words that say what a text is about. Scripts without spaces give each pair of characters. */
export function wordsOf(text: string): string[] {
  const spaced = withParts(text.normalize("NFKC")).toLowerCase().replace(UNSPACED, pairsOf);
  // Unicode's classes take a millisecond to compile.
  const words = /[^\s!-~]/.test(spaced) ? spaced.match(/[\p{L}\p{N}\p{M}]+/gu) : spaced.match(/[a-z0-9]+/g);
  return [...new Set(words)].filter((word) => !FILLERS.has(word));
}

/** The words that say what a request is about. */
export function topicsOf(request: string): string[] {
  return wordsOf(request).filter((word) => !REQUEST_WORDS.has(word));
}
