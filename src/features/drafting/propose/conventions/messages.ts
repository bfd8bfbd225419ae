import { quoted } from "../../../../shell/quote.ts";
import { requiringOption } from "../commands.ts";
import { idiomOf } from "../english/idioms.ts";
import { type Convention, IS_HEDGED, NEGATIVE } from "./convention.ts";

const raw = String.raw;
const TYPES = "feat fix docs style refactor perf test build ci chore revert".split(" ");
const AGENTS = "claude|anthropic|copilot|codex|chatgpt|openai|gemini|cursor|\\bai\\b";
const commit = (...messages: string[]) => ({
  run: `git commit${messages.map((each) => ` -m ${quoted(each)}`).join("")}`,
});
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
  const isMessage = !isTitle || /\b(message|commit) and|and commit|commit message/.test(clause);
  const title = (text: string) => ({ run: `gh pr create --title ${quoted(text)}` });
  const forms = [...(isMessage ? [commit] : []), ...(isTitle ? [title] : [])];
  return {
    when: [{ run: [...(isMessage ? ["git commit --message"] : []), ...(isTitle ? ["gh pr create --title"] : [])] }],
    unless: [{ text: [form, "^(Merge|Revert|fixup!|squash!) "] }],
    stop: forms.map((each) => each("Update the parser")),
    pass: forms.map((each) => each("fix(parser): keep empty lines")),
    doing: "leaving the Conventional Commits form",
    title: `Use Conventional Commits${isMessage ? "" : " for PR titles"}, such as \`fix(scope): summary\``,
  };
};

const plainMessages: Convention = (clause) =>
  /^(never|do not|no)( use)? conventional commit\b/.test(clause) && !IS_HEDGED.test(clause)
    ? {
        when: [{ run: ["git commit"], text: [raw`^(${TYPES.join("|")})(\([^)]+\))?!?: `] }],
        stop: [commit("fix: keep empty lines")],
        pass: [commit("Keep empty lines")],
        doing: "using a Conventional Commits prefix",
        title: "Never use a Conventional Commits prefix",
      }
    : undefined;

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
  // "Don't mention Claude" goes beyond a credit line. Its instruction file may still be named.
  const named = /\bmention\b/.test(spelt) ? raw`|\b(claude|anthropic|chatgpt)\b(?!\.md|/)` : "";
  const credit = raw`(?i)co-authored-by:${anyAuthor ? "" : `.*(${AGENTS})`}|(generated|written|created|made) (with|by) \W*(${AGENTS})${named}`;
  const [regex, sample, what] = emoji
    ? [emoji.regex, emoji.sample, "emoji"]
    : [credit, "Co-Authored-By: Claude <noreply@example.com>", "AI attribution"];
  return {
    when: [{ run, text: [regex] }],
    stop: [commit("Fix the parser", sample)],
    pass: [commit("Fix the parser")],
    doing: `putting ${what} in a commit message`,
    title: `Keep ${what} out of commit messages`,
  };
};

/** Matches the command line's text, since only that shows which `-m` comes first and is the subject. */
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
    title: `Keep commit subjects to ${most} characters`,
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

export const messages: Convention[] = [conventionalCommits, plainMessages, messageContent, subjectLength, signOff];
