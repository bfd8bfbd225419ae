import { passwordsIn } from "../../core/secrets/passwords.ts";
import { redact } from "../../core/secrets/redact.ts";

// Redaction is made for code, and hides too much. This test refuses a sentence, so it must be more exact.

const OUTRIGHT =
  /-----BEGIN [A-Z ]*PRIVATE KEY|(hooks\.slack\.com\/services|discord(app)?\.com\/api\/webhooks)\/\w+\/\w|\/bot\d+:[\w-]{30}/;

/** A word that has the form of a key by itself. An identifier is made of words, and a key isn't. */
function hasFormOfKey(word: string): boolean {
  if (word.length < 12 || redact(word) === word || new Set(word).size <= 3) return false;
  const inWords = word.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}/g)?.join("").length ?? 0;
  const isIdentifier = /^[A-Za-z\d]+$/.test(word) && /[A-Z]/.test(word) && inWords > word.length * 0.8;
  return !isIdentifier && !/^[a-z]+(-[a-z]{1,12}){3,}$/.test(word);
}

/** Digests, and the ids in the path of a URL, look random and are public. */
const PUBLIC =
  /\b(sha-?\d+|md5|hash|digest|checksum|commit)\W{1,4}(is )?[\da-f]{32,}|\bsha\d+-[\w+/]+|(?<=\/\/[^\s/@]{1,200})\/[^\s?#]*/gi;

export function holdsSecret(text: string): boolean {
  const words = text.replace(PUBLIC, " ").split(/[\s"'`=:,;()]+/);
  return OUTRIGHT.test(text) || passwordsIn(text).length > 0 || words.some(hasFormOfKey);
}
