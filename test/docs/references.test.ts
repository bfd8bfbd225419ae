import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { describe, expect, test } from "vitest";
import { GROUPS } from "../../src/apps/cli/commands/index.ts";
import { PAGES, ROOT, tokensOf } from "./pages.ts";

const program = new Command("constraints").enablePositionalOptions().version("0");
for (const register of Object.values(GROUPS).flat()) register(program, { engine: {} });

/** As GitHub makes an anchor of a heading. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const linksOf = (page) =>
  tokensOf(page, "link", "image")
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split("#");
      return { href, anchor, file: path ? join(dirname(page), path) : page };
    });

function isBroken({ file, anchor }) {
  if (!existsSync(join(ROOT, file))) return true;
  return anchor !== undefined && !tokensOf(file, "heading").map(anchorOf).includes(anchor);
}

/** The words of each `constraints …` that a page shows, without quoted text, comments and what follows `--`. */
const callsOf = (page) =>
  tokensOf(page, "code", "codespan")
    .filter(({ lang }) => [undefined, "sh", "console"].includes(lang))
    .flatMap(({ text }) => [
      ...text.replace(/"[^"]*"|'[^']*'/g, "TEXT").matchAll(/(?:^|\$ |npx |-- )constraints (.*)/gm),
    ])
    .map(([, rest]) => rest.split(/ (?:#|&&|\||>|--) /)[0].match(/[^\s[\]]+/g));

function unknownIn([word, ...rest], command = program) {
  if (word === undefined) return [];
  if (word.startsWith("--")) {
    const known = ["--help", ...command.options.map(({ long }) => long)];
    return [...word.split("|").filter((each) => !known.includes(each)), ...unknownIn(rest, command)];
  }
  if (command.commands.length === 0 || !/^[a-z]/.test(word)) return unknownIn(rest, command);
  return word.split("|").flatMap((name) => {
    const child = command.commands.find((each) => [each.name(), ...each.aliases()].includes(name));
    return child ? unknownIn(rest, child) : [name];
  });
}

describe.each(PAGES)("%s", (page) => {
  test("links only to files and headings that exist", () => {
    expect(linksOf(page).filter(isBroken)).toEqual([]);
  });

  test("shows only commands and options that exist", () => {
    expect(callsOf(page).filter((words) => unknownIn(words).length > 0)).toEqual([]);
  });
});

test("a misspelt command, option or anchor is noticed", () => {
  expect(unknownIn(["team", "rules", "publish|retract"])).toEqual(["retract"]);
  expect(unknownIn(["check", "TEXT", "--dry"])).toEqual(["--dry"]);
  expect(isBroken({ file: "README.md", anchor: "nowhere" })).toBe(true);
  expect(callsOf("README.md").map(([name]) => name)).toContain("init");
});

test("the README links to every page", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => page !== "README.md" && !linked.includes(page))).toEqual([]);
});

test("the command line's page names every command", () => {
  const named = tokensOf("docs/reference/cli.md", "codespan").map(({ text }) => text.split(" ")[0]);
  expect(program.commands.map((each) => each.name()).filter((name) => !named.includes(name))).toEqual([]);
});
