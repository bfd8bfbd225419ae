import type { Condition } from "../rule/constraint.ts";

/** The languages that ast-grep itself holds, with their files' extensions. */
export const BUILT_IN: Record<string, string[]> = {
  TypeScript: ["ts", "mts", "cts"],
  Tsx: ["tsx"],
  JavaScript: ["js", "jsx", "mjs", "cjs"],
  Css: ["css"],
  Html: ["html"],
};

/** The grammar packages that we depend on. */
export const SHIPPED: Record<string, string[]> = { python: ["py", "pyi"], go: ["go"], rust: ["rs"], java: ["java"] };

/** Other grammar packages, so that a missing one can be named. An installed one also lists its own extensions. */
export const OPTIONAL: Record<string, string[]> = {
  bash: ["sh", "bash"],
  c: ["c", "h"],
  cpp: ["cpp", "cc", "cxx", "hpp", "hh"],
  csharp: ["cs"],
  dart: ["dart"],
  elixir: ["ex", "exs"],
  haskell: ["hs"],
  json: ["json"],
  kotlin: ["kt", "kts"],
  lua: ["lua"],
  markdown: ["md"],
  php: ["php"],
  ruby: ["rb", "rake", "gemspec"],
  scala: ["scala", "sbt"],
  sql: ["sql"],
  swift: ["swift"],
  toml: ["toml"],
  yaml: ["yaml", "yml"],
};

export const packageOf = (language: string) => `@ast-grep/lang-${language}`;

export function languageIn(table: Record<string, string[]>, extension: string): string | undefined {
  return Object.keys(table).find((language) => table[language]?.includes(extension));
}

export function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

/** For each glob that picks a condition's files, the extensions that it names: none for `src/`, two for `*.{c,h}`. */
export function namedExtensions({ write, create, edit, changed }: Condition): string[][] {
  return (write ?? create ?? edit ?? changed ?? ["**"])
    .filter((glob) => glob[0] !== "!")
    .map((glob) => /[^/]\.(?:\{([\w,]+)\}|(\w+))$/.exec(glob.toLowerCase()))
    .map((found) => (found?.[1] ?? found?.[2])?.split(",") ?? []);
}
