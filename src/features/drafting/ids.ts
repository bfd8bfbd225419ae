import { dateOf } from "../../core/time.ts";

const MOST_WORDS = 5;
const MOST_CHARACTERS = 40;
/** What follows these words explains a title, and isn't needed to tell it from others. */
const DETAIL = /,? (instead of|rather than|in place of|such as|as the|to the code)\b.*|(,| or) .*|[.;:] .*| \(.*/;
const FILLER = new Set(
  "always a an the to of in on as for and or with out your is are be that you its their".split(" "),
);

/** "Use `pnpm` instead of `npm`" gives `use-pnpm`. Empty if the title has no Latin letters. */
function slugOf(title: string): string {
  const words = title
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\p{M}'\u2019]/gu, "")
    .replace(DETAIL, "")
    .replace(/^(never|dont|do not) (run|use|add) /, "no ")
    .match(/[a-z\d]+/g)
    ?.filter((word) => !FILLER.has(word));
  const kept = words?.slice(0, MOST_WORDS) ?? [];
  while (kept.join("-").length > MOST_CHARACTERS) kept.pop();
  return /[a-z]/.test(kept.join("")) ? kept.join("-").replace(/-(before|after|without)$/, "") : "";
}

/** Three random digits keep teammates from colliding. A day with hundreds of rules gets more. */
export function datedId(now: number, taken: Set<string>): string {
  for (let attempt = 0; ; attempt++) {
    const digits = 3 + Math.floor(attempt / 20);
    const number = String(Math.floor(Math.random() * 10 ** digits)).padStart(digits, "0");
    const id = `CON-${dateOf(now).replaceAll("-", "")}-${number}`;
    if (!taken.has(id.toLowerCase())) return id;
  }
}

/** An id made of a title's words, with a number if it is taken. `taken` is in lower case. */
export function readableId(title: string, taken: Set<string>): string | undefined {
  const slug = slugOf(title);
  if (!slug) return undefined;
  let id = slug;
  for (let number = 2; taken.has(id); number++) id = `${slug}-${number}`;
  return id;
}
