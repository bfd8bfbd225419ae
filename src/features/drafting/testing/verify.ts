import { mayConcern } from "../../../core/match/candidates.ts";
import { memo } from "../../../core/memo.ts";
import { namesIn } from "../../../core/parts/names.ts";
import { type Constraint, describeProblem, type Example, type Requirement } from "../../../core/rule/constraint.ts";
import { describeFailure } from "../../../enforce/describe.ts";
import { effectsOfExample, runExamples, stopsExample } from "../../../enforce/examples.ts";

const run = (...commands: string[]): Example[] => commands.map((command) => ({ run: command }));
const FILES = ["notes.txt", "lib/sum.c", "site/index.html", "tools/report.rb"];

/**
 * One step before all edits is cheap. A read of each file is not, and it stops an agent that already knows the file
 * because it wrote it, or because the person attached it.
 */
const needsReadOfEachFile = ({ did = [] }: Requirement) => did.some(({ read = [] }) => namesIn(read).length > 0);

/** Everyday work, in kinds. A rule that stops most of one kind is too broad. */
const EVERYDAY: { what: string; actions: Example[]; spares(rule: Constraint): boolean }[] = [
  { what: "commands", actions: run("ls", "pwd", "date", "wc -l notes.txt"), spares: () => false },
  {
    what: "git commands that change nothing",
    actions: run("git status", "git diff", "git log"),
    spares: ({ statement }) => /\bgit`?(?! \w)|\bgit`? commands\b/i.test(statement),
  },
  {
    what: "edits",
    actions: FILES.map((write) => ({ write, text: "total = 1\n" })),
    spares: ({ require }) => require !== undefined,
  },
  {
    what: "edits of existing files",
    actions: FILES.map((edit) => ({ edit, removes: "total = 1", text: "total = 2" })),
    spares: ({ require }) => require !== undefined && !needsReadOfEachFile(require),
  },
  { what: "reads", actions: FILES.map((read) => ({ read })), spares: () => false },
];

const concerning = memo((actions: Example[]) => mayConcern(actions.flatMap((each) => effectsOfExample(each))));

async function tooBroadFaults(rule: Constraint): Promise<string[]> {
  const faults = EVERYDAY.filter(({ spares, actions }) => !spares(rule) && concerning(actions)(rule)).map(
    async ({ what, actions }) => {
      const stopped = (await Promise.all(actions.map((action) => stopsExample(rule, action)))).filter(Boolean);
      return stopped.length * 2 > actions.length
        ? `It is too broad: it stops everyday ${what}, such as ${JSON.stringify(actions[0])}.`
        : [];
    },
  );
  return (await Promise.all(faults)).flat();
}

/** The one test that every proposal must pass, whoever made it. Returns why it doesn't: nothing, if it does. */
export async function faultsOf(rule: Constraint): Promise<string[]> {
  if (rule.when.length === 0)
    return rule.examples.stop.length > 0 ? ['It has no "when", so it stops none of its examples.'] : [];
  const missing = (["stop", "pass"] as const).filter((side) => rule.examples[side].length === 0);
  const [results, broad] = await Promise.all([runExamples(rule), tooBroadFaults(rule)]);
  const where = (line: number | undefined, message: string) =>
    line ? describeProblem({ file: rule.file, line, message }) : message;
  return [
    ...missing.map((side) => `It needs at least one action under "examples: ${side}:".`),
    ...results
      .filter(({ passed }) => !passed)
      .map((each) => where(each.line, `It ${describeFailure(each)}: ${each.example}`)),
    ...broad.slice(0, 1),
  ];
}
