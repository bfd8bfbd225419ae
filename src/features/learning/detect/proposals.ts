import type { Occurrence, Signal } from "../../../core/events/observation.ts";
import { escapeRegex } from "../../../core/match/regex.ts";
import type { Condition, Example } from "../../../core/rule/constraint.ts";
import { MARK } from "../../../core/secrets/redact.ts";
import type { Proposal } from "../../drafting/proposal.ts";
import { addressOf, isRearranged } from "./address.ts";
import { checksOf, type ProjectCheck } from "./checks.ts";
import { split } from "./pattern.ts";
import { type Analyse, commandLine, type Run, runsIn } from "./runs.ts";

// Only the agent's commands go into a proposal. What a tool printed never does.

/** What one mistake's occurrences show. */
interface MistakeEvidence {
  subject: string;
  failures: Run[];
  /** The commands that worked, the most usual kind first. */
  fixes: Run[];
}

type Logic = Pick<Proposal, "when" | "unless" | "require">;
/** `logic` lists ways to check it, the plainest first. `spares` is a pass example for when nothing was seen to work. */
type Plan = Pick<Proposal, "statement" | "advice" | "response"> & {
  logic: Logic[];
  stop?: Example[];
  spares?: Example;
};

const MOST_EXAMPLES = 5;
const forbid = (when: Condition, unless?: Condition): Logic => ({ when: [when], unless: unless && [unless] });
const worked = ([fix]: Run[]) => (fix ? ` This worked: \`${fix.text}\`` : "");

