import { passwordsIn } from "./passwords.ts";

export const MARK = "[redacted]";
const SECRET_NAME = String.raw`[\w.-]{0,40}(?:token|secret|passw(?:or)?d|passphrase|pwd|pass(?![a-z])|credential|auth(?!or)|cookie|signature|(?:api|access|private|license|account)[_-]?key|_(?:key|pat|pw)(?![a-z]))[\w.-]{0,40}`;
/** As in `auth.ts:12` and `test_token.py::test_expiry`. */
const SOURCE_FILE = String.raw`[\w.-]{1,80}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|php|c|cpp|h|md)`;
const VALUE = String.raw`(?:"[^"]*"?|'[^']*'?|[^\s"'&;|]+)`;

/** Redaction keeps each regex's first group, and removes the rest of its match. */
const SECRETS = [
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[\s\S]*?(?=-----END|$)/g,
  /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g,
  /(https?:\/\/)[^\s:/@]{8,}(?=@)/g,
  /((?:authorization|cookie)["']?\s*:\s*["']?)[^"'\n]+/gi,
  /([?&](?:key|sig|code|jwt)=)[^\s&"']+/gi,
  // A declaration with a type between the name and its value, or Go's `:=`.
  new RegExp(String.raw`((?<![\w.-])${SECRET_NAME}[\s:][\w\s:<>[\]|?&*]{0,40}=\s*)(?=["'\x60])${VALUE}`, "gi"),
  /(\bbearer\s+)[\w.~+/=-]{6,}/gi,
  new RegExp(String.raw`((?<![\w.-])(?!${SOURCE_FILE}:)${SECRET_NAME}\\?["']?\s*[=:]\s*\\?)${VALUE}`, "gi"),
  new RegExp(String.raw`((?<![\w.-])(?:--?|aws_|_)${SECRET_NAME}\s+)(?!-)${VALUE}`, "gi"),
  /((?:^|\s)(?:-u|--user)[\s=]*["']?[^\s:"']+:)[^\s"']+/g,
  new RegExp(String.raw`(\blogin\b[^\n|;&]{0,300}?\s-p\s*)${VALUE}`, "gi"),
  new RegExp(String.raw`(\bsecrets? set\b[^\n|;&]{0,300}?\s(?:-b|--body)[\s=]*)${VALUE}`, "g"),
  new RegExp(
    String.raw`(\b(?:echo|printf)\s+)${VALUE}(?=\s*\|[^\n|;&]{0,300}(?:-stdin|-token|login|sudo -S|secret))`,
    "g",
  ),
  /()(?<![A-Za-z0-9])(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sr]k_(?:live|test)_|sk-(?=\S{16})|whsec_|npm_(?=[A-Za-z0-9]{20})|pypi-Ag|hf_(?=[A-Za-z0-9]{20})|gsk_|dop_v1_|shpat_|SG\.|AIza|ya29\.|eyJ|hvs\.)[\w.+/=-]{8,}/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{12,}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
];

/** Long and without words: a key of a kind that isn't listed. A 40-digit hash is taken for a git object's id. */
function looksRandom(text: string): boolean {
  if (/^[0-9a-f]+$/i.test(text)) return text.length >= 32 && text.length !== 40;
  const switches = text.match(/[a-z][A-Z0-9]|[A-Z][0-9]|[0-9][A-Za-z]/g)?.length ?? 0;
  return /\d/.test(text) && switches >= text.length / 5;
}

function withoutPasswords(text: string): string {
  let [kept, from] = ["", 0];
  for (const [start, end] of passwordsIn(text, true)) {
    if (start >= from) kept += text.slice(from, start) + MARK;
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}

export function redact(text: string): string {
  const named = SECRETS.reduce((current, secret) => current.replace(secret, `$1${MARK}`), withoutPasswords(text));
  return named.replace(/[A-Za-z0-9+]{20,}/g, (word) => (looksRandom(word) ? MARK : word));
}

/** A short, single-line, redacted form of any text: fit to show. What is stored also goes through `cleanEvent`. */
export function excerpt(text: string, length = 240): string {
  // Cutting first would split a secret and hide it from the patterns, so the cut is made well past the shown part.
  const head = text.length > length * 8 ? text.slice(0, length * 8).replace(/\S{1,200}$/, "…") : text;
  const line = redact(head)
    .trim()
    .replace(/\s*\n\s*/g, " ⏎ ")
    .replace(/\p{Cc}/gu, " ");
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}
