import { extname } from "node:path";
import python from "@ast-grep/lang-python";
import { Lang, parseAsync, registerDynamicLanguage } from "@ast-grep/napi";
import type { Found } from "../core/match/regex.ts";
import { attempt } from "./disk.ts";

const LANGUAGES: Record<string, string> = {
  ".js": Lang.JavaScript,
  ".jsx": Lang.JavaScript,
  ".mjs": Lang.JavaScript,
  ".cjs": Lang.JavaScript,
  ".ts": Lang.TypeScript,
  ".mts": Lang.TypeScript,
  ".cts": Lang.TypeScript,
  ".tsx": Lang.Tsx,
  ".py": "python",
  ".pyi": "python",
  ".css": Lang.Css,
  ".html": Lang.Html,
};

registerDynamicLanguage({ python });

/** The parse runs off the main thread. A pattern that isn't valid in the file's language matches nothing. */
export async function findCode(patterns: readonly string[], path: string, text: string): Promise<Found[]> {
  const language = LANGUAGES[extname(path).toLowerCase()];
  if (!language) return [];
  const root = (await parseAsync(language, text)).root();
  return patterns
    .flatMap((pattern) => attempt(() => root.findAll(pattern)) ?? [])
    .map((node) => ({ index: node.range().start.index, text: node.text() }));
}
