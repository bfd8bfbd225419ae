import { quoted } from "../../shell/quote.ts";
import { onBranches } from "./acts.ts";
import { writing } from "./code.ts";
import { commandsIn, patternOf, requiringOption, running } from "./commands.ts";
import { idiomOf, SECRETS } from "./idioms.ts";
import { TESTS } from "./places.ts";
import { RIVALS } from "./programs.ts";
import { firstOf, type Instruction, type Target } from "./target.ts";
import { listed, onlyWords, wordsOf } from "./words.ts";

const raw = String.raw;
const TYPES = "feat fix docs style refactor perf test build ci chore revert".split(" ");
const AGENTS = "claude|anthropic|copilot|codex|chatgpt|openai|gemini|cursor|\\bai\\b";
const commit = (...messages: string[]) => ({
  run: `git commit${messages.map((each) => ` -m ${quoted(each)}`).join("")}`,
});
const NEGATIVE = /\b(never|not|no|avoid|without|omit)\b/;
const IS_HEDGED = /\b(if|when (?!you commit|commit|write|create|make)|unless|except|optional|may|can)\b/;

/** Each of these reads a whole clause that states a convention, and gives what breaks it. */
type Convention = (clause: string, instruction: Instruction) => Target | undefined;

const conventionalCommits: Convention = (clause, { sentence }) => {
  const shown = sentence.literalsIn(clause);
  const hasForm =
    shown.some((each) => /^<?type>?(\[?\(.*\)\]?)?!?: /i.test(each)) ||
    shown.filter((each) => /^(feat|fix)(\(.*\))?!?:/.test(each)).length > 1;
  const isAbout =
    /\b(conventional|semantic) commit/.test(clause) || (hasForm && /\b(commit|pr titles?)\b/.test(clause));
  if (
    !isAbout ||
    NEGATIVE.test(clause) ||
    IS_HEDGED.test(clause) ||
    /\b(changelog|release|generate|derive)/.test(clause)
  )
    return undefined;
  const own = sentence
    .literalsIn(sentence.text)
    .flatMap((each) => /^(?!type\b|scope\b)([a-z]+)(\(.*\))?!?:/.exec(each)?.[1] ?? []);
  const form = raw`^(${[...new Set([...TYPES, ...own])].join("|")})(\([^)]+\))?!?: \S`;
  const isTitle = /\bpr titles?\b/.test(clause);
  const isMessage = !isTitle || /\bcommit (message|and)|and commit/.test(clause);
  const title = (text: string) => ({ run: `gh pr create --title ${quoted(text)}` });
  const forms = [...(isMessage ? [commit] : []), ...(isTitle ? [title] : [])];
  return {
    when: [{ run: [...(isMessage ? ["git commit --message"] : []), ...(isTitle ? ["gh pr create --title"] : [])] }],
    unless: [{ text: [form, "^(Merge|Revert|fixup!|squash!) "] }],
    stop: forms.map((each) => each("Update the parser")),
    pass: forms.map((each) => each("fix(parser): keep empty lines")),
    doing: "leaving the Conventional Commits form",
    keeping: `write ${isMessage ? "commit messages" : "PR titles"} as Conventional Commits, such as \`fix(scope): summary\``,
  };
};

const messageContent: Convention = (clause, { sentence, here }) => {
  const spelt = clause.replace(/<\w\d+>/g, (mark) => sentence.literalsIn(mark)[0]?.toLowerCase() ?? "");
  const isCoAuthor = /co-?author/.test(spelt);
  const isCredit =
    isCoAuthor ||
    /generated? (with|by)|attribution/.test(spelt) ||
    /\b(mention|credit|reference|sign|attribute)\b.*\b(ai|claude|llm|assistant|agent|yourself)\b|\b(ai|claude)\b.*\b(mention|credit|signatures?|footer|references?)\b/.test(
      spelt,
    );
  const isOfCommits = isCoAuthor || /\b(commit|pr)\b/.test(clause) || /\bcommit/i.test(here.leads?.at(-1) ?? "");
  const emoji = /\bemoji\b/.test(clause) && /\bcommit\b/.test(clause) ? idiomOf("emoji") : undefined;
  if (
    !NEGATIVE.test(clause) ||
    IS_HEDGED.test(clause) ||
    /\b(remove|forget|omit|strip|without)\b/.test(clause) ||
    !isOfCommits ||
    !(isCredit || emoji)
  )
    return undefined;
  const run = ["git commit", ...(/\bpr\b/.test(clause) ? ["gh pr|issue create|edit|comment"] : [])];
  const anyAuthor = isCoAuthor && !new RegExp(`${AGENTS}|agent|yourself|assistant`).test(spelt);
  const credit = raw`(?i)co-authored-by:${anyAuthor ? "" : `.*(${AGENTS})`}|(generated|written|created|made) (with|by) \W*(${AGENTS})`;
  const [regex, sample, what] = emoji
    ? [emoji.regex, emoji.sample, "emoji"]
    : [credit, "Co-Authored-By: Claude <noreply@example.com>", "AI attribution"];
  return {
    when: [{ run, text: [regex] }],
    stop: [commit("Fix the parser", sample)],
    pass: [commit("Fix the parser")],
    doing: `putting ${what} in a commit message`,
    keeping: `keep commit messages free of ${what}`,
  };
};