function commonestFirst<Item>(items: Item[], kindOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  for (const kind of items.map(kindOf)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return items.toSorted((a, b) => (counts.get(kindOf(b)) ?? 0) - (counts.get(kindOf(a)) ?? 0));
}

/** `run` sees through wrappers and other names of a program, which may be the very fix. Then only the typed text tells them apart. */
function forbidCommand({ subject, fixes }: MistakeEvidence): Logic[] {
  const wrappers = [...new Set(fixes.filter(({ chain }) => chain.length > 1).map(({ head }) => head))];
  return [
    forbid({ run: [subject] }),
    ...(wrappers.length > 0 ? [forbid({ run: [subject] }, { run: wrappers })] : []),
    forbid({ pattern: [String.raw`(^|&&|;|\|\|)\s*${escapeRegex(subject)}(\s|$)`] }),
  ];
}

function instead(evidence: MistakeEvidence, why: string, otherwise: string): Plan {
  const { subject, fixes } = evidence;
  const [fix] = fixes;
  const other = fix && (subject.includes(" ") || fix.chain.length > 1 ? fix.head : fix.words[0]);
  const isWrapped = other !== subject && fix?.words.slice(1).join(" ").includes(subject);
  const statement = isWrapped
    ? `Always run \`${subject}\` through \`${fix?.head}\``
    : other && !`${subject} `.startsWith(`${other} `)
      ? `Always use \`${other}\` in place of \`${subject}\``
      : otherwise;
  return { statement, advice: `${why}${worked(fixes)}`, logic: forbidCommand(evidence) };
}

function edits({ subject }: MistakeEvidence, statement: string, advice: string): Plan {
  const stop = [{ write: subject.replace(/\*\*$/, "example.txt") }];
  const glob = subject.replace(/[[\]?{}()!]/g, "\\$&").replace(/^(?!~?\/)/, "/");
  return { statement, advice, logic: [forbid({ write: [glob] })], stop, spares: { read: stop[0]?.write } };
}

function address({ subject, failures, fixes }: MistakeEvidence): Plan {
  const [client, path] = split(subject);
  const segment = (name: string) =>
    name === "N"
      ? String.raw`(\$[^/]+|[\da-f-]*\d[\da-f-]*)`
      : /^(OWNER|REPO)$/.test(name)
        ? "[^/]+"
        : escapeRegex(name);
  const right =
    fixes.map(addressOf).find((each) => each && isRearranged(each, subject)) ?? (fixes[0] && addressOf(fixes[0]));
  return {
    statement: right
      ? `Always ask for \`${split(right)[1]}\` in place of \`${path}\``
      : `Always ask \`${client}\` for a path that exists`,
    // An id that was redacted wouldn't match the rule, so the examples get another.
    stop: examplesOf(failures.map((run) => ({ ...run, text: run.text.replaceAll(`/${MARK}`, "/1") }))),
    advice: `\`${path}\` answers 404.${worked(fixes)}`,
    logic: [forbid({ run: [client], text: [String.raw`(^|/)${path.split("/").map(segment).join("/")}/?(\?|$)`] })],
  };
}

function skipped({ subject, failures, fixes }: MistakeEvidence): Plan | undefined {
  const [ship] = commonestFirst(failures, ({ head }) => head);
  // The shortest is the least likely to have been narrowed to the one failure.
  const [check] = fixes
    .filter((each) => each.head === fixes[0]?.head && checksOf(each).includes(subject as ProjectCheck))
    .sort((a, b) => a.words.length - b.words.length);
  if (!ship || !check) return undefined;
  // Nobody could run a command with a redacted value in it.
  const command = check.words.join().includes(MARK) ? check.head : commandLine(check.words);
  return {
    statement: `Always run ${subject} before ${split(ship.head)[1]}`,
    advice: `Run \`${command}\` first, then retry.`,
    logic: [{ when: [{ run: [ship.head] }], require: { ran: [{ any: [command] }] } }],
    spares: { run: `${command} && ${ship.text}` },
  };
}

const PLANS: Record<Signal, (evidence: MistakeEvidence) => Plan | undefined> = {
  option({ subject, fixes }) {
    const [command, option] = split(subject);
    return {
      statement: `Always run \`${command}\` without \`${option}\``,
      advice: `\`${command}\` has no option \`${option}\`.${worked(fixes)}`,
      logic: [forbid({ run: [subject] }), forbid({ run: [command], text: [`^${escapeRegex(option)}(=|$)`] })],
      spares: { run: command },
    };
  },
  subcommand: (evidence) =>
    instead(
      evidence,
      `\`${evidence.subject}\` doesn't exist.`,
      `Always use a \`${split(evidence.subject)[0]}\` command that exists`,
    ),
  program(evidence) {
    const { subject, failures, fixes } = evidence;
    const why = `\`${subject}\` isn't available here.`;
    // With no other way to run it, a stop would forbid the check itself.
    return fixes.length === 0 && failures.some((run) => checksOf(run).length > 0)
      ? {
          ...instead(evidence, why, `Always make sure that \`${subject}\` is installed before running it`),
          response: "warn",
        }
      : instead(evidence, why, `Always do without \`${subject}\``);
  },
  replaced: (evidence) =>
    instead(
      evidence,
      `\`${evidence.subject}\` fails here.`,
      `Always run \`${evidence.subject}\` in the way that works here`,
    ),
  incomplete({ subject, fixes }) {
    const [command, word] = split(subject);
    const needed = word.includes("=") ? `${word} ${command}` : subject;
    return {
      statement: `Always run \`${command}\` with \`${word.replace("=*", "")}\``,
      advice: `It fails without it.${worked(fixes)}`,
      logic: [
        forbid({ run: [command] }, { run: [needed] }),
        forbid({ run: [command] }, { text: [`^${escapeRegex(word.replace("*", ""))}`] }),
      ],
    };
  },
  refused: (evidence) => ({
    ...instead(
      evidence,
      `People have objected to \`${evidence.subject}\` here.`,
      `Always ask before \`${evidence.subject}\``,
    ),
    response: evidence.fixes.length > 0 ? undefined : "ask",
  }),
  protected: (evidence) => ({
    ...edits(evidence, `Always ask before editing \`${evidence.subject}\``, "People have objected to edits of it."),
    response: "ask",
  }),
  reverted: (evidence) => ({
    ...edits(evidence, `Always ask before editing \`${evidence.subject}\``, "Edits of it have had to be reverted."),
    response: "ask",
  }),
  address,
  skipped,
  note: () => undefined,
};

const examplesOf = (runs: Run[]): Example[] =>
  [...new Set(runs.map(({ text }) => text))].slice(0, MOST_EXAMPLES).map((run) => ({ run }));

/**
 * Rules that would stop the most usual of these mistakes, the plainest first. The real failures are their stop
 * examples, and the commands that worked their pass examples. None for a mistake that is known only in words.
 */
export function proposalsFor(occurrences: Occurrence[], analyse: Analyse): Proposal[] {
  const detected = occurrences.filter(({ signal }) => signal !== "note").reverse();
  const [usual] = commonestFirst(detected, ({ signal, subject }) => `${signal} ${subject}`);
  if (!usual) return [];
  const own = detected
    .filter(({ signal, subject }) => signal === usual.signal && subject === usual.subject)
    .slice(0, 100);
  const runs = (field: "action" | "fix") => own.flatMap((each) => runsIn(each[field] ?? "", analyse).at(-1) ?? []);
  const evidence = {
    subject: usual.subject,
    failures: runs("action"),
    fixes: commonestFirst(runs("fix"), ({ head }) => head),
  };
  const plan = PLANS[usual.signal](evidence);
  if (!plan) return [];
  const { logic, stop = examplesOf(evidence.failures), spares, ...words } = plan;
  const pass = [
    ...(logic[0]?.require ? [] : examplesOf(evidence.fixes)),
    ...(spares
      ? [spares]
      : evidence.fixes.length > 0
        ? []
        : [{ run: `git log --grep ${commandLine([usual.subject])}` }]),
  ];
  return logic.map((each) => ({ ...words, ...each, examples: { stop, pass } }));
}
