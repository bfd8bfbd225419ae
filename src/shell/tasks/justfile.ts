import { memoText } from "../../core/memo.ts";
import type { TaskDefinition } from "./plan.ts";

interface Parameter {
  name: string;
  /** The expression for its default. */
  fallback?: string;
  variadic: boolean;
}

export interface Recipe extends TaskDefinition {
  parameters: Parameter[];
  /** The recipes that run before and after it, each as its name and the expressions for its arguments. */
  before: string[][];
  after: string[][];
  attributes: string;
}

export interface Justfile {
  recipes: Recipe[];
  /** Name → expression. */
  variables: Map<string, string>;
  aliases: Map<string, string>;
  settings: Map<string, string>;
  imports: string[];
  /** Name → the path that is given for it, or "". */
  modules: Map<string, string>;
}

export const JUST_TOKEN = /"(?:[^"\\]|\\.)*"?|'[^']*'?|`[^`]*`?|[\w-]+(?:::[\w-]+)*|:=|&&|#.*|\S/g;

/** Joins the tokens inside each outermost pair of brackets into one item. */
function grouped(tokens: string[]): string[][] {
  const groups: string[][] = [];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0) groups.push([]);
    depth += token === "(" ? 1 : token === ")" && depth > 0 ? -1 : 0;
    groups.at(-1)?.push(token);
  }
  return groups;
}

function parametersOf(tokens: string[]): Parameter[] {
  const parameters: Parameter[] = [];
  const items = grouped(tokens).map((group) => group.join(" "));
  for (const [index, item] of items.entries()) {
    const last = parameters.at(-1);
    if (last && (items[index - 1] === "=" || item[0] === "(")) last.fallback = (last.fallback ?? "") + item;
    else if (/^\w/.test(item))
      parameters.push({
        name: item,
        variadic: items.slice(Math.max(index - 2, 0), index).some((each) => /^[*+]$/.test(each)),
      });
  }
  return parameters;
}

function recipeOf([name = "", ...tokens]: string[], attributes: string): Recipe {
  const colon = tokens.indexOf(":");
  const calls = grouped(tokens.slice(colon + 1)).map((group) => (group[0] === "(" ? group.slice(1, -1) : group));
  const split = calls.findIndex(([first]) => first === "&&");
  const [before, after] = split < 0 ? [calls, []] : [calls.slice(0, split), calls.slice(split + 1)];
  const needs = before.map(([first = ""]) => first);
  return { name, needs, lines: [], parameters: parametersOf(tokens.slice(0, colon)), before, after, attributes };
}

export const readJustfile = memoText((text): Justfile => {
  const [variables, aliases, settings, modules] = [new Map(), new Map(), new Map(), new Map()];
  const file: Justfile = { recipes: [], imports: [], variables, aliases, settings, modules };
  let recipe: Recipe | undefined;
  let attributes = "";
  for (const line of text.replace(/\\\r?\n[ \t]*/g, " ").split(/\r?\n/)) {
    if (/^\s|^$/.test(line)) {
      if (line.trim() !== "") recipe?.lines.push(line.trim());
      continue;
    }
    if (line[0] === "[") attributes += line;
    if (line[0] === "[" || line[0] === "#") continue;
    const tokens = (line.replace(/^@|^export +(?=[\w-]+ *:=)/, "").match(JUST_TOKEN) ?? []).filter(
      (each) => each[0] !== "#",
    );
    const [first = "", second = ""] = tokens.filter((token) => token !== "?");
    const value = tokens.includes(":=") ? tokens.slice(tokens.indexOf(":=") + 1).join(" ") : undefined;
    const path = tokens.find((token) => /^["']/.test(token))?.slice(1, -1) ?? "";
    recipe = value === undefined && tokens.includes(":") ? recipeOf(tokens, attributes) : undefined;
    attributes = "";
    if (recipe) file.recipes.push(recipe);
    else if (second === ":=") variables.set(first, value);
    else if (first === "alias") aliases.set(second, value);
    else if (first === "set") settings.set(second, value ?? "true");
    else if (first === "import") file.imports.push(path);
    else if (first === "mod") modules.set(second, path);
  }
  return file;
});

/** A justfile's own recipes, as they are written. */
export function justRecipes(text: string): TaskDefinition[] {
  return readJustfile(text).recipes.map(({ name, needs, lines }) => ({
    name,
    needs,
    lines: lines.map((line) => line.replace(/^@/, "")).filter((line) => line[0] !== "#"),
  }));
}
