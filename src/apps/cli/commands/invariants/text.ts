import type {
  FoldedViolation,
  InvariantMutationReport,
  InvariantProblem,
  InvariantResult,
  MutantResult,
  VerifyReport,
} from "../../../../features/invariants/index.ts";
import { count } from "../../command.ts";

const MOST_SHOWN = 10;
const MARKS = { held: "✓", warned: "!", violated: "✗", failed: "✗" };

function brief(value: unknown, length = 100): string {
  const text = (typeof value === "string" ? value : JSON.stringify(value)).replace(/\s*\n\s*/g, " ");
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

const titleOf = ({ id, statement }: Pick<InvariantResult, "id" | "statement">) =>
  statement ? `${statement} [${id}]` : id;

function problemLine({ severity, instance, detail, suggestions }: InvariantProblem): string {
  const sentences = [detail.replace(/[^.?]$/, "$&."), ...suggestions];
  return `${severity === "error" ? "Error" : "Warning"}: ${instance}: ${sentences.join(" ")}`;
}

function foldedLines({ first, count: times, ranges, more }: FoldedViolation, id: string): string[] {
  const { severity, message, objects, property, observed, expected, constraint_id } = first;
  const when = `${ranges.join(", ")}${more > 0 ? ` and ${more} more` : ""}${times > 1 ? ` (${times} times)` : ""}`;
  const details = [
    constraint_id === id ? "" : `[${constraint_id}]`,
    brief([objects.join(", "), property].filter(Boolean).join(" ")),
    observed === undefined ? "" : `${times > 1 ? "first " : ""}observed ${brief(observed)}`,
    expected === undefined ? "" : `expected ${brief(expected)}`,
  ].filter(Boolean);
  return [
    `    ${when}: ${severity === "error" ? "" : `${severity}: `}${brief(message, 300)}`,
    ...(details.length > 0 ? [`      ${details.join("; ")}`] : []),
  ];
}

export function verifyLines({ invariants, problems, points }: VerifyReport): string[] {
  const having = (status: InvariantResult["status"]) => invariants.filter((each) => each.status === status).length;
  const totals = { held: "held", warned: "held with warnings", violated: "violated", failed: "failed to run" } as const;
  const summary = Object.entries(totals).flatMap(([status, words]) => {
    const number = having(status as keyof typeof totals);
    return number > 0 ? `${number} ${words}` : [];
  });
  return [
    ...invariants.flatMap(({ id, statement, status, folded }) => [
      `${MARKS[status]} ${titleOf({ id, statement })}${status === "failed" ? ": the check failed to run" : ""}`,
      ...folded.slice(0, MOST_SHOWN).flatMap((each) => foldedLines(each, id)),
      ...(folded.length > MOST_SHOWN ? [`    and ${folded.length - MOST_SHOWN} more, which --json lists`] : []),
    ]),
    ...problems.map(problemLine),
    ...(invariants.length > 0
      ? [`${count(invariants.length, "invariant")} over ${count(points, "point")}: ${summary.join(", ")}.`]
      : []),
  ];
}

function mutantLines({ description, outcome, caught_by, fired, crashes }: MutantResult): string[] {
  const verdicts = {
    rejected: "",
    survived: "Survived: ",
    misdirected: "Rejected for another reason: ",
    crashed: "Crashed a check: ",
  };
  const missed = caught_by && outcome !== "rejected" ? ` (${caught_by} should catch it)` : "";
  return [
    `  ${outcome === "rejected" ? "✓" : "✗"} ${verdicts[outcome]}${brief(description, 300)}${missed}`,
    ...fired.map(
      ({ id, at, violation: { severity, message } }) =>
        `      ${id}${severity === "error" ? "" : ` (${severity})`}, at ${at}: ${brief(message, 300)}`,
    ),
    ...crashes.map((crash) => `      ${problemLine(crash)}`),
  ];
}

export function mutationLines(report: InvariantMutationReport): string[] {
  const { mutants, invariants, skipped, problems, seed, untried } = report;
  const rejected = (list: MutantResult[]) => list.filter(({ outcome }) => outcome === "rejected").length;
  const kinds = [...new Set(mutants.map(({ kind }) => kind))].flatMap((kind) => {
    const ofKind = mutants.filter((each) => each.kind === kind);
    return [`${kind}: ${rejected(ofKind)} of ${ofKind.length} rejected`, ...ofKind.flatMap(mutantLines), ""];
  });
  const standings = invariants.map(({ fired, alone, duplicates, ...invariant }) => {
    if (fired === 0) return `! ${titleOf(invariant)}: never fired`;
    const firing = `fired on ${count(fired, "mutant")}`;
    return duplicates.length > 0
      ? `! ${titleOf(invariant)}: ${firing}, and only duplicates ${duplicates.join(", ")}`
      : `✓ ${titleOf(invariant)}: ${firing}, alone on ${alone}`;
  });
  const total =
    mutants.length === 0
      ? "No mutant could be made. Write your own, and give their file with --mutations."
      : `Rejected ${rejected(mutants)} of ${count(mutants.length, "mutant")}, with seed ${seed}.`;
  return [
    ...kinds,
    ...skipped.map(({ kind, needs }) => `${kind}: no mutants. It needs ${needs}.`),
    ...(mutants.length > 0 ? standings : []),
    ...problems.map(problemLine),
    ...(untried > 0 ? [`This was a sample: a larger --count would damage ${count(untried, "more place")}.`] : []),
    total,
  ];
}
