import { LIBRARIES, PROGRAMS, SUB_COMMANDS, WORDLIKE_PROGRAMS } from "../programs.ts";
import { stem } from "./words.ts";

/** A command, an option, a path, source text, or a bare word that may be any of them. */
export type LiteralKind = "c" | "o" | "p" | "t" | "w";

const EXTENSIONS =
  "[cm]?[jt]sx?|json[c5l]?|ya?ml|toml|mdx?|mdc|txt|rst|lockb?|py|pyi|rs|go|mod|sum|rb|java|kts?|swift|php|cs|csproj|c|h|cpp|hpp|sh|sql|s?css|html|vue|svelte|xml|ini|cfg|conf|proto|prisma|graphql|snap|pem|tf|tfvars|tfstate|csv|db|sqlite3?|gradle|pbxproj|xcodeproj|plist|dart|exs?|ipynb|po";
const FILE = new RegExp(
  `^[\\w.*{},<>@[\\]-]*\\.(${EXTENSIONS}|\\{[\\w,]+\\})$|^(Makefile|Dockerfile|Gemfile|LICENSE|VERSION|CODEOWNERS|CHANGELOG|README|CONTRIBUTING|node_modules)$`,
);
/** Stands for all files of that type, as in "any `.proto` file". */
export const EXTENSION = new RegExp(`^(\\.(d|g|gen|generated|test|spec|pb))?\\.(${EXTENSIONS})$`);
/** `.env` is a file, but `.only` and `.unwrap` are code. */
const DOTFILE =
  /^\.(env|git|\w*(rc|ignore|config)\b|\w+-version|claude|cursor|venv|vscode|idea|husky|changeset|next|DS_Store|ssh|aws)[\w.*-]*$/;
/** Plain words with an option, or three of them, that don't start as a statement does. */
const ANY_COMMAND =
  /^(?!(import|from|export|use|as|is|new|throw|return|raise|await|async|pub|const|let|var|if|for|not|extern|public|private|static|unsafe|drop|select|order|group|no|the|a|type|class|def|fn)\b)[a-z][\w-]+( [a-z][\w:-]*)*( [a-z][\w:-]* [a-z][\w:-]*$| --?[a-z])/;
/** An unknown program with a usual sub-command. */
const TASK =
  /^(?!import|export|await|return|new)[a-z][\w-]+ (build|deploy|generate|install|lint|migrate|publish|push|run|sync|test)$/;
const PRODUCT =
  /^(node|next|nuxt|vue|react|three|express|moment|d3|chart)\.js$|^(res|response|req|request|resp)\.\w+$/i;

