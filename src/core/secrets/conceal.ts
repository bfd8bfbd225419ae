import { escapeRegex } from "../match/regex.ts";
import { memo } from "../memo.ts";
import { isHarmless, looksRandom } from "./harmless.ts";
import { MARK, redact } from "./redact.ts";

const VALUE = String.raw`("[^"]*"?|'[^']*'?|[^\s"'\x60&;|)]+)`;
const SECRET_WORD = `(?:[a-z]{0,20}keys?|pw|psk|pin|otp|totp|salt|seed|mnemonic|dsn|sid|session(?:id)?|jwt|creds?|licen[sc]e|code)`;
const SAME_COMMAND = String.raw`[^\n\u23ce|;&]{0,300}?`;
const TEXT_TOOL = String.raw`(?:e?grep|sed|awk|jq|wc|head|tail|sort|cut|tr|xargs|(?:ba|z)?sh)\b`;

/** What comes just before a place where a secret goes, what must follow the value, and the regex's flags. */
const PLACES: [before: string, after?: string, flags?: string][] = [
  [String.raw`(?<![\w$.-])[A-Z][A-Z\d_]{0,60}=`, "", "g"],
  [String.raw`(?<![a-z\d])${SECRET_WORD}(?:=|\\?["']\s?:\s?)`],
  [String.raw`(?<!\S)--?(?:[a-z]{1,20}-){0,3}(?:${SECRET_WORD}|value|plaintext)\s+(?!-)`],
  [
    String.raw`(?<!\S)(?:--from-literal|--set[a-z-]{0,12}|--?var|--build-arg|--env|--field|-[eF])[ =]["']?[\w.-]{1,60}=`,
  ],
  [String.raw`\bcurl\b${SAME_COMMAND}\s(?:-b|-d|--data(?:-[a-z]+)?|--json)[ =]`],
  [String.raw`(?<!\S)(?:-H|--header)[ =]?["'](?!accept|content-|user-agent)[\w-]{1,60}: ?(?:(?:token|basic) )?`],
  [String.raw`\b(?:echo|printf) +(?:-[ne]+ +|["']?%s(?:\\n)?["']? +)?`, String.raw`(?= *\|(?!\|| *${TEXT_TOOL}))`],
  [
    String.raw`\b(?:echo|printf) +(?:-[ne]+ +)?`,
    String.raw`(?= *>>? *\S{0,100}(?:env|secret|token|key|pass|cred|auth|users|accounts|shadow|rc\b))`,
  ],
  ["<<< *"],
  [String.raw`\b(?:echo|printf) +(?:[^\s|;&"']{1,60} +){1,3}`, String.raw`(?= *\| *(?:\.\/|passwd))`],
  // The last argument of a call in inline code.
  [
    String.raw`\b(?:auth\w*|login|connect|sign|(?:en|de)crypt|jwt\.(?:en|de)code|hash\w*)\((?:[^()\n]{0,100}, ?)?(?=["'])`,
    String.raw`(?=\))`,
  ],
  [
    String.raw`\bsed +-\S+ +(?:'' +)?(?:-e +)?(?=["']?s\W)`,
    String.raw`(?= +\S{0,100}(?:\.env|secret|cred|\.npmrc|\.netrc))`,
  ],
  [String.raw`://[^\s"']{1,200}/(?:(?:web)?hooks?|tokens?|invites?|ping|secrets?|keys?)/(?![\d$])`],
  [String.raw`://[\w.-]{0,60}:(?!\d{1,5}/)`, "(?=@)"],
  [String.raw`\b(?:secrets?|env|vars?|variables?)[ :](?:set|add|put|create) +(?!generic )\w[\w./-]{0,80}[ =](?!-)`],
  [String.raw`\b(?:kv put|vault write|config:set) ${SAME_COMMAND}\w=`],
  [String.raw`\b(?:set|setx|setenv|config) +(?:-\w+ +)?[\w./:-]{0,60}(?:key|token|secret|pass(?:word)?) +`],
];
const places = memo((list: typeof PLACES) =>
  list.map(([before, after = "", flags = "gi"]) => new RegExp(`(${before})${VALUE}${after}`, flags)),
);
const QUERY_VALUE = /([?&][\w.-]{1,60}=)([^\s&"'`#]+)/g;
/** Three or more words in one segment of an address. */
const PASSPHRASE = /(?<=\bhttps?:\/\/[^\s"']{1,200}\/)[a-z]{3,}(?:-[a-z]{3,}){2,}(?![\w.-])/g;
const WORD = /[\w!#$%^*+@-]{7,}/g;
const PIN = /^\d{4,}$/;
const COMMIT_ID = /^[\da-f]{7,40}$/;
const TAKES_COMMIT_IDS =
  /\bgit (reset|revert|checkout|switch|restore|cherry-pick|rebase|merge|show|diff|log|branch|tag|cat-file|ls-tree|rev-[a-z]+)\b[^\n\u23ce|;&=`]*$/;

export const unquoted = (value: string): string => value.replace(/^["']|["']$/g, "");

function withoutValue(whole: string, before: string, value: string): string {
  const text = unquoted(value);
  const isPin = PIN.test(text) && /(pin|otp|code|key)\W*$/i.test(before);
  // A substitution is a command, which is judged by itself.
  return (isHarmless(text) && !isPin) || /^\[redacted\]\W*$|^\$\(/.test(text) ? whole : before + MARK;
}

/**
 * Text that is stored to be read, such as a stopped command or an override's reason. It loses what `redact` finds,
 * whatever sits where a secret goes, and whatever looks random.
 * @example conceal("KEY=swordfish make deploy") // "KEY=[redacted] make deploy"
 */
export function conceal(text: string): string {
  const placed = [QUERY_VALUE, ...places(PLACES)].reduce(
    (rest, place) => rest.replace(place, withoutValue),
    text.includes("://") ? redact(text).replace(PASSPHRASE, MARK) : redact(text),
  );
  return placed.replace(WORD, (word, at: number) => {
    const isCommit = COMMIT_ID.test(word) && TAKES_COMMIT_IDS.test(placed.slice(Math.max(0, at - 100), at));
    return !isCommit && looksRandom(word) ? MARK : word;
  });
}

const MESSAGE = /(?<=\s(?:-[a-z]{0,3}m|--message|--title|--body)[ =]?)(?:"[^"]*"|'[^']*')/g;
const QUOTED = [/"[^"]*"/g, /'[^']*'/g];
/** A whole word, a part of an address, and a value that is joined to its option. */
const UNQUOTED = [/[^\s"'`;|&<>()=]+/g, /[^\s"'`;|&<>()=:/@,?[\]{}\\%]+/g, /(?<=\s-[a-z])[^\s"';|&]+/gi];

function valuesIn(command: string): string[] {
  // The words of a message are too common to remove one by one.
  const words = command.replace(MESSAGE, (quoted) =>
    quoted.includes(" ") ? quoted.replace(/(?<=[\s"'])(?<!: )[a-z]+(?=[\s"':,.])/gi, "") : quoted,
  );
  return [
    ...QUOTED.flatMap((form) => command.match(form) ?? []).map(unquoted),
    ...UNQUOTED.flatMap((form) => words.match(form) ?? []),
  ];
}

/** Conceals a text about a command, such as its error, and removes from it the values that the stored command has lost. */
export function concealAbout(text: string, command: string, stored: string): string {
  const lost = [...new Set(valuesIn(command))].filter(
    (value) =>
      value.length >= 4 && text.includes(value) && !stored.includes(value) && (PIN.test(value) || !isHarmless(value)),
  );
  if (lost.length === 0) return conceal(text);
  const echoes = lost.sort((a, b) => b.length - a.length).map(escapeRegex);
  return conceal(text.replace(new RegExp(`(?<!\\w)(?:${echoes.join("|")})(?!\\w)`, "g"), MARK));
}
