import type { Example } from "../../../core/rule/constraint.ts";
import { ACTS, WORK } from "./act-table.ts";
import { commandFor, running } from "./commands.ts";
import type { Instruction, PhraseTarget } from "./target.ts";

const BRANCH_NAME = String.raw`(?:main|master|develop|dev|trunk|production|prod|release|staging|default|<[wtp]\d+>)`;
const ON_BRANCH = new RegExp(
  `^(.*?) (?:to|on|onto|into|against) (${BRANCH_NAME}(?: (?:,|/|or|and|, or) ${BRANCH_NAME})*)(?: branch)?$`,
);
const MAIN = ["main", "master"];
/** What each verb does on a branch. */
const BRANCH_ACTS: [RegExp, string, string[]][] = [
  [/^force push/, "force-pushing to", ["git push --force|--force-with-lease"]],
  [/^push/, "pushing to", ["git push"]],
  [/^(commit|make commit|work|develop|make change|land)/, "committing to", ["git commit"]],
  [/^merge/, "merging into", ["git merge"]],
  [/^rebase/, "rebasing", ["git rebase"]],
];
const BRANCH_VERB = new RegExp(
  `^(?:direct )?(?:force push|push|commit|make commit|work|develop|make change|land|merge)${WORK}$`,
);

/** Leaves out the words that never change which act is meant. */
const bare = (phrase: string) => phrase.replace(/\b(an?|the|any|your|own|every|each) /g, "").trim();

export function onBranches(verbs: string[], branch: string[]): PhraseTarget {
  const acts = verbs.flatMap((verb) =>
    BRANCH_ACTS.filter(([regex]) => regex.test(verb.replace(/^direct /, ""))).slice(0, 1),
  );
  const run = acts.flatMap(([, , commands]) => commands);
  const name = branch[0] ?? "";
  const given = { branch: name.replaceAll("*", "example") };
  const isForce = verbs.every((verb) => verb.startsWith("force"));
  return {
    when: [{ run, branch }],
    stop: run.map((each): Example => ({ run: commandFor(each), given })),
    pass: run.map((each) => ({ run: commandFor(each) })),
    doing: `${acts.map(([, doing]) => doing).join(" or ")} ${name}`,
    title: isForce ? `Never force-push to ${name}` : `Always create PR for ${name} changes`,
  };
}

/** "push to main", "commit or push to `main` or `develop`". */
export function branchTarget(written: string, { sentence, earlier }: Instruction): PhraseTarget | undefined {
  const named = earlier
    .join(" ")
    .match(/<w\d+>|\b(main|master)\b/g)
    ?.find((word) => /^(main|master|develop|release|production)$/.test(sentence.literalsIn(word)[0] ?? word));
  const phrase = named
    ? written.replace(/ (to|on) it$|^(direct (?:commit|push))$/, (_, __, act) => `${act ?? ""} to ${named}`)
    : written;
  const [, verbs = "", names = ""] =
    ON_BRANCH.exec(
      bare(phrase)
        .replace(/ for (\w+ )?(change|work|development)$/, "")
        .replace(/^(force push|push) (?=main|master|<w)/, "$1 to "),
    ) ?? [];
  const each = verbs.split(/ (?:, )?(?:or|and|\/) | , /);
  const typed = sentence.literalsIn(names).map((name) => name.replace(/^origin[/ ]/, ""));
  if (!each.every((verb) => BRANCH_VERB.test(verb)) || typed.some((name) => /^(origin|upstream)$|\/$|[ .]/.test(name)))
    return undefined;
  // "Work in `src/app`" and "commit to `docs/adr`" name folders.
  if (typed.some((name) => name.includes("/") && !name.includes("*")) && !/branch$/.test(phrase)) return undefined;
  const plain = names.match(/(?<![<\w])[a-z]+\b/g)?.filter((word) => word !== "or" && word !== "and") ?? [];
  const branch = [...typed, ...plain].flatMap((name) => (name === "default" ? MAIN : name));
  return onBranches(each, [...new Set(branch)]);
}

/** "force push", "open a PR". */
export function actTarget(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const core = bare(phrase).replace(/^(run|use|do) (?=destructive)/, "");
  const act = ACTS.find(({ words }) => words.test(core));
  // In "`.env` is private; never commit it", the ban is on one file.
  const earlier = instruction.earlier.join(" ");
  if (/ (it|them)$/.test(core) && (earlier.includes("<p") || !/\b(change|work)\b/.test(earlier))) return undefined;
  if (!act || instruction.sentence.literalsIn(core, "c").some((name) => !/^(git|npm)$/.test(name))) return undefined;
  const own = act.role ? instruction.here.commandsFor(act.role) : [];
  const run = [...act.run, ...own.filter((each) => !act.run.some((pattern) => commandFor(pattern) === each))];
  // If the instruction recommends a form such as `--force-with-lease`, don't forbid that form.
  const offered = instruction.sentence
    .literalsIn(instruction.allowed, "oc")
    .flatMap((each) => each.match(/--[\w-]+/g) ?? []);
  const kept = run.map((pattern) => offered.reduce((rest, option) => rest.replace(`|${option}`, ""), pattern));
  const base = running(kept, instruction);
  return {
    ...base,
    unless: [...(act.unless ? [{ run: act.unless }] : []), ...(base.unless ?? [])],
    pass: [{ run: act.pass }, ...base.pass.slice(0, -1)],
    doing: act.doing,
    title: act.title,
  };
}
