import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => /\.tsx?$/.test(file));

/** The names that stand in the list more than `most` times. */
function moreThan(most, names) {
  return [...new Set(names)].filter((name) => names.filter((each) => each === name).length > most);
}

test("no folder holds more than 25 source files", () => {
  expect(moreThan(25, sources.map(dirname))).toEqual([]);
});

test("no two exported types have the same name", () => {
  const declared = (file) =>
    readFileSync(`src/${file}`, "utf8").match(/(?<=^export (interface|type|class) )\w+/gm) ?? [];
  expect(moreThan(1, sources.flatMap(declared))).toEqual([]);
});
