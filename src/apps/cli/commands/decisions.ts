import { InputError } from "../../../core/errors.ts";
import { describeOverride } from "../../../enforce/describe.ts";
import { type Common, define, oneOf, positive, print, type Register } from "../command.ts";
import { printEach, wholeIds } from "../several-ids.ts";

export const override: Register = (parent, { engine }) => {
  define(
    parent,
    "override <rule> [reason...]",
    "person",
    "let actions through that a rule would stop; this is audited",
    [
      'override CON-20260210-001 "emergency hotfix"',
      'override git-force-push "rebased my own branch" --duration once',
      "override git-force-push --revoke",
    ],
  )
    .option("--duration <span>", "session, once, or a time such as 30m; 24 hours at most", "session")
    .option("--revoke", "end the rule's overrides now")
    .action(async (id: string, reason: string[], options: Common & { duration: string; revoke?: boolean }) => {
      if (options.revoke) {
        const revoked = await engine.revokeOverrides(id, reason.join(" "));
        return print(options, { revoked }, () => [`[REVOKED] ${revoked[0]?.constraint_id} is enforced again.`]);
      }
      const result = await engine.override(id, reason.join(" "), options.duration);
      print(options, result, () => [
        `[OVERRIDE] ${describeOverride(result)}`,
        ...(result.session
          ? ["That is the session that it last stopped. For every session, give a time: --duration 1h"]
          : []),
      ]);
    });
};

export const approve: Register = (parent, { engine }) => {
  define(parent, "approve <name>", "person", "give an approval that a rule requires, for the files as they are now", [
    "approve code-review",
  ]).action(async (name: string, options: Common) => {
    const result = await engine.approve(name);
    print(options, result, () => [
      `[APPROVED] ${name}, for ${result.constraints.join(", ")}. It holds until a file changes.`,
    ]);
  });
};

export const circuit: Register = (parent, { engine }) => {
  define(parent, "circuit", { personWith: ["reset"] }, "close a rule's circuit breaker, and clear its count", [
    "circuit reset CON-20260210-001",
  ])
    .argument("<verb>", "reset", oneOf(["reset"]))
    .argument("<rules...>")
    .option("--reason <text>", "why, for the audit trail")
    .action(async (_, typed: string[], options: Common & { reason?: string }) => {
      const ids = await wholeIds(engine, typed);
      const results = await Promise.all(ids.map((id) => engine.resetCircuit(id, options.reason)));
      printEach(options, typed, results, (result) => [
        `[CIRCUIT RESET] ${result.constraint_id}: ${result.was} → CLOSED`,
      ]);
    });
};

export const threshold: Register = (parent, { engine }) => {
  define(
    parent,
    "threshold",
    { personWith: ["--R", "--C", "--reset"] },
    "show or set how much evidence an observation needs to become a rule",
    ["threshold", "threshold --R 5 --C 3", "threshold --reset"],
  )
    .option("--R <n>", "recurrences", positive)
    .option("--C <n>", "confirmations by people", positive)
    .option("--reset", "go back to the defaults")
    .action(async (options: Common & { R?: number; C?: number; reset?: boolean }) => {
      const { R, C, reset } = options;
      if (reset && (R ?? C) !== undefined) throw new InputError("Give either --reset or new values, not both.");
      const result = await engine.thresholds(reset ? "reset" : { R, C });
      print(options, result, () => [
        "Eligibility thresholds:",
        `  R (recurrences): ${result.R}`,
        `  C (confirmations): ${result.C}`,
        `  False positives: below ${result.false_positive_max}`,
      ]);
    });
};
