import { describeProblem } from "../../../core/rule/constraint.ts";
import { TIERS } from "../../../core/rule/harness.ts";
import { describeOverride } from "../../../enforce/describe.ts";
import type { Status } from "../../../features/insights/status/status.ts";
import { type Common, define, print, type Register } from "../command.ts";
import { harnessLines } from "../harness-status.ts";
import { verbose } from "../verbose.ts";
import { summaryLine } from "./list.ts";

/** More than this would bury the rest. */
const MOST_ADVICE = 20;

function circuitPart({ circuit: { state, constraints } }: Status): string[] {
  const named = constraints
    .filter((each) => each.state !== "CLOSED")
    .map((each) => (each.state === state ? each.constraint_id : `${each.constraint_id} is ${each.state}`));
  return [
    `Circuit Breaker: ${state} (${named.join(", ") || "healthy"})`,
    ...constraints.map(({ constraint_id: id, state, count, threshold }) => {
      const recovery = state === "CLOSED" ? "" : `. To close it now: constraints circuit reset ${id}`;
      return `- ${id}: ${count} of ${threshold} violations${recovery}`;
    }),
  ];
}

function activePart({ active }: Status): string[] {
  return [`Active Constraints (${active.length}):`, ...active.map(summaryLine)];
}

function tierPart({ active }: Status): string[] {
  const lines = TIERS.toReversed().map((tier) => {
    const ids = active.filter((each) => each.tier === tier).map(({ id }) => id);
    return `- ${tier} (${ids.length})${ids.length > 0 ? `: ${ids.join(", ")}` : ""}`;
  });
  return active.length > 0 ? ["Enforcement Tiers:", ...lines] : [];
}

function ifAny(heading: string, items: string[], most = items.length): string[] {
  const more = items.length > most ? [`- and ${items.length - most} more: constraints status --json`] : [];
  const lines = items.slice(0, most).map((item) => `- ${item}`);
  return items.length > 0 ? [`${heading} (${items.length}):`, ...lines, ...more] : [];
}

function otherParts(result: Status): string[][] {
  const { drafts, overrides, reviews, suggestions, packs, hosts, directory, revision } = result;
  return [
    [`Draft Constraints (${drafts.length}):`, ...drafts.map(({ id }) => `- ${id}: Pending approval`)],
    [
      `Violations (30d): ${result.violations_30d}`,
      `Compliance (24h): ${result.compliance_score}/10, risk ${result.risk_level}`,
    ],
    tierPart(result),
    ifAny(
      "Learned Rules",
      result.learned.map(
        ({ constraint_id: id, observation, before, after, caught, dismissed }) =>
          `${id}, from ${observation}: mistakes before ${before}, after ${after}; caught ${caught}; dismissed ${dismissed}`,
      ),
    ),
    ifAny("Undo", result.undo_gaps),
    ifAny("Overrides", overrides.map(describeOverride)),
    ifAny(
      "Reviews",
      reviews.toSorted((a, b) => a.due_in_days - b.due_in_days).map(({ message }) => message),
      MOST_ADVICE,
    ),
    ifAny(
      "Suggestions",
      suggestions.map(
        ({ constraint_id: id, recommendation }) =>
          `${id}: ${recommendation}. Run: constraints lifecycle ${id} retiring`,
      ),
      MOST_ADVICE,
    ),
    [
      revision
        ? `Rules: ${directory}/active in ${revision}, because this checkout has no rules folder`
        : `Rules: ${directory}/active, with drafts in ${directory}/draft`,
      `Built-in packs: ${Object.entries(packs)
        .map(([pack, rules]) => `${pack} (${rules})`)
        .join(", ")}`,
      ...hosts.map(
        ({ title, installed }) => `${title} hook: ${installed ? "installed" : "not installed. Run: constraints init"}`,
      ),
    ],
  ];
}

export const status: Register = (parent, { engine }) => {
  define(parent, "status", "anyone", "show what is enforced here, and anything that needs a person", [
    "status",
    "status --circuit",
  ])
    .option("--circuit", "show only the circuit breakers")
    .option("--active", "show only the active rules")
    .option("--session <id>", "work out the compliance score for this agent session alone")
    .option("--harness", "show only how much of HARNESS.md is enforced")
    .addOption(verbose())
    .action(async (options: Common & { circuit?: boolean; active?: boolean; harness?: boolean; session?: string }) => {
      if (options.harness) {
        const harness = await engine.harnessStatus();
        return print(options, harness, () => harnessLines(harness));
      }
      const result = await engine.status(options.session);
      const whole = !options.circuit && !options.active;
      const { circuit, active, problems } = result;
      const value = whole
        ? result
        : { ...(options.circuit && { circuit }), ...(options.active && { active }), problems };
      print(options, value, () => {
        const parts = [
          ["=== Constraint Engine Status ==="],
          whole || options.circuit ? circuitPart(result) : [],
          whole || options.active ? activePart(result) : [],
          ...(whole ? otherParts(result) : []),
          ifAny("Problems", problems.map(describeProblem)),
        ];
        return [
          parts
            .filter((part) => part.length > 0)
            .map((part) => part.join("\n"))
            .join("\n\n"),
        ];
      });
    });
};
