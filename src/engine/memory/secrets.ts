import { redact } from "../../core/redact.ts";

/** Prose, a small number, or a name that stands for a secret: `$TOKEN`, `API_KEY`, `<your key>`, `process.env.KEY`. */
const HARMLESS =
  /^([^\d\s_=:/+@]{1,24}|\d{1,6}[a-z]{0,4}|[A-Za-z]{2,8}\d{1,3}|[$%<{].*|[A-Z]+(_[A-Z]+)+|[\w.]*env\.\w+|[\w~.-]*\/[a-z/._-]+)$/;
const PASSWORD = "(?:password|passphrase|passwd|pwd)";
/** What sentences give away, and the patterns for code and commands don't see. */
const TOLD = [
  new RegExp(
    String.raw`(?:${PASSWORD}|secret|token|api[ _-]?key)(?: (?:for|of|to) [^.\n]{1,40}?)?(?: is |: ?)["'\x60]?(?=\S*\d)(?=\S*[a-z])(?![$<])\S{6}`,
    "i",
  ),
  new RegExp(String.raw`${PASSWORD}(?:: ?| is ["'\x60])(?![$<])\S{4,}$`, "i"),
];

const tokensOf = (text: string) => text.split(/[\s"'`=:,;()]+/).map((token) => token.replace(/[.!?]+$/, ""));

/** Redaction errs on the side of hiding, which would refuse "auth: use OAuth". So it counts only if it hides more than prose. */
export function holdsSecret(text: string): boolean {
  if (TOLD.some((pattern) => pattern.test(text))) return true;
  const redacted = redact(text);
  if (redacted === text) return false;
  if (/:\/\/[^\s/]*\[redacted\]@|PRIVATE KEY-----|\S=["']?\[redacted\]/.test(redacted) && !/[=:]["']?[$<]/.test(text))
    return true;
  const kept = new Set(tokensOf(redacted));
  return tokensOf(text).some((token) => token !== "" && !kept.has(token) && !HARMLESS.test(token));
}
