import { memoText } from "../memo.ts";

// Finds credentials by their context: in a sentence, or where a program takes one. redact.ts finds keys by their shape.

const words = (list: string) => list.trim().split(/\s+/).join("|");

// Every process loads this file and few need it, so a long regex is built at its first use.
const anyCase = memoText((source) => new RegExp(source, "dgi"));
const exact = memoText((source) => new RegExp(source, "dg"));

/** `$TOKEN`, `<your key>`, `API_KEY`, `process.env.KEY`, a call, a dotted name, a path or an address. */
const POINTS_ELSEWHERE =
  /^([$%<{[(~-]|\.{0,2}\/|\w+:\/\/|[\w.]*env\b|(self|this)\.|[\w.]+[([]|[A-Za-z]{1,16}(_[A-Za-z]{1,16})+$|[a-z.-][\w.-]*(\/[a-z\d._-]+)+$|[a-z]+(\.([a-z]+|\d+)){2,}$|[\w-]+\.[a-z]{2,4}(:\d+)?$|[\w.+-]+@[\w-]+\.[a-z.]+$)/;
/** Placeholders for a secret, and words that name a kind of secret. */
const STANDS_IN =
  /^(\W*|x+|\d{1,3}-[a-z]+|\d+:\d+|(your|my|new|old)?-?(pass(word)?|pw|secret|token)|true|false|yes|no(ne)?|null|required|optional|hidden|hashed|never|string|1password|bitwarden|keepass\w*|lastpass|argon2\w*|(md5|sha\d+)sum|[bs]crypt|pbkdf2|[2m]fa|(sha|aes|utf|erc|base|oauth|[ehr]s|ed|rsa|fido|uuid ?v?)-?[\d.]+(-[a-z]+)?)$/i;
/** Words that describe a password, as in "the password is wrong". */
const SAID_OF_IT = String.raw`^(\w+(ed|ing|[ai]ble|ory|ive|ial|ly|less|where|ent|ic|ous)|(un|in|case-)?(${words(`wrong correct right fine
  good bad okay empty blank weak strong long short safe secure private public same set reset sent kept known valid shown
  given chosen taken written forgotten stolen broken lost gone here there above below this that what mine yours ours theirs
  random unique temporary necessary sensitive plain plaintext text clear ready stale fake dummy default static simple
  complex enough null undefined absent too also still now not only just always again first last next down back local
  continue proceed whatever fixed hard easy read free open live mandatory obsolete visible slow`)}))$`;

/** Whether a word in a secret's place is the secret itself. */
const isValue = (word: string) => !POINTS_ELSEWHERE.test(word) && !STANDS_IN.test(word);

/** Letters with digits or symbols among them, as no ordinary word has. */
const isCode = (word: string) => /^[!-~]+$/.test(word) && /[a-z]/i.test(word) && /\d|\w[!@#$%^&*+]+\w/.test(word);
const isPlain = (word: string) => /^[!-~]{4,}$/.test(word) && word.search(anyCase(SAID_OF_IT)) < 0;

const PASSWORD = String.raw`pass(?:word|phrase|code|wd|wort)|(?<![a-z])(?:pwd?|pin|senha)|(?<!\w )(?<![a-z])pass|(?<=\b(?:user(?:name)?:? \S{1,40}|db|root|admin|wifi|sudo) )pass|kennwort|wachtwoord|contrase\u00f1a|mot de passe|\u043f\u0430\u0440\u043e\u043b\u044c|\u5bc6[\u7801\u78bc]|\u30d1\u30b9\u30ef\u30fc\u30c9|\ube44\ubc00\ubc88\ud638`;
const KEY = "secret(?:[ _-]?key(?:_base)?)?|token|bearer|credentials?|(?:api|access|private|license|account)[ _-]?key";
const WHOSE = String.raw`(?: (?:for|of|to|on|in|at) (?:[^.,;\n]|\.\w){1,40}?| \([^)\n]{1,40}\))?`;
const IS =
  "(?: (?:(?:(?:is|was|has been) )?(?:changed|set|reset) to|is|was|will be)|'s)(?: (?:now|still|just|always|simply))?";
const LINK = String.raw`["'*]{0,2} ?(?:[=-]>|[=:\uff1a]\*{0,2})\s{0,20}|${WHOSE}(?:${IS}:?|:) {1,9}| (?:ist|est?|lautet|\u00e9|to|[-\u2013\u2014]) | ?[\u662f\u306f\u4e3a\ub294] ?| {1,9}`;
const WORD = String.raw`(?<quote>["'\x60]?)(?<word>(?![\w.?-]{1,60}\]\()[^\s"'\x60\u3000-\u9fff\uac00-\uffef]{1,200})`;
const CLAUSE_END = String.raw`(?:(?<end>["'\x60]? ?(?:$|[\n(]|(?:and|but|for|on|so|if|now)\b))|)`;
const JOINING =
  words(`and but or so if when then to of on in at for from with via instead only here there now too please is
  until unless because`);
const ACCOUNT = String.raw`["'\x60]?(?<account>[\w.@+-]{1,60})["'\x60]?`;
const SIGN_IN = String.raw`(?:log|sign)(?:ged|ed|ging|ing)?[ -]?(?:in|on)(?:to)?|cred(?:ential)?s|authenticate|basic auth|account|user(?:name)? ?(?:\/|and) ?pass(?:word)?`;

type Parts = Record<string, string | undefined>;

function isNamed(word: string, { password, link = "", quote, word: typed, end }: Parts): boolean {
  const isJoined = link.trim() !== "";
  // A test's result, or the verb.
  if ((/^pass$/i.test(password ?? "") && /\w=/.test(word)) || (password === "PASS" && link.includes(":"))) return false;
  if (/^pin$/i.test(password ?? "")) return isJoined && link !== " to " && /^\d{4,8}$/.test(word);
  if (!password)
    return (isCode(word) && word.length >= (isJoined ? 8 : 12)) || (/=(?!>)/.test(link) && /^\D{6}/.test(word));
  if (isCode(word) ? word.length >= 6 : isJoined && /^(\d{4,}|\w+(-\w+){2,})$/.test(word)) return true;
  if (/=(?!>)/.test(link) || (isJoined && quote)) return /^[!-~]{4,}$/.test(word);
  // An ordinary word counts as a password only where nothing else would make sense.
  const endsClause = end !== undefined || word !== typed;
  if (link.endsWith(": ") || link.endsWith(":")) return end !== undefined && word === typed && isPlain(word);
  return isJoined && !/^ (to|-|\W) $/.test(link) && endsClause && isPlain(word);
}

function isPaired(word: string, { lead = "", account = "", link = "", end, word: typed }: Parts): boolean {
  const isAccount = /^(admin\w*|root|test\w*|demo|guest|postgres|sa)$|@/i.test(account);
  // An account is often a cloud's, and "with Apple and Office365" names providers.
  const isOtherPair = /^account$/i.test(lead) ? link !== " / " : link.includes("and") && /^[A-Z]/.test(account);
  if (isOtherPair && !isAccount) return false;
  if (isCode(word))
    return word.length >= 6 && !/^v?\d+\.\d/.test(word) && !/^(https?|error|code|status)$/i.test(account);
  const isRole = word !== account && /^(admin|user|owner|editor|viewer|member|guest|root|staff|manager)s?$/i.test(word);
  return isAccount && !isRole && /[/:]/.test(link) && (end !== undefined || word !== typed) && isPlain(word);
}

/** Each form of words, and whether the word that it finds is a secret. */
const STATEMENTS: [string, (word: string, parts: Parts) => boolean][] = [
  // "the password for staging is …"
  [`(?:(?<password>${PASSWORD})|${KEY})(?=(?<link>${LINK})${WORD}${CLAUSE_END})`, isNamed],
  // "log in as admin / …"
  [
    String.raw`\b(?<lead>${SIGN_IN})(?:(?: (?:[^.\n]|\.\w){1,40}?)??(?: as| with| using| are| is|:))? ${ACCOUNT}(?=(?<link> ?[/:] ?|,? (?:and|with) )${WORD}${CLAUSE_END})`,
    isPaired,
  ],
  // "use … as the password", but not "… for the password prompt"
  [
    String.raw`(?<!\S)${WORD}["'\x60]? (?:is|as|for) (?:the|my|our|a|your) (?:\w+ ){0,2}password\b(?! (?!(?:${JOINING})\b)\w)`,
    (word, { quote }) => (isCode(word) && word.length >= 6) || (Boolean(quote) && isPlain(word)),
  ],
  // "set the password to …"
  [
    String.raw`\b(?:(?:re)?set|changed?) (?:\w+ ){0,3}password${WHOSE} to ${WORD}${CLAUSE_END}`,
    (word, { end, word: typed }) => (end !== undefined || word !== typed) && isPlain(word),
  ],
];
const SPEAKS_OF_ONE =
  /pass|pw|pin\b|secret|token|bearer|cred|key|(?:log|sign)\w{0,4}[ -]?[io]n|auth|account|senha|wort|woord|[^\0-\x7f]/i;

const VALUE = String.raw`(?<word>"[^"\n]{0,200}"?|'[^'\n]{0,200}'?|[^\s"'&;|\x60]+)`;
/** Words that follow an option when a sentence only mentions it, as in "the --password flag". */
const AFTER_OPTION = `flag|option|argument|${JOINING}`;
const LATER = String.raw`[^\n|;&]{0,300}?\s`;
/** Programs, and what comes just before a password among their arguments. */
const ARGUMENTS: [programs: string, lead: string][] = [
  [String.raw`mysql\w* mariadb[\w-]* 7za? unrar rar`, "-p(?!(?:rint0?|ath|erm|rune)\\b)"],
  [String.raw`sshpass mongo\w* cqlsh rdesktop`, String.raw`-p\s*`],
  [String.raw`(?:docker|podman|az|oc|cf|registry|skopeo|oras|nerdctl)\slogin`, String.raw`-p\s*`],
  [String.raw`sqlcmd bcp ipmitool mosquitto_\w+ zip unzip`, String.raw`-P\s*`],
  ["(?:redis|valkey)-cli", String.raw`(?:-a|AUTH|auth)\s+`],
  [String.raw`ldap[a-z]+ security\s+add-\S+`, String.raw`-w\s+`],
  ["ssh-keygen", String.raw`-[NP]\s+`],
  ["curl", String.raw`(?:-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user)[\s=]*["']?[^\s:"']+:`],
  [String.raw`https?(?=\s) xh`, String.raw`(?:-a|--auth)[\s=]["']?[^\s:"']+:`],
  ["lftp", String.raw`-u\s*["']?[^\s,]+,`],
  ["smbclient rpcclient", String.raw`-U\s*["']?[^\s%]+%`],
  ["sqlplus expdp impdp", String.raw`\w+/(?=[^\s/.]+(?:@|\s|$))`],
  ["openssl", "pass:"],
  [String.raw`openssl\s+(?:enc|[a-z]+\d[\w-]*|[a-z]+-[\w-]+)`, String.raw`-k\s+`],
  ["keytool jarsigner", String.raw`-\w*(?:store|key)pass\s+`],
  ["xfreerdp", "/p:"],
  ["htpasswd", String.raw`-\w*b\w*\s+(?:[^\s-]+\s+){1,2}(?=\S+\s*(?:$|[\n;&|>]))`],
  ["rabbitmqctl", String.raw`(?:add_user|change_password)\s+\S+\s+`],
  [String.raw`sudo\s+-S chpasswd`, String.raw`<<<\s*`],
  ["ConvertTo-SecureString", String.raw`(?:-String\s+)?(?=["'])`],
];
/** Positions of a password that the surrounding text identifies. */
const PLACES = [
  String.raw`://[^\s:/@]*:(?<word>[^\s/]+)@`,
  String.raw`(?<![\w-])[\w-]+:(?<word>[^\s:]{1,200})@tcp\(`,
  String.raw`<password>(?<word>[^<\n]{1,200})</`,
  String.raw`(?:IDENTIFIED (?:WITH \w+ )?BY|identified by|PASSWORD|with password) (?=')${VALUE}`,
  String.raw`\bmachine \S+\s+login \S+\s+password ${VALUE}`,
  String.raw`\s--(?:[a-z]+-)?pass(?:word|phrase) (?!(?:${AFTER_OPTION})\s)${VALUE}`,
  String.raw`\b(?:echo|printf) +${VALUE}(?=\s*\|[^\n|;&]{0,300}(?:sudo -S|(?<!etc/)passwd|password-stdin))`,
];
const HINTS_AT_PLACE = /@|passw|passphrase|identified|sudo -S/i;
const PROGRAMS = String.raw`\b(?:${words(ARGUMENTS.map(([programs]) => programs).join(" "))})\b`;
/**
 * In a position that takes only a password, any word is one, except an empty one, a variable, an option or a port
 * mapping.
 */
const NOT_TYPED_OUT = /^(["']*$|"?\$([{(]|([A-Za-z]+\d?|\w*_\w*)"?$)|-|\d+:\d+$)/;
/** Words that could be a password, but are more likely a placeholder. */
const PLACEHOLDER = /^(<.*|\{\{.*|\$\{.*|\$[A-Z_]+|[{[%][A-Za-z_]+[}\]%]?|[A-Z]+(_[A-Z]+)+)$/;

function placesFor(text: string): string[] {
  const commands = text.search(exact(PROGRAMS)) < 0 ? [] : ARGUMENTS;
  return [
    ...(HINTS_AT_PLACE.test(text) ? PLACES : []),
    ...commands.map(
      ([programs, lead]) =>
        String.raw`(?<![\w.-])(?:${words(programs)})\b${LATER}${lead}(?!(?:${AFTER_OPTION})\s)${VALUE}`,
    ),
  ];
}

const spanOf = (match: RegExpMatchArray) => match.indices?.groups?.word ?? [0, 0];

/**
 * Where the text gives a credential away, in order. `wary` also counts a stand-in where only a password stands.
 * @example passwordsIn("log in as admin / hunter22") // [[18, 26]]
 */
export function passwordsIn(text: string, wary = false): [start: number, end: number][] {
  const found: [number, number][] = [];
  for (const [form, holds] of SPEAKS_OF_ONE.test(text) ? STATEMENTS : [])
    for (const match of text.matchAll(anyCase(form))) {
      const word = (match.groups?.word ?? "").replace(/[.,;:!?)]+$/, "");
      const [start, end] = spanOf(match);
      // A final full stop belongs to the sentence, but any other punctuation may be part of the password.
      if (isValue(word) && holds(word, match.groups ?? {}))
        found.push([start, /[.,;)]/.test(text.charAt(end - 1)) ? end - 1 : end]);
    }
  for (const form of placesFor(text))
    for (const match of text.matchAll(exact(form))) {
      const typed = match.groups?.word ?? "";
      const word = typed.replace(/["']/g, "");
      if (!NOT_TYPED_OUT.test(typed) && (wary || !(PLACEHOLDER.test(word) || STANDS_IN.test(word))))
        found.push(spanOf(match));
    }
  return found.sort(([a], [b]) => a - b);
}
