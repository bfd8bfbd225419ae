import { redact } from "../../core/redact.ts";

// Redaction errs on the side of hiding, and reads code. A refusal has to be right, and reads sentences.

const PASSWORD = String.raw`pass(?:word|phrase|wd|wort)|(?<![a-z])(?:pwd|pin)|(?<!\w )(?<![a-z])pass|contrase\u00f1a|mot de passe|\u043f\u0430\u0440\u043e\u043b\u044c|\u5bc6[\u7801\u78bc]|\u30d1\u30b9\u30ef\u30fc\u30c9`;
const KEY = "secret(?:[ _-]?key(?:_base)?)?|token|bearer|credentials?|(?:api|access|private|license|account)[ _-]?key";
const LINK = String.raw`["']?\s*[=:\uff1a]\s*|(?: (?:for|of|to) [^.\n]{1,40}?)?(?: is:?|:) +| (?:ist|est?) |\s*[\u662f\u306f]\s*| +`;
/** A name for a secret, what joins it to the next word, and that word. */
const NAMED = new RegExp(
  String.raw`(?:(?<password>${PASSWORD})|${KEY})(?=(?<link>${LINK})(?<quote>["'\x60]?)(?<word>[^\s"'\x60]+)(?<after>.?))`,
  "gi",
);
/** The places in a URL or a command where only a password stands. */
const PLACED =
  /:\/\/[^\s:/@]*:([^\s/]+)@|\b(?:curl\b.*?\s(?:-u|--user)[ =]?\S+?:|mysql\w*\b.*?\s-p|sshpass -p ?)(\S+)/g;
const OUTRIGHT =
  /-----BEGIN [A-Z ]*PRIVATE KEY|(hooks\.slack\.com\/services|discord(app)?\.com\/api\/webhooks)\/\w+\/\w|\/bot\d+:[\w-]{30}/;

/** `$TOKEN`, `<your key>`, `API_KEY`, `process.env.KEY`, a dotted name, a path or an address. */
const POINTS_ELSEWHERE =
  /^([$%<{[(~]|\.{0,2}\/|\w+:\/\/|[\w.]*env\b|[A-Za-z]{1,16}(_[A-Za-z]{1,16})+$|[a-z.-][\w.-]*(\/[a-z\d._-]+)+$|[a-z]+(\.([a-z]+|\d+)){2,}$)/;
/** What is said of a secret, or stands in for one. */
const SAYS_NONE =
  /^(\W*|x+|\d{1,3}-[a-z]+|(your|my)?-?(pass(word)?|pw|secret|token)|true|false|yes|no(ne)?|null|required|optional|hidden|hashed|never|1password|argon2\w*|[bs]crypt|pbkdf2|(sha|aes|utf|erc|base|oauth|[ehr]s|ed|rsa|uuid ?v?)-?[\d.]+(-[a-z]+)?)$/i;

const isValue = (word: string) => !POINTS_ELSEWHERE.test(word) && !SAYS_NONE.test(word);

function isNamedSecret({ password, link = "", quote, word: typed = "", after }: Record<string, string | undefined>) {
  const word = typed.replace(/[.,;:!?)]+$/, "");
  const isJoined = link.trim() !== "";
  if (!isValue(word)) return false;
  if (/^pin$/i.test(password ?? "")) return isJoined && /^\d{4,8}$/.test(word);
  const isCode = /^[!-~]+$/.test(word) && /\d/.test(word) && /[a-z]/i.test(word);
  if (!password) return (isCode && word.length >= (isJoined ? 8 : 12)) || (/=/.test(link) && /^\D{6}/.test(word));
  if (isCode ? word.length >= 6 : isJoined && /^(\d{4,}|\w+(-\w+){2,})$/.test(word)) return true;
  // A plain word counts where nothing but a value could stand.
  const isWhole = link.includes("=") || (isJoined && quote) || (link.includes(":") && !after && word === typed);
  return Boolean(isWhole) && /^[!-~]{4,}$/.test(word);
}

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
  return (
    OUTRIGHT.test(text) ||
    [...text.matchAll(NAMED)].some(({ groups = {} }) => isNamedSecret(groups)) ||
    [...text.matchAll(PLACED)].some(([, inUrl, inCommand]) =>
      isValue((inUrl ?? inCommand ?? "").replace(/["']/g, "")),
    ) ||
    words.some(hasFormOfKey)
  );
}
