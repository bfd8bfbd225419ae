import { type Common, count, define, print, type Register } from "../command.ts";

/** A person must see all that they trust, and a control character could hide a part of it on a terminal. */
function visible(text: string): string {
  return text
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replaceAll("\n", "\n    ");
}

export const trust: Register = (parent, { engine }) => {
  define(
    parent,
    "trust",
    "let this project's rules run their commands and ask a model; a changed text needs trust again",
    ["trust --dry-run", "trust", "trust --revoke"],
  )
    .option("--dry-run", "only show what would be trusted")
    .option("--revoke", "take the trust back")
    .action(async (options: Common & { dryRun?: boolean; revoke?: boolean }) => {
      const powers = await engine.trust(options.dryRun ? undefined : !options.revoke);
      print(options, powers, () => [
        ...powers.map(
          ({ constraint_id, kind, text, trusted }) =>
            `${trusted ? "✓" : "○"} ${visible(constraint_id)} ${kind === "passes" ? "runs" : "asks a model"}: ${visible(text)}`,
        ),
        powers.length === 0
          ? "No rule in force runs a command or asks a model."
          : `Trusted: ${powers.filter(({ trusted }) => trusted).length} of ${count(powers.length, "check")}.`,
      ]);
    });
};
