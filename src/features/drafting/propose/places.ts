import { join } from "../../../core/paths.ts";
import { EXTENSION } from "./english/sentence.ts";
import { listed, onlyWords } from "./english/words.ts";
import type { Instruction, ProjectOutline } from "./target.ts";

/** Some of a project's files. */
export interface FileSelection {
  globs: string[];
  name: string;
}

export const DOCS = ["*.{md,mdx,rst,txt,adoc}", "docs/"];
export const TESTS = [
  "{test,tests,__tests__,spec,e2e}/",
  "*.{test,spec}.*",
  "{test_*,conftest}.py",
  "*_{test,spec}.*",
  "*{Test,Tests}.{java,kt,cs,swift,php}",
  "*.Tests/",
];
const TOOLING = ["{scripts,examples,benches}/"];
const ENV = [".env", ".env.*", "!.env.{example,sample,template}"];

export const except = (globs: string[]) => globs.filter((glob) => glob[0] !== "!").map((glob) => `!${glob}`);
export const NOT_DOCS = ["**", ...except(DOCS)];

export const LANGUAGES: Record<string, string> = {
  typescript: "*.{ts,tsx,mts,cts}",
  javascript: "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}",
  python: "*.py",
  rust: "*.rs",
  go: "*.go",
  java: "*.java",
  kotlin: "*.kt",
  swift: "*.swift",
  ruby: "*.rb",
  php: "*.php",
  css: "*.{css,scss,less}",
  sql: "*.sql",
  html: "*.html",
  markdown: "*.{md,mdx}",
  shell: "*.sh",
};

/** Files that people name by what they are. */
const NAMED: [RegExp, string, string[]][] = [
  [/^(unit |integration |e2e |commit |new )?(test|specs?)( file| code| suite)?$/, "tests", TESTS],
  [
    /^((production|prod|non-test|library|application|app|runtime|shipped)( source)?( code| file| paths)?|(package )?source( code| file)?|package code)$/,
    "production code",
    ["**", ...except([...TESTS, ...TOOLING, ...DOCS])],
  ],
  [
    /^(new |commit |merge |final )?(code( you write| (or|and) comment)?|file( you (edit|touch))?|codebase|project|repo|repository|anything|anywhere)$/,
    "the code",
    NOT_DOCS,
  ],
  [/^(doc|documentation)( file)?$/, "the docs", DOCS],
  [/^lock ?(file)?$/, "lockfiles", ["{package-lock.json,pnpm-lock.yaml,bun.lockb,go.sum,*.lock}"]],
  [/^(database |db )?migration( file)?$/, "migrations", ["{migrations,migrate}/", "**/alembic/versions/"]],
  [
    /^(ci( \/ cd)?|github actions?|github)( workflow| config| configuration| pipelines?)( file)?$|^workflow file$/,
    "CI workflows",
    [".github/workflows/", ".gitlab-ci.yml"],
  ],
  [/^(env|environment|dotenv) file$/, "`.env` files", ENV],
  [/^vendored( code| file| dependency)$/, "vendored code", ["{vendor,third_party}/"]],
  [/^(test )?snapshots?( file)?$/, "snapshots", ["*.snap", "__snapshots__/"]],
  [/^dependency$/, "the dependencies", ["{package.json,pyproject.toml,Cargo.toml,go.mod,Gemfile,composer.json}"]],
  [/^changeset( file)?$/, "a changeset", [".changeset/"]],
  ...Object.entries(LANGUAGES).map(([name, glob]): [RegExp, string, string[]] => [
    new RegExp(`^${name}( source)?( code| file| script| module)?$`),
    `${name} files`,
    [glob],
  ]),
];

