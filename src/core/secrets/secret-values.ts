import { basename } from "../paths.ts";

/** A secret, and the name of the setting that holds it. */
export interface SecretValue {
  name: string;
  value: string;
}

const SETTINGS_FILE =
  /^(\.env([._-].*)?|.+\.env|\.(envrc|dev\.vars(\..*)?|npmrc|pypirc)|\.?(secrets?|credentials)(\.local)?\.(json|ya?ml|toml)|.+\.tfvars)$/i;
const NOT_LIVE = /example|sample|template|tmpl|\.(dist|defaults|schema|md|[cm]?[jt]s)$/i;

const SETTING = /^\s*(?:export\s+|\/\/\S+:)?["']?([\w.-]+)["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|(\S+))/;
const SECRET_NAME =
  /(secret|pass(word|wd|phrase)?|pwd?|token|key(_?base)?|credentials?|auth|salt|pepper)s?(_?\d+|_(prod|production|live|staging|dev))?$/i;
const PUBLIC_NAME =
  /public|publishable|anon_key|site_key|(^|[_.-])(id|sha|commit|version|name|path|file|dir|host|region|bucket|arn)$/i;
/** Capitals only: a script's own `key` or `token` is seldom a secret. */
const SECRET_VARIABLE =
  /(SECRET|PASSWORD|PASSWD|PASSPHRASE|TOKEN|APIKEY|_(KEY|PASS|PWD|PAT|CREDENTIALS)|KEY_BASE|CONNECTION_STRING|(DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB)_UR[LI])(_\d+|_(PROD|PRODUCTION|LIVE|STAGING|DEV|READONLY))?$/;
const HARMLESS_VARIABLE =
  /PUBLIC|PUBLISHABLE|^(HAS|USE|IS|TEST|FAKE)_|(ANON|SITE|CACHE|SORT|PRIMARY|PARTITION|ISSUE|PROJECT|OBJECT|S3|SSH|GPG|IDEMPOTENCY)_KEY|(NEXT|PAGE|CONTINUATION|CSRF)_TOKEN|APPLICATION_CREDENTIALS/;
const PLACEHOLDER =
  /^[$<{[%]|^(\.{0,2}|~)\/[\w./-]*\.\w+$|^(ENC\[|encrypted:|op:\/\/|pk_)|example|placeholder|dummy|change[ _-]?(me|this|it)|replace|(^|[^a-z])(your|todo|fake|sample)([^a-z]|$)|x{5}|\*{3}|\.{3}/i;
const COMMON_WORDS =
  /^((my|super|top|not|a|dev|development|local|test|testing|admin|root|user|db|app|jwt|api|secret|pass|password|key|token|postgres|mysql|redis|minio|guest|default|true|false|123\d{0,5})[_.-]?){1,6}$/i;

/** Whether a file's name marks it as one that holds a machine's real settings, as `.env` does and `.env.example` doesn't. */
export function holdsSettings(path: string): boolean {
  return SETTINGS_FILE.test(basename(path)) && !NOT_LIVE.test(basename(path));
}

/** Whether a variable's name says that it holds a password, a key, a token, or an address with one in it. */
export function isSecretName(name: string): boolean {
  return SECRET_VARIABLE.test(name) && !HARMLESS_VARIABLE.test(name);
}

/** It matches from the word's first digit, since digits are rare: ten times quicker than trying every word. */
const LONG_WORD_WITH_DIGIT = /\d(?<=(?<![A-Za-z\d])([A-Za-z]*)\d)[A-Za-z\d]*(?![A-Za-z\d])(?<=[A-Za-z\d]{16})/g;

/** The words of a text that are long, and mix letters and digits as no name does. */
export function randomWords(text: string): string[] {
  const isRandom = (word: string) => (word.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;
  return Array.from(text.matchAll(LONG_WORD_WITH_DIGIT), ([end, start = ""]) => start + end).filter(isRandom);
}

function isPassword(value: string): boolean {
  if (value.length < 6 || COMMON_WORDS.test(value)) return false;
  // A short word or number would be found in too many files that have nothing to do with it.
  return value.length >= 12 || !/^([a-z_-]+|\d+)$/i.test(value);
}

function secretsOf(name: string, value: string): string[] {
  const inAddress = /:\/\/[^\s:/@]*:([^\s/]+)@/.exec(value)?.[1];
  if (inAddress !== undefined) return isPassword(inAddress) && !PLACEHOLDER.test(inAddress) ? [inAddress] : [];
  if (PUBLIC_NAME.test(name)) return [];
  // In an address, only the path and the query can hold a token.
  if (/^\w+:\/\//.test(value)) return randomWords(value.replace(/^\w+:\/\/[^/]*/, ""));
  if (PLACEHOLDER.test(value) && !/^\$\w+\$/.test(value)) return [];
  return (SECRET_NAME.test(name) ? isPassword(value) : randomWords(value).length > 0) ? [value] : [];
}

/** The secrets in a file of settings. Placeholders, and harmless values such as ports and hosts, aren't among them. */
export function secretValues(text: string): SecretValue[] {
  return text.split(/[\r\n]/).flatMap((line) => {
    const [, name = "", ...values] = SETTING.exec(line) ?? [];
    const value = values.find((each) => each !== undefined);
    return value ? secretsOf(name, value).map((secret) => ({ name, value: secret })) : [];
  });
}