const coAuthor: Convention = (clause, { sentence }) => {
  const isAbout = /\bcommit\b/.test(clause) && /co-?author/i.test(`${clause} ${sentence.literalsIn(clause)}`);
  if (
    !isAbout ||
    !/\b(always|must|every|each|all|add|include)\b/.test(clause) ||
    NEGATIVE.test(clause) ||
    IS_HEDGED.test(clause)
  )
    return undefined;
  return {
    when: [{ run: ["git commit --message"] }],
    unless: [{ text: ["(?i)co-authored-by:"] }],
    stop: [commit("Fix the parser")],
    pass: [commit("Fix the parser", "Co-Authored-By: An Agent <agent@example.com>")],
    doing: "committing without a co-author",
    keeping: "add a Co-Authored-By line to a commit",
  };
};

/** Only the typed line shows which message is the first, and so the subject. */
const subjectLength: Convention = (clause) => {
  const [, under, digits] =
    /(?:\b(under|less than|fewer than|below)|max|maximum|at most|within|to|exceed|longer than|more than) (\d{2,3}) char/.exec(
      clause,
    ) ?? [];
  if (
    !digits ||
    !/\b(subjects?|first line|summary line|commit titles?)\b/.test(clause) ||
    IS_HEDGED.test(clause) ||
    /\b(body|pr)\b/.test(clause)
  )
    return undefined;
  const most = Number(digits) - (under ? 1 : 0);
  const flag = raw` (?:-a?m|--message)[ =]*`;
  return {
    when: [
      {
        pattern: [
          raw`\bgit commit\b(?:(?!${flag}).)*${flag}(?:"\$\(cat <<\S+\n.{${most + 1}}|"(?!\$\()[^"\n]{${most + 1}}|'[^'\n]{${most + 1}})`,
        ],
      },
    ],
    unless: [{ write: ["**"] }],
    stop: [commit("word ".repeat(most).slice(0, most + 1))],
    pass: [
      commit("Fix the parser", "word ".repeat(most)),
      { write: "notes.txt", text: commit("word ".repeat(most)).run },
    ],
    doing: "writing a long commit subject",
    keeping: `keep a commit's subject to ${most} characters`,
  };
};

const SECRET = /\b(secret|credential|password|(api|private|access|secret|stripe|aws) (key|token))\b/;

/** "Never commit secrets", "the key belongs in the environment: don't write it into source". */
const secrets: Convention = (clause, instruction) => {
  const isAbout = SECRET.test(clause) || (/\b(it|them)\b/.test(clause) && SECRET.test(instruction.earlier.join(" ")));
  const isInCode =
    /\b(hardcode|commit|check in)\b|\b(in|into|out of) (the )?(source|code|repo|repository|codebase)\b/.test(clause);
  if (
    !isAbout ||
    !isInCode ||
    wordsOf(clause).length > 16 ||
    !(NEGATIVE.test(clause) || /^keep .* out of/.test(clause)) ||
    IS_HEDGED.test(clause) ||
    clause.includes("<")
  )
    return undefined;
  const outside = { name: "", globs: [".env*", ...TESTS] };
  return {
    ...writing([SECRETS], { outside }, { ...instruction, allowed: "" }),
    keeping: "keep secrets out of the code",
  };
};

const signOff: Convention = (clause) =>
  /^(always )?sign(-| )off (on )?(all |every |your )*commit|^(all |every )?commit (must|should|need to) (be sign(-| )off|(have|include|carry) an? (dco )?sign-off)/.test(
    clause,
  )
    ? {
        ...requiringOption(["git commit"], "--signoff"),
        unless: [{ run: ["git commit --signoff"] }, { text: ["(?m)^Signed-off-by: "] }],
        pass: [{ run: "git commit -s -m fix" }, commit("fix", "Signed-off-by: A <a@example.com>")],
      }
    : undefined;

const featureBranch: Convention = (clause) =>
  /^(always )?((create|use|make) an? (new |separate |dedicated )?(feature |topic )?branch( for (all|every|each|any) (new )?(change|work|task|feature))?( first| before .*(change|work|start|commit))?|(work|develop|commit) (on|in|from) (an? )?(feature|topic|separate) branch|(all|every) change (must |should )?go (through|via) (an? )?pr|create (an? )?pr for main change)$/.test(
    clause,
  )
    ? onBranches(clause.includes("pr") ? ["push"] : ["commit"], ["main", "master"])
    : undefined;

