import fc from "fast-check";
import { expect, test } from "vitest";
import { PROGRAMS } from "../../src/shell/programs/index.ts";
import { analyse, constraint, judged } from "./support/tables.ts";

const seeded = (numRuns) => ({ seed: 20_260_210, numRuns });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const SYNTAX =
  "$( ) ( ` ' \" ; && || | & > < << <<< { } ${ $(( [[ ]] \\ \n # * ~ $x $@ x= if then fi for in do done while case esac";
const ARGUMENTS =
  "a . / '' $x $(x) * - -- -c -e -i -f -r -n -C -t -o ! '(' ')' {} ';' -exec -name -delete run exec push checkout stash s/a/b/ 1,2d a:b --x=y";

test("no mix of shell syntax makes the analysis throw", () => {
  const token = fc.oneof(
    fc.constantFrom(...SYNTAX.split(" "), "rm", "eval", "cd"),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(token, { maxLength: 14 }), fc.constantFrom(" ", ""), (tokens, gap) => {
      analyse(tokens.join(gap));
    }),
    seeded(3_000),
  );
});

test("no arguments make a known program's analysis throw", () => {
  const words = fc.array(fc.constantFrom(...ARGUMENTS.split(" ")), { maxLength: 6 });
  fc.assert(
    fc.property(fc.constantFrom(...PROGRAMS.keys()), words, (program, args) => {
      analyse(`echo a | ${program} ${args.join(" ")} > out`, { a: "a\n" });
    }),
    seeded(5_000),
  );
});

const rules = [
  constraint({ when: { run: "git push --force" } }, "force"),
  constraint({ when: { run: "git push" }, response: "warn" }, "push"),
  constraint({ when: { write: "dist/" }, response: "ask" }, "dist"),
];
const command = fc.constantFrom(
  "git push -f",
  "git push origin",
  "git status",
  "rm dist/a",
  "cp dist/a b",
  "echo git push -f",
);
const ids = async (text) => (await judged(text, rules)).violations.map((each) => each.constraint_id);

test("quoting and wrapping a command change no verdict", async () => {
  const quote = fc.constantFrom(
    (word) => word,
    quoted,
    (word) => `"${word}"`,
    (word) => `\\${word}`,
    (word) => `$'${word}'`,
  );
  const wrap = fc.constantFrom(
    (text) => `sh -c ${quoted(text)}`,
    (text) => `sudo env A=1 bash -lc ${quoted(text)}`,
    (text) => `eval ${quoted(text)}`,
    (text) => `echo ${quoted(text)} | sh`,
    (text) => `( ${text} )`,
    (text) => `ls && { ${text}; }`,
    (text) => `out=$( ${text} )`,
    (text) => `if ls; then ${text}; fi`,
  );
  await fc.assert(
    fc.asyncProperty(
      command,
      fc.infiniteStream(quote),
      fc.array(wrap, { maxLength: 4 }),
      async (plain, quotes, wraps) => {
        const words = plain.split(" ").map((word) => quotes.next().value(word));
        expect(await ids(wraps.reduce((text, each) => each(text), words.join(" ")))).toEqual(await ids(plain));
      },
    ),
    seeded(200),
  );
});

test("the order of the rules changes no decision", async () => {
  const shuffled = fc.shuffledSubarray(rules, { minLength: rules.length });
  await fc.assert(
    fc.asyncProperty(fc.array(command, { minLength: 1, maxLength: 3 }), shuffled, async (commands, order) => {
      expect(await judged(commands.join("; "), order)).toEqual(await judged(commands.join("; "), rules));
    }),
    seeded(60),
  );
});
