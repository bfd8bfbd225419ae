import { existsSync, readdirSync, readFileSync } from "node:fs";
import { ancestors } from "../../core/paths.ts";
import { languageIn, OPTIONAL, packageOf, SHIPPED } from "../../core/syntax/languages.ts";
import { attempt } from "../disk.ts";

/** An installed `@ast-grep/lang-*` package. */
export interface GrammarPackage {
  language: string;
  /** The native code. */
  libraryPath: string;
  extensions: string[];
  languageSymbol?: string;
  expandoChar?: string;
  metaVarChar?: string;
}

const SYSTEMS: Record<string, string> = { darwin: "macOS", linux: "Linux", win32: "Windows" };

/** Resolves from our own place on disk. */
export const ownRequire = (): NodeJS.Require => process.getBuiltinModule("node:module").createRequire(import.meta.url);

/** The package's `index.js` is read rather than run, since it may belong to a repository that has no trust. */
function grammarIn(modules: string, language: string): GrammarPackage | undefined {
  const folder = `${modules}/${packageOf(language)}`;
  const prebuild = `prebuilds/prebuild-${SYSTEMS[process.platform]}-${process.arch.toUpperCase()}`;
  const libraryPath = [`${folder}/${prebuild}/parser.so`, `${folder}/parser.so`].find((file) => existsSync(file));
  const source = libraryPath && attempt(() => readFileSync(`${folder}/index.js`, "utf8"));
  if (!libraryPath || !source) return undefined;
  const field = (name: string) => new RegExp(`\\b${name}: *['"](.+?)['"]`).exec(source)?.[1];
  const listed = /\bextensions: *\[([^\]]*)\]/.exec(source)?.[1]?.match(/\w+/g) ?? [];
  return {
    language,
    libraryPath,
    extensions: [...new Set([...(SHIPPED[language] ?? OPTIONAL[language] ?? []), ...listed])],
    languageSymbol: field("languageSymbol"),
    expandoChar: field("expandoChar"),
    metaVarChar: field("metaVarChar"),
  };
}

/** The nearest copy of each, as Node would resolve it. */
function grammarsIn(moduleFolders: string[]): GrammarPackage[] {
  const found = new Map<string, GrammarPackage>();
  for (const modules of moduleFolders)
    for (const name of attempt(() => readdirSync(`${modules}/@ast-grep`)) ?? []) {
      const language = /^lang-(.+)/.exec(name)?.[1];
      const grammar = language && !found.has(language) && grammarIn(modules, language);
      if (grammar) found.set(grammar.language, grammar);
    }
  return [...found.values()];
}

/** Those that are installed with us or beside us, and so are as trusted as we are. */
export function ownGrammars(): GrammarPackage[] {
  const folders = ownRequire().resolve.paths("@ast-grep/napi") ?? [];
  return grammarsIn(folders.filter((folder) => folder.endsWith("node_modules")));
}

export function grammarFor(extension: string, grammars: GrammarPackage[]): GrammarPackage | undefined {
  const usual = languageIn({ ...SHIPPED, ...OPTIONAL }, extension);
  return (
    grammars.find(({ language }) => language === usual) ??
    grammars.find(({ extensions }) => extensions.includes(extension))
  );
}

/** One that is installed in a project. Its native code may run only with the person's trust. */
export function projectGrammar(extension: string, folder: string): GrammarPackage | undefined {
  return grammarFor(extension, grammarsIn([...ancestors(folder)].map((each) => `${each}/node_modules`)));
}

export function describeMissing(extension: string): string {
  const language = languageIn({ ...SHIPPED, ...OPTIONAL }, extension);
  return language
    ? `.${extension} files need the package ${packageOf(language)}. Install it in the project, or beside constraint-engine.`
    : `no installed ast-grep grammar reads .${extension} files. Use "text" for them.`;
}
