import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { portOf } from "../../src/apps/http/ports.ts";
import { diffOf } from "../../src/core/diff.ts";
import { InputError } from "../../src/core/errors.ts";
import { parsePattern } from "../../src/core/match/run-pattern.ts";
import { changesIn } from "../../src/core/patch.ts";
import { parseHookify } from "../../src/features/drafting/import/hookify.ts";
import { parseInstructions } from "../../src/features/drafting/import/instructions.ts";
import { parseLearnings } from "../../src/features/learning/learnings-format.ts";
import { parseConfig } from "../../src/rules/format/config.ts";
import { parseMonitor } from "../../src/rules/monitor/read.ts";
import { replacementsOf } from "../../src/shell/programs/text/sed-script.ts";
import { quoted } from "../../src/shell/quote.ts";
import { justRecipes } from "../../src/shell/tasks/justfile.ts";
import { makeTargets } from "../../src/shell/tasks/makefile.ts";
import { analyse, fileEffects } from "../shell/support/tables.ts";
import { scratch } from "../support/scratch.ts";
import { holds, jumbleOf } from "./support.ts";

const YAML = ["- ", ": ", "[", "]", "{", "}", "&a ", "*a", "<<: ", "? ", "|", "#", "  ", "---", "!!set ", "null"];

/** Each reader, and the pieces of its format. */
const READERS = {
  "a patch": [changesIn, "*** Add File: ", "*** Update File: ", "*** Move to: ", "*** End Patch", "@@", "+", "-"],
  "a diff": [
    (text) => analyse(`echo ${quoted(text)} | git apply`),
    "diff --git ",
    "--- a",
    "+++ b/c",
    "@@",
    "rename to ",
  ],
  "a sed script": [(text) => replacementsOf(text, { content: "a\n", extended: false }), ..."s/|,;!{}()[]*&$1dgiw"],
  "an awk program": [(text) => analyse(`awk ${quoted(text)}`), "print ", "getline", "system(", ...">|{};)"],
  "a run pattern": [parsePattern, ..."|=-*?[]{},/!"],
  "a Makefile": [makeTargets, ...":=@#(", "a:", "$(", "ifeq "],
  "a justfile": [justRecipes, ...":=@#([", "a:"],
  "an instruction file": [parseInstructions, "- ", "1. ", "# ", "> ", "```", "---", "globs:", "<a>", "|", "[ ] ", ":"],
  "a hookify rule": [(text) => parseHookify(`---\nname:${text}\n---`), "event:", "pattern:", "- field:", "constructor"],
  ".learnings": [(text) => parseLearnings(text, "file", String), "## [ERR-20259999-1]", "**R/C/D**: R=", "9", "```"],
  "a config": [(text) => parseConfig(text, "file"), ...YAML, "packs", "thresholds", "R", "__proto__"],
  "a Monitor file": [(text) => parseMonitor(`constraints:\n- ${text}`, "file"), ...YAML, "id", "pattern", "("],
};

test.each(Object.entries(READERS))("any text can be read as %s", (_, [read, ...pieces]) => {
  holds([jumbleOf(...pieces)], (text) => expect(() => read(text)).not.toThrow());
});

test("a passage of an instruction file is found at its line", () => {
  const line = fc.constantFrom("- @.", "  - @.", "1. @.", "> @.", "> - @.", "@.", "", "", "# Title", "---", "- [ ] @.");
  holds([fc.array(line, { size: "medium" }), fc.constantFrom("\n", "\r\n")], (templates, newline) => {
    const lines = templates.map((template, at) => template.replace("@", `Rule ${at + 1}`));
    for (const { text, line } of parseInstructions(lines.join(newline)).passages)
      expect(line).toBe(Number(/Rule (\d+)/.exec(text)?.[1] ?? line));
  });
});

