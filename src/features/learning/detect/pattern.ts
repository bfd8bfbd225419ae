import type { Mistake, Signal } from "../../../core/events/observation.ts";

/** A subject's command, and its last word. */
export function split(subject: string): [command: string, word: string] {
  const at = subject.lastIndexOf(" ");
  return at < 0 ? ["", subject] : [subject.slice(0, at), subject.slice(at + 1)];
}

const PATTERNS: Record<Signal, (subject: string, command: string, word: string) => string> = {
  option: (_, command, word) => `\`${command}\` has no option \`${word}\``,
  subcommand: (subject) => `\`${subject}\` doesn't exist`,
  program: (subject) => `\`${subject}\` isn't installed, or isn't on the PATH`,
  address: (subject) => `\`${subject}\` answers 404`,
  replaced: (subject) => `\`${subject}\` fails where another command works`,
  incomplete: (_, command, word) => `\`${command}\` fails without \`${word}\``,
  skipped: (subject) => `Commit or push without running ${subject}`,
  refused: (subject) => `The person objects to \`${subject}\``,
  protected: (subject) => `The person objects to edits of \`${subject}\``,
  reverted: (subject) => `Edits of \`${subject}\` get reverted`,
  note: (subject) => subject,
};

export function patternOf({ signal, subject }: Mistake): string {
  return PATTERNS[signal](subject, ...split(subject));
}
