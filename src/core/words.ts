/** Chinese, Japanese, Korean and Thai, whose words no spaces set apart. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/g;

const FILLERS = new Set(
  (
    "a about all also am an and any are as at be been but by can could did do does for from had has have how i if in " +
    "into is it its just let me my now of on or our please s should so some t than that the their them then there " +
    "these they this to us was we were what when where which who why will with would you your"
  ).split(" "),
);

function pairsOf(run: string): string {
  return ` ${Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)).join(" ")} `;
}

/** The distinct words that say what a text is about. Scripts without spaces give each pair of characters. */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize("NFKC").toLowerCase().replace(UNSPACED, pairsOf);
  // Unicode's classes take a millisecond to compile.
  const words = /[^\s!-~]/.test(spaced) ? spaced.match(/[\p{L}\p{N}\p{M}]+/gu) : spaced.match(/[a-z0-9]+/g);
  return [...new Set(words)].filter((word) => !FILLERS.has(word));
}
