import { memoText } from "../../../../core/memo.ts";

export const wordsOf = (text: string) => text.trim().split(/\s+/);

/** The patterns match these stems, so that "committing", "commits" and "committed" need no cases of their own. */
const STEMS = new Set(
  wordsOf(`access add agent allow alter amend annotation approve argument ask assertion attribution author ban base branch
    break build bypass call cast change changeset check class command comment commit complete component configure confirm
    contain create credential credit declaration declare decorator define delete dependency deploy directive directory
    disable doc draft edit emoji end entry enum error execute export fail file finish fix flag folder follow footer forbid
    force format function generate go hand hardcode hook import include inspect install instruct introduce invoke issue
    keep key leave library line lint linter lockfile log look macro make manage mark mention merge message method migration
    modification modify module move name need open operator option overwrite package pass password patch permit place pr
    prefer prefix prohibit publish push put read rebase rebuild regenerate release remove rename report request require
    reset revise rewrite run say script secret sign silence skip source squash stage start statement stash store style
    submit succeed suppress tag target task test token touch track trailer type update use view warning work workflow
    wrap write`),
);
const IRREGULAR: Record<string, string> = {
  made: "make",
  ran: "run",
  written: "write",
  wrote: "write",
  forbidden: "forbid",
  overwritten: "overwrite",
  rewritten: "rewrite",
  told: "tell",
  said: "say",
  built: "build",
  are: "is",
  was: "is",
  were: "is",
  has: "have",
  does: "do",
  done: "done",
};

export const stem = memoText((word): string => {
  const root = word.replace(/(ing|ed|es|s)$/, "");
  const candidates = [word, word.replace(/s$/, ""), `${root}e`, root, root.slice(0, -1), root.replace(/i$/, "y")];
  return Object.hasOwn(IRREGULAR, word)
    ? (IRREGULAR[word] as string)
    : root === word
      ? word
      : (candidates.find((each) => STEMS.has(each) && (each !== root.slice(0, -1) || root.at(-1) === root.at(-2))) ??
        word);
});

const ALWAYS =
  "a an the any all and or nor both either also ever even your our its their e.g. eg such as like etc own , /";

/** A test that a phrase holds nothing but literals and these words. An unknown word may narrow a rule, so it fails. */
export function onlyWords(words: string): (phrase: string) => boolean {
  const known = new Set(wordsOf(`${ALWAYS} ${words}`));
  return (phrase) => wordsOf(phrase).every((word) => word === "" || word[0] === "<" || known.has(word));
}

/** "a, b or c" */
export function joined(items: string[], joint = "or"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${joint} ${items.at(-1)}` : items.join("");
}

/** "`a`, `b` or `c`" */
export function listed(items: string[], joint = "or"): string {
  return joined(
    items.map((item) => (item.includes("`") ? item : `\`${item}\``)),
    joint,
  );
}