const isNamingTalk = onlyWords(
  "always every each new branch name prefix must should be is start begin begins with use follow format pattern form convention",
);

const branchNames: Convention = (clause, { sentence }) => {
  const prefixes = sentence.literalsIn(clause).map((each) => /^[a-z][\w-]*\//.exec(each)?.[0]);
  const isAbout = /^(always )?((name|prefix) (all |your |new )*branch|(every |all |each )?branch (name|prefix)\b)/.test(
    clause,
  );
  if (
    !isAbout ||
    !isNamingTalk(clause) ||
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
    keeping: `start a branch's name with ${listed(names)}`,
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
        keeping: `open PRs against a branch other than ${base}`,
      }
    : {
        when: [{ run: ["gh pr create --base"] }],
        unless: [{ run: [`gh pr create --base ${base}`] }],
        stop: open("other"),
        pass: open(base),
        doing,
        keeping: `open PRs against ${base}`,
      };
};

const isManagerTalk = onlyWords(
  "always only exclusively its use must should this project repo repository monorepo is for to with in package manager management manage dependency install add python node js javascript script command run operations everything environment environments virtual task workspace workspaces",
);

const packageManager: Convention = (clause, instruction) => {
  const [tool = "", ...others] = instruction.sentence.literalsIn(clause);
  const isOrder =
    /^(always |only |must )*use |\b(only|exclusively|always|must)\b/.test(clause) ||
    /^(manage|install) |^(the )?package manager is /.test(clause);
  if (others.length > 0 || !Object.hasOwn(RIVALS, tool) || !isOrder || !isManagerTalk(clause)) return undefined;
  // A line that names several managers gives each its own job.
  const named = instruction.sentence.literalsIn(instruction.allowed, "c").map((each) => each.split(" ")[0]);
  const rivals = RIVALS[tool]?.filter((pattern) => !named.includes(pattern.split(" ")[0])) ?? [];
  if (rivals.length === 0) return undefined;
  const target = running(rivals, { ...instruction, allowed: "" });
  return {
    ...target,
    pass: [{ run: `${tool} install` }, ...target.pass],
    keeping: `use \`${tool}\` as the package manager`,
  };
};

/** "Always pass `--locked` to `cargo build`", "always run `pytest` through `uv run`". */
const wayOfRunning: Convention = (clause, instruction) => {
  const { sentence } = instruction;
  const [, option, command] =
    /^(?:always |must )*(?:use|pass|add|include) (?:the )?(<o\d+>)(?: flag| option)? (?:with|to|for|on|when (?:you )?(?:run|use|call)) (?:the |every |all )?(<[cw]\d+>)(?: command)?$/.exec(
      clause,
    ) ?? [];
  const [, inner, way] =
    /^(?:always |must |only )*(?:run|invoke|call|execute|use) (?:all )?(<[cw]\d+>(?: (?:,|and|or) <[cw]\d+>)*|python)(?: command| script)? (?:only )?(?:with|through|via) (?:the )?(<[oc]\d+>)(?: flag| option)?$/.exec(
      clause,
    ) ?? [];
  const [whole] = /^(?:always|must) (?:run|use|invoke) <c\d+>|^(?:run|invoke) \w+ as <c\d+>$/.test(clause)
    ? sentence.literalsIn(clause)
    : [];
  // "Always use `uv run --frozen`" is about the option only if the instruction says so.
  const [, base, flag] = /^([^-]+) (--[\w-]+)( <.*)?$/.exec(whole ?? "") ?? [];
  if (base && flag && sentence.literalsIn(sentence.text, "o").includes(flag)) return requiringOption([base], flag);
  const subject = command ?? inner ?? "";
  const patterns = (subject === "python" ? [subject] : commandsIn(subject, true, instruction))?.flatMap(
    (each) => patternOf(each) ?? [],
  );
  const [given] = sentence.literalsIn(option ?? way ?? "");
  if (!patterns?.length || given === undefined) return undefined;
  if (given[0] === "-") return requiringOption(patterns, given);
  return given.includes(" ") ? running(patterns, { ...instruction, allowed: way ?? "" }) : undefined;
};

const CONVENTIONS = [
  conventionalCommits,
  messageContent,
  coAuthor,
  subjectLength,
  secrets,
  signOff,
  featureBranch,
  branchNames,
  pullRequests,
  packageManager,
  wayOfRunning,
];

export function conventionTarget(clause: string, instruction: Instruction): Target | undefined {
  return firstOf(CONVENTIONS, clause, instruction);
}
