import { redact } from "../../core/redact.ts";

/** Prose, a small number, or a name that stands for a secret: `$TOKEN`, `API_KEY`, `<your key>`, `process.env.KEY`. */
const HARMLESS =
  /^([^\d\s_=:/+@]{1,24}|\d{1,6}[a-z]{0,4}|[A-Za-z]{2,8}\d{1,3}|[$%<{].*|[A-Za-z]{1,16}(_[A-Za-z]{1,16})+|[\w.]*env\.\w+|[\w~.-]*\/[a-z/._-]+)$/;
const PASSWORD = "(?:password|passphrase|passwd|pwd)";
/** What sentences give away, and the patterns for code and commands don't see. */
const TOLD = [
  new RegExp(
    String.raw`(?:${PASSWORD}|secret|token|api[ _-]?key)(?: (?:for|of|to) [^.\n]{1,40}?)?(?: is |: ?)["'\x60]?(?=\S*\d)(?=\S*[a-z])(?![$<])\S{7}`,
    "i",
  ),
  new RegExp(String.raw`${PASSWORD}(?:: ?| is ["'\x60])(?![$<])\S{4,}$`, "i"),
];

const tokensOf = (text: string) => text.split(/[\s"'`=:,;()]+/).map((token) => token.replace(/[.!?]+$/, ""));

/** A word that is hidden wherever it stands has the form of a key, unless it is one or two letters over and over. */
function isHarmless(token: string): boolean {
  return redact(token) === token ? HARMLESS.test(token) : new Set(token).size <= 3;
}

/** Redaction errs on the side of hiding, which would refuse "auth: use OAuth". So it counts only if it hides more than prose. */
export function holdsSecret(text: string): boolean {
  if (TOLD.some((pattern) => pattern.test(text))) return true;
  const redacted = redact(text);
  if (redacted === text) return false;
  if (/:\/\/[^\s/]*\[redacted\]@|PRIVATE KEY-----|\S=["']?\[redacted\]/.test(redacted) && !/[=:]["']?[$<]/.test(text))
    return true;
  const kept = new Set(tokensOf(redacted));
  return tokensOf(text).some((token) => token !== "" && !kept.has(token) && !isHarmless(token));
}