function kindOf(text: string): LiteralKind {
  const [first = "", ...rest] = text.replace(/^([A-Z_]+=\S*\s+)+/, "").split(/\s+/);
  const isProgram = PROGRAMS.has(first) || WORDLIKE_PROGRAMS.has(first) || ANY_COMMAND.test(text) || TASK.test(text);
  if (/^--?[A-Za-z][\w-]*(=\S*)?$/.test(first)) return "o";
  if (
    /^(\.\/[\w./-]+|[\w./-]+\.sh|bin\/[\w-]+)$/.test(first) &&
    (rest.length > 0 || /^\.\/.*(\.sh|\/[\w-]+)$|^\.\/[\w-]+$/.test(first))
  )
    return "c";
  if (rest.length > 0) return isProgram && !/\(|^go func\b| = /.test(text.replace(/"[^"]*"|'[^']*'/g, "")) ? "c" : "t";
  if (PROGRAMS.has(text) || /^(bin|scripts?)\/[\w-]+$/.test(text)) return "c";
  if (PRODUCT.test(text)) return "t";
  if (FILE.test(text) || DOTFILE.test(text) || /^\*\.\w+$/.test(text)) return "p";
  if (
    /^(?!@|\.\.\/|\/[/*])[\w.~*{},<>[\]-]*\/[\w./*{},<>[\]@-]*$/.test(text) &&
    !/^<|>$/.test(text.replace(/<\w+>/g, ""))
  )
    return "p";
  return /^[a-z][a-z\d-]*$/.test(text) ? "w" : "t";
}

const BARE = new RegExp(
  [
    // A program, with its sub-command and options.
    `\\b(?:${[...PROGRAMS].join("|")})(?![\\w/-]|\\.\\w)(?: pip)?(?: run [\\w:-]+| (?:${SUB_COMMANDS})\\b)?(?: --?[a-z][\\w-]*)*`,
    `\\b(?:${[...LIBRARIES].join("|")})(?![\\w/-]|\\.\\w)`,
    String.raw`\bbundle exec\b`,
    String.raw`(?<![\w-])(?:--[a-z]|react-)[\w-]+`,
    // A word with a dot, a slash or a call in it, and the names of well-known files.
    String.raw`(?<![\w/.@-])(?:@[a-z][\w/-]+|[\w.*~/-]*(?:\w\(\)|\.[a-z*][\w*]*(?:\(\))?|[\w*]/(?![\w*.])|/\*+)|(?:src|lib|app|docs|tests?|packages|scripts|\.\w+)/[\w./*-]*\w|node_modules|CHANGELOG|README|CONTRIBUTING|TODO|FIXME)(?![\w/-]|\.\w)`,
  ].join("|"),
  "gi",
);
const ABBREVIATION = /^(e\.g|i\.e|etc|vs)$/i;
/** The linter's rule that is cited for an instruction is no part of it. */
const LINT_RULE = /\(`(@?[\w-]+\/)?(no|prefer|enforce|consistent|require)-[a-z-]+`\)/g;
/** Quotation marks hold prose more often than code, so only one word that has a sign of code counts. */
const QUOTED_CODE = /^(any|(?=\S*(\w[._(/]|--|@))\S+)$/;
/** "`api/` has a config but does not use X" describes `api/`. Once stemmed, its second half would read as an order. */
const DESCRIPTION = /((?:^|\| |[.;] )\0\d+\0 [^.;|]*?(?:,| and| but)) does(?= not\b|n'?t\b)/g;
const MARK = /<([cotpw])(\d+)>/g;
const HIDDEN = /\0(\d+)\0/g;

/** An instruction in a form that patterns can read: lower-case stems, with each literal replaced by a mark such as `<c0>`. */
export class Sentence {
  readonly text: string;
  private readonly literals: { kind: LiteralKind; text: string }[] = [];

  constructor(written: string) {
    const hide = (text: string, kind = kindOf(text)) => `\0${this.literals.push({ kind, text }) - 1}\0`;
    const marked = written
      .replaceAll("\0", "")
      .replace(/[\u2018\u2019]/g, "'")
      .replace(/[\u201c\u201d]/g, '"')
      .replace(/\[`?([^\][]*?)`?\]\((?:\.\/)?([^)\s#]*)[^)]*\)/g, (_, label, to) =>
        /^[\w./-]+\.\w+$/.test(to) ? `\`${to}\`` : label,
      )
      .replace(LINT_RULE, "")
      .replace(/`(\.[a-z]{2,4})`(?= files?\b)/g, (whole, name) => (DOTFILE.test(name) ? whole : `\`*${name}\``))
      .replace(
        /(`+)(.+?)\1|(?<=^|[\s(])"([^"`]{2,60})"|(?<=^|[\s(])'([^'`\s]{2,60})'/g,
        (whole, __, code, double, single) =>
          code === undefined && !QUOTED_CODE.test(double ?? single) && !PROGRAMS.has((double ?? single).split(" ")[0])
            ? whole
            : hide((code ?? double ?? single).trim().replace(/^\$ /, "")),
      )
      .replace(/(?<![\w/*.])(\*{1,3}|_{1,2})(?=[^\s*./])|(?<=[^\s*/])(\*{1,3}|_{1,2})(?![\w/*]|\.\w)/g, "")
      .replace(/<\/?[a-z][\w-]*>|(?<![\w./-])[A-Z][a-z]\w*(?:\.[A-Z]\w+)+\b(?!\.\w|\()/g, (name) => hide(name))
      .replace(BARE, (text) => {
        const [first = ""] = text.split(" ");
        const isName = PROGRAMS.has(first.toLowerCase()) || LIBRARIES.has(first.toLowerCase());
        if (ABBREVIATION.test(text) || /^[\d.]+$/.test(text)) return text;
        if (/^(changelog|readme|contributing)$/i.test(text)) return hide(`${text.toUpperCase()}.md`);
        return hide(isName ? text.replace(first, first.toLowerCase()) : text);
      });
    const text = marked
      .toLowerCase()
      .replace(/\b(e\.g|i\.e|etc|vs)\./g, (_, word) => word.replace(".", ""))
      .replace(DESCRIPTION, "$1 that does")
      .replace(/\bcan'?t\b|\bcannot\b/g, "can not")
      .replace(/\b(do|does|should|must|is|are)n'?t\b/g, "$1 not")
      .replace(/'(re|ve|s)\b/g, (_, end) => ({ re: " is", ve: " have" })[end as string] ?? "")
      .replace(/\bpull[ -]request/g, "pr")
      .replace(/\bprior to\b/g, "before")
      .replace(/\b(hard|auto|type)[ -](?=cod|generat|check)/g, "$1")
      .replace(/\bauto-?(commit|push)\b/g, "$1 automatically")
      .replace(/\b(force|hand|re|read|off)-(?=[a-z])/g, (_, word) => (word === "re" ? word : `${word} `))
      .replace(/[\u2013\u2014\u2192]| --? | ->|=>/g, " ; ")
      .replace(/&|(?<=\0) \+ (?=\0)/g, " and ")
      .replace(/[<>]|[^\0-\x7f]/g, " ")
      .replace(/[a-z]+/g, stem)
      .replace(HIDDEN, (_, index) => ` <${this.literals[index]?.kind}${index}> `)
      .replace(/[,:;()!?/]|\.(?!\w)/g, " $& ")
      .replace(/\s+/g, " ")
      .trim();
    // V8 compiles a regex anew for two-byte strings, which a slice of a file with one dash or emoji remains.
    this.text = Buffer.from(text, "latin1").toString("latin1");
  }

  /** The literals that a phrase marks, of these kinds. */
  literalsIn(phrase: string, kinds = "cotpw"): string[] {
    return [...phrase.matchAll(MARK)]
      .filter(([, kind = ""]) => kinds.includes(kind))
      .map(([, , index]) => this.literals[Number(index)]?.text ?? "");
  }
}
