import type { TrustedCheck } from "../../../project/trust.ts";
import { type Common, count, define, print, type Register } from "../command.ts";

/** A person must see all that they trust, and a control character could hide a part of it on a terminal. */
function visible(text: string): string {
  return text
    .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replaceAll("\n", "\n    ");
}

function describe({ constraint_id, kind, text, file, problem }: TrustedCheck): string {
  if (kind === "grammar") return `${constraint_id} loads native code: ${file}`;
  if (kind !== "invariant") return `${constraint_id} ${kind === "passes" ? "runs" : "asks a model"}: ${text}`;
  const code = problem ?? `${file}, as it is now (${count(text.trimEnd().split("\n").length, "line")})`;
  return constraint_id ? `${constraint_id} runs invariants: ${code}` : code;
}

export const trust: Register = (parent, { engine }) => {
  define(
    parent,
    "trust [files...]",
    "person",
    "let this project's rules run their commands and ask a model, or these invariant files run; a changed text needs trust again",
    ["trust --dry-run", "trust", "trust invariants.ts", "trust --revoke"],
  )
    .option("--dry-run", "only show what would be trusted")
    .option("--revoke", "take the trust back")
    .action(async (files: string[], options: Common & { dryRun?: boolean; revoke?: boolean }) => {
      const trusted = options.dryRun ? undefined : !options.revoke;
      const checks = await (files.length > 0 ? engine.invariants.trust(files, trusted) : engine.trust(trusted));
      print(options, checks, () => [
        ...checks.map((check) => `${check.trusted ? "✓" : "○"} ${visible(describe(check))}`),
        checks.length === 0
          ? "No rule in force runs a command or asks a model."
          : `Trusted: ${checks.filter(({ trusted }) => trusted).length} of ${count(checks.length, "check")}.`,
      ]);
    });
};
