/** A word with its quotes taken out, or one of cmd's operators. */
export interface Token {
  text: string;
  isOperator?: boolean;
}

const TOKEN = /(&&|\|\||[&|()\n]|\d?>&\d|\d?>>?|<)|(?:"[^"\n]*"?|\^[\s\S]?|[^\s"&|()<>^])+/g;

/** Splits a line or a batch file as cmd does, where `^` escapes a character and a backslash doesn't. */
export function tokensOf(text: string): Token[] {
  const code = text.replace(/\^\r?\n/g, "").replace(/^[^\S\n]*(@?rem\b|:).*/gim, "");
  return [...code.matchAll(TOKEN)].map(([word, operator]) =>
    operator ? { text: operator, isOperator: true } : { text: word.replace(/"([^"]*)"?|\^([\s\S]?)/g, "$1$2") },
  );
}

/** Splits a command line into arguments, as a Windows program does. */
export function commandLineWords(text: string): string[] {
  const words = text.match(/(?:\\"|"(?:\\"|[^"])*"?|\S)+/g) ?? [];
  return words.map((word) => word.replace(/\\(")|"/g, "$1"));
}
