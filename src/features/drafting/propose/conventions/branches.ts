import { onBranches } from "../acts.ts";
import { requiringOption } from "../commands.ts";
import { listed, onlyWords } from "../english/words.ts";
import type { Convention } from "./convention.ts";

const OFF_MAIN =
  /^(check|make sure|ensure|verify)( that)? you is not on (the )?(main|master)( branch)? before (you )?commit$/;

const featureBranch: Convention = (clause) =>
  OFF_MAIN.test(clause) ||
  /^(always )?((create|use|make) an? (new |separate |dedicated )?(feature |topic )?branch( for (all|every|each|any) (new )?(change|work|task|feature))?( first| before .*(change|work|start|commit))?|(work|develop|commit|all (work|development) (happens|go|is done)) (on|in|from) (an? )?(feature|topic|separate) branch|(all|every) change (to (main|master) )?(must |should )?go (through|via) (an? )?pr|create (an? )?pr for main change)$/.test(
    clause,
  )
    ? onBranches(clause.includes("pr") ? ["push"] : ["commit"], ["main", "master"])
    : undefined;

const hasOnlyNamingWords = onlyWords(
  "always every each new branch name prefix must should be is start begin begins with use follow format pattern form convention",
);

const branchNames: Convention = (clause, { sentence }) => {
  const prefixes = sentence.literalsIn(clause).map((each) => /^[a-z][\w-]*\//.exec(each)?.[0]);
  const isAbout =
    /^(always )?((name|prefix) (all |your |new )*branch|(follow |every |all |each )?branch (is )?(name|prefix)\b)/.test(
      clause,
    );
  if (
    !isAbout ||
    !hasOnlyNamingWords(clause) ||
    /\b(eg|example|like|such)\b/.test(clause) ||
    prefixes.length === 0 ||
    prefixes.includes(undefined)
  )
    return undefined;
  const names = [...new Set(prefixes as string[])];
  return {
    when: [{ run: ["git checkout -b", "git switch -c"] }],
    unless: [{ text: [`^(${names.join("|")})`] }],
    stop: [{ run: "git checkout -b my-change" }, { run: "git switch -c my-change" }],
    pass: [{ run: `git checkout -b ${names[0]}my-change` }],
    doing: "naming a branch in another way",
    title: `Start branch names with ${listed(names)}`,
  };
};

const bannedPrefixes: Convention = (clause, { sentence }) => {
  const named =
    /^(?:never|do not) (?:start|begin|prefix) (?:an? |your )?branch(?: name)? with (<p\d+>(?: (?:,|or|, or) <p\d+>)*)/.exec(
      clause,
    )?.[1];
  const names = sentence.literalsIn(named ?? "").filter((each) => /^[\w-]+\/$/.test(each));
  if (names.length === 0) return undefined;
  return {
    when: [{ run: ["git checkout -b", "git switch -c"], text: [`^(${names.join("|")})`] }],
    stop: [{ run: `git checkout -b ${names[0]}my-change` }],
    pass: [{ run: "git checkout -b my-change" }],
    doing: "naming a branch in that way",
    title: `Never start a branch name with ${listed(names)}`,
  };
};

const pullRequests: Convention = (clause, { sentence }) => {
  if (
    /^(always )?(open|create) (all |new |every )*pr (as|in) (an? )?draft( mode| pr)?( first| by default)?$|^always (open|create) draft pr$/.test(
      clause,
    )
  )
    return requiringOption(["gh pr create"], "--draft");
  const [, never, first, second] =
    /^(?:always |(never|do not) )?(?:(?:open|create|send|submit|make|base|target) (?:an? |all )?pr (?:against|to|into|on|at)|(?:all )?pr (?:must |should |always )*target) (?:the )?(\S+)(?: branch)?(?: , not \S+)?$|^(?:never|do not) target (?:the )?(\S+)(?: branch)? with an? pr$/.exec(
      clause,
    ) ?? [];
  const word = first ?? second;
  const base =
    word && (sentence.literalsIn(word)[0] ?? /^(main|master|dev|develop|staging|release|next)$/.exec(word)?.[0]);
  if (!base || !/^[\w./-]+$/.test(base)) return undefined;
  const open = (branch: string) => [{ run: `gh pr create --base ${branch}` }];
  const doing = "opening a PR against that branch";
  return never || second
    ? {
        when: [{ run: [`gh pr create --base ${base}`] }],
        stop: open(base),
        pass: open("other"),
        doing,
        title: `Never open a PR against ${base}`,
      }
    : {
        when: [{ run: ["gh pr create --base"] }],
        unless: [{ run: [`gh pr create --base ${base}`] }],
        stop: open("other"),
        pass: open(base),
        doing,
        title: `Open PRs against ${base}`,
      };
};

export const branches: Convention[] = [featureBranch, branchNames, bannedPrefixes, pullRequests];