/** A path that isn't where the instruction's folder or the root has it may be at any depth. */
function globsOf(path: string, { folder, exists }: ProjectOutline): string[] {
  const glob = path
    .replace(/<[^>]*>|\{\w+\}|\.\.\./g, "*")
    .replace(/^\.?\/(?=.)/, "")
    .replace(/\/\*{1,2}(\/\*)?$/, "/");
  if (/^\.env\.?\*$/.test(glob)) return ENV;
  if (/^(~|\/(etc|usr|var|home|opt)\/)/.test(path)) return [path];
  // A leading slash would take in the project's own `tmp/`, which is the usual alternative.
  if (/^\/tmp\b/.test(path)) return [path, `!.${path}/`.replace(/\/+$/, "/")];
  if (!/\/./.test(glob) || glob.startsWith("**")) return [/^\.?\//.test(path) ? `/${join(folder, glob)}` : glob];
  const fixed = glob.replace(/(^|\/)[^/]*[*{].*/, "");
  if (fixed && exists(join(folder, fixed))) return [join(folder, glob)];
  return [fixed && exists(fixed) ? glob : `**/${glob}`];
}

const isPathList = onlyWords(
  "file folder directory dir package module anything everything code source content contents in inside within under of from at root this that these those end matching name itself schema project compiled build output autogenerate generate vendored existing lock lockfile migration config configuration test workflow script",
);
/** "Generated code in `src/`" is a part of that folder, not all of it. */
const SOME_OF =
  /\b(generate|autogenerate|vendored|compiled|config|configuration|test|migration)\b.* (in|inside|within|under) </;
const BROAD = /^(\*\*\/)?(src|lib|app|apps|packages)\/?$/;
/** A bare word in code style is a path if the phrase says so, or if it is one of these. */
const FOLDER = /^(dist|build|vendor|target|out|generated|migrations|public|src|lib|tests?|docs|scripts|coverage)$/;

/** The files that a noun phrase names. */
export function placeOf(phrase: string, { sentence, here }: Instruction): FileSelection | undefined {
  const noun = phrase.replace(/\b(an?|the|any|all|our|this|your|existing|every) /g, "").trim();
  const named = NAMED.find(([regex]) => regex.test(noun));
  if (named) return { name: named[1], globs: named[2] };
  const paths = sentence.literalsIn(phrase);
  const saysPath = /\b(file|folder|directory|dir)\b/.test(phrase);
  const isPath = (path: string) =>
    sentence.literalsIn(phrase, "p").includes(path) ||
    (/^[\w./*-]+$/.test(path) && (saysPath || FOLDER.test(path) || here.exists(join(here.folder, path))));
  // `docs/<locale>/` is some of the folders in docs, and no glob says which.
  if (paths.some((path) => /\/<\w+>[/*]*$/.test(path))) return undefined;
  if (paths.length === 0 || !paths.every(isPath) || !isPathList(phrase)) return undefined;
  const isKind = /> file\b/.test(phrase);
  const globs = paths.flatMap((path) =>
    isKind && path === ".env" ? ENV : globsOf(EXTENSION.test(path) ? `*${path}` : path, here),
  );
  return SOME_OF.test(phrase) && globs.some((glob) => BROAD.test(glob))
    ? undefined
    : { globs, name: listed(paths, "and") };
}

/** Several noun phrases, such as "tests or `scripts/`". All must be understood. */
export function placesOf(phrase: string, instruction: Instruction): FileSelection | undefined {
  const whole = placeOf(phrase, instruction);
  const parts = whole ? [whole] : phrase.split(/ (?:, )?(?:and|or) | , /).map((part) => placeOf(part, instruction));
  if (parts.includes(undefined)) return undefined;
  return { globs: parts.flatMap((part) => part?.globs ?? []), name: parts.map((part) => part?.name).join(" and ") };
}

/** A file that the glob matches. */
export function fileIn(glob: string, folder: string, extension = "ts"): string {
  const path = glob
    .replace(/\{([^,}]*)[^}]*\}/g, "$1")
    .replace(/\[(.)[^\]]*\]/g, "$1")
    .replace(/\*\*\//g, "")
    .replace(/^\*\*$/, "src/")
    .replace(/\.\*$/, `.${extension}`)
    .replace(/\*+|\?/g, (wild) => (wild === "?" ? "x" : "example"))
    .replace(/^\/(?!etc|usr|var|home|opt|tmp)/, "");
  const isFolder = /\/$|(^|\/)([a-z_][\w-]*|\.git(hub)?)$/.test(path);
  const file = isFolder ? join(path, `example.${extension}`) : path;
  return /^[~/]/.test(file) || file.startsWith(`${folder}/`) ? file : join(folder, file);
}