test("a port is read as a shell would, or refused with its line", () => {
  const project = scratch({ git: false });
  const setting = fc.constantFrom("@=81", 'export @="81"', "@='81' # web", " @ = 81 ", "@=80\n@=81");
  const other = fc.constantFrom("", "# @=82", "MY_@=83", "@_OLD=84");
  const read = (text) => {
    project.write({ ".env.ports": text.replaceAll("@", "CONSTRAINT_API_PORT") });
    return portOf("api", project.root, {});
  };
  holds(
    [other, setting, other, fc.constantFrom("\n", "\r\n")],
    (above, line, below, newline) => {
      expect(read([above, line, below].join(newline))).toBe(81);
      expect(() => read([above, "@=8l", below].join(newline))).toThrow(InputError);
    },
    40,
  );
});

const text = fc
  .array(fc.constantFrom("a\n", "b\n", "\n", "-- a\n", "++ b\n", "@@\n", "a b\n"))
  .map((all) => all.join(""));

test("both texts can be had back from their difference", () => {
  holds([text, text], (before, after) => {
    fc.pre(before !== after);
    const lines = diffOf(before, after).split("\n");
    const side = (other) => lines.flatMap((line) => (line[0] === other ? [] : `${line.slice(1)}\n`)).join("");
    expect([side("+"), side("-")]).toEqual([before, after]);
  });
});

test("a patch that git made touches the files that git says it does", () => {
  const project = scratch();
  const name = fc.constantFrom("a", "b c", "src/d.ts", "é.md", 'e"f');
  const tree = fc.dictionary(name, fc.oneof(text, fc.constantFrom("\0", "one\ntwo\n")));
  const store = (files) => {
    for (const each of project.git("ls-files", "-z").split("\0")) if (each) rmSync(project.path(each));
    project.write(files);
    project.git("add", "--all");
    return project.git("write-tree").trim();
  };
  holds(
    [tree, tree],
    (before, after) => {
      const trees = [store(before), store(after)];
      const kinds = { A: "create", D: "delete", M: "edit" };
      const listed = project.git("diff", "--no-renames", "--name-status", "-z", ...trees).matchAll(/(\w)\0(.+?)\0/g);
      const expected = [...listed].map(([, letter, path]) => `${kinds[letter]} ${path}`);
      const patch = project.git("diff", "--binary", "--find-renames=100%", ...trees);
      expect(fileEffects(`git apply <<'END'\n${patch}END`, before).sort()).toEqual(expected.sort());
    },
    25,
  );
});

test("a sed script's changes are the ones that sed makes", () => {
  const address = fc.constantFrom(
    "",
    "2",
    "$",
    "/b/",
    "1,2",
    "2,1",
    "/a/,/b/",
    "2,$",
    "/a/!",
    "1,+1",
    "1~2",
    "/B/I",
    "0,/a/",
  );
  const pattern = fc.constantFrom("a", "^a", "b$", "[ab]", "a*b", "\\(a\\)", "[[:upper:]]", "a\\+", "(", "\\.", "[(]");
  const replacement = fc.constantFrom("x", "", "&&", "\\&", "\\/", "$1", "$$", "$&");
  const command = fc.oneof(
    fc.tuple(pattern, replacement, fc.constantFrom("", "g", "I", "2")).map((parts) => `s/${parts.join("/")}`),
    fc.constant("d"),
  );
  const lines = ["1 a", "ab aab 2 b", "a(3) A.", "4 b"];
  const content = `${lines.join("\n")}\n`;
  holds(
    [address, command, fc.boolean()],
    (where, inner, isBlock) => {
      const what = isBlock ? `{${inner};}` : inner;
      const { stdout } = spawnSync("sed", [where + what], { input: content, encoding: "utf8" });
      fc.pre(stdout !== content);
      const changes = replacementsOf(where + what, { content, extended: false });
      const changed = lines.map((line) => changes.find(({ old }) => old === line)?.new ?? line);
      expect(changed.filter(Boolean)).toEqual(stdout.split("\n").filter(Boolean));
    },
    100,
  );
});

test("an instruction file that is nested without end is refused in plain words", () => {
  expect(() => parseInstructions(`${"> ".repeat(8000)}a`)).toThrow("nested too deeply");
});
