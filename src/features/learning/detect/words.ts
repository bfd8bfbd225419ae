/** Words that any description of a mistake may have, so they don't help to tell mistakes apart. */
const FILLER = new Set(
  `a an the to of in on at for from with without into and or but is are was were be been has have had it its this that
  these those i you we me my our your they he she agent claude not no never always don didn doesn t s do does did
  should must please again ever any anything here there just still keep keeps kept forgot forget forgets skip skips skipped skipping
  run runs ran running use uses used using before first directly`.split(/\s+/),
);

function stem(word: string): string {
  return word.length > 3 ? word.replace(/(?<=...)(ing|ed|es|s|e)$/, "").replace(/(.)\1$/, "$1") : word;
}

/** The words that carry a text's meaning, without their endings. Chinese and Japanese are taken in pairs of characters. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .toLowerCase()
    .replace(/[\u3040-\u9fff](?=([\u3040-\u9fff])?)/g, (one, next) => (next ? ` ${one}${next} ` : " "));
  return [...new Set((spaced.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLER.has(word)).map(stem))];
}
