// Tells ordinary words, names and paths from text that may be a secret, by their spelling alone.

const setOf = (list: string) => new Set(list.trim().split(/\s+/));

/** Settings, verbs, tools and words of error messages that are too common to be anybody's secret. */
const COMMON = setOf(`true false yes no on off none all auto always never default latest local global
  dev development test tests testing stage staging prod production preview release debug info warn error trace verbose
  json yaml text html xml csv table wide short origin upstream main master head src lib app apps web api docs dist bin
  get post put patch delete add remove list show view create update apply set run exec start stop restart status logs log
  install build check lint format fmt typecheck clean deploy publish push pull sync migrate seed init up down diff watch
  node npm npx pnpm yarn bun python python3 pip uv pytest jest vitest tsc eslint prettier ruff mypy make cargo go git
  bash sh linux darwin windows amd64 arm64 utf-8 localhost ci unit e2e integration
  login logout auth command option flag argument script task module rule target unknown invalid missing found fail failed`);
const NUMBERED_NAME =
  /^(sha|base|utf|aes|rsa|ed|es|node|py|python|php|java|jdk|arm|amd|aarch|x|win|u?int|float|http|iso|rfc|ubuntu|postgres|pg|issue|pr|v)\d+(sum|url)?$/i;
const LONGEST_PATH = 1000;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const TIMESTAMP = /^20\d\d[01]\d[0-3]\d(T?\d{4,6}Z?)?$|^\d\dT\d\d$/;
const FILE_NAME =
  /(^|\/)(\.[a-z][a-z.-]+|[A-Z][a-z]+file)$|\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|php|cs?|cpp|h|swift|sh|sql|md|txt|json[cl]?|ya?ml|toml|ini|cfg|conf|xml|html|s?css|vue|svelte|csv|log|lock|env|pem|key|tf|zip|t?gz|tar|png|svg|pdf|db)$/;

/** Whether a run of letters could be words, in any case. Random letters have few vowels, or keep changing case. */
function isReadable(letters: string): boolean {
  if (letters.length < 8) return true;
  const words = letters.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  const vowels = letters.replace(/[^aeiouy]/gi, "").length;
  return (
    letters.length / words.length >= 3 &&
    vowels >= letters.length / (letters.length < 12 ? 9 : 4.5) &&
    !words.some((word) => word.length > 24 || /[^aeiouy]{6}|q[^ul]./i.test(word))
  );
}

/** Judges a run of letters and digits. */
function isRandomPart(part: string): boolean {
  if (part.length < 7 || NUMBERED_NAME.test(part) || TIMESTAMP.test(part)) return false;
  if (/^\d+$/.test(part)) return part.length >= 9;
  // One digit is common in a name, as in `sqlite3` and `oauth2client`.
  if (/^[a-z]+\d?[a-z]*$/i.test(part))
    return !part.split(/\d/).every(isReadable) || !isReadable(part.replace(/\d/, ""));
  return true;
}

/** Whether a word, with no slash or space in it, looks like a key, an id or a made-up password. */
export function looksRandom(word: string): boolean {
  const parts = word.split(/[^A-Za-z\d]+/);
  const mixed = parts.filter((part) => part.length >= 4 && /\d[a-z]|[A-Z]\d/i.test(part) && !NUMBERED_NAME.test(part));
  const hasSymbols = word.length >= 8 && /[a-z]/i.test(word) && /\d/.test(word) && /\w[!#$%^*+]/.test(word);
  const pieces = word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g)?.length ?? 0;
  const keepsChanging = word.length >= 12 && /[a-z][A-Z]/.test(word) && word.length / pieces < 3;
  return UUID.test(word) || hasSymbols || keepsChanging || mixed.length >= 2 || parts.some(isRandomPart);
}

/** Ordinary words, such as a sub-command, a branch, a package or a path. */
export function isName(word: string): boolean {
  return (
    /^[\p{L}\d_.:/@~*^{},+-]*$/u.test(word) &&
    !/\d{6}/.test(word.replace(/20\d{6,12}/, "")) &&
    !word.split("/").some(looksRandom)
  );
}

/** Whether a value is safe to keep wherever it stands: a common word, a small number, a version, a variable or a path. */
export function isHarmless(value: string): boolean {
  if (value.length > LONGEST_PATH) return false;
  if (
    /^(\W{0,2}\w{0,2}\W{0,2}|\d{1,5}[a-z]{0,2}|[v^~]?\d{1,3}(\.\d{1,3}){1,3}|\d{1,5}:\d{1,5}|(?!\d+$)[ -@[-`{-~]{1,6}|HEAD[~^\d]*)$/.test(
      value,
    )
  )
    return true;
  if (COMMON.has(value.toLowerCase()) || /^\$(\{\w+\}|[A-Z_]+\d?|[a-z_]{1,8})$/.test(value)) return true;
  const path = value.replace(/^\$\{?[A-Z_]+\}?(?=\/)/, "");
  return (
    (/^(~|\.{0,2})\/|^(?![sy]\/).*\/$/.test(path) || FILE_NAME.test(path.replace(/::?[\w:]+$/, ""))) && isName(path)
  );
}
