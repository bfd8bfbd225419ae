import { escapeRegex } from "../../../core/match/regex.ts";
import { idiomOf, type Needle } from "./english/idioms.ts";
import { LANGUAGES } from "./places.ts";
import { LIBRARIES } from "./programs.ts";

const raw = String.raw;
const GAP = /\.\.\.|\u2026|<[a-z][\w -]*>(?!$)|(?<=[\w.:])\*|^\*(?=[\w-])|(?<![\w.-])[XT](?![\w.-])/;
/** Everyday keywords and types: "not `float`" is about one case, and these have no syntax that sets a bad use apart. */
const EVERYDAY =
  /^(as|is|if|else|for|while|switch|try|catch|throw|return|new|this|self|let|const|class|function|async|await|type|interface|struct|record|null|nil|none|undefined|true|false|string|str|number|int|float|double|bool|boolean|object|unknown|void|list|dict|map|set|array|error|exception|id|name|data|default|static|public|private|import|export|main|master|test|div|span|cat|ls|head|tail|(camel|pascal|snake|kebab)[_-]?case|read|write|edit|bash|glob|task)$/i;

const escaped = (text: string) =>
  escapeRegex(text)
    .replace(/["']/g, `["']`)
    .replace(/(?<=\w)\s+(?=\w)/g, "\0")
    .replace(/\s+/g, raw`\s*`)
    .replaceAll("\0", raw`\s+`);

/** Where a library is imported, in the usual languages. If one of its sub-paths is `wanted`, they are left alone. */
export function importOf(name: string, wanted: string[]): Needle {
  const isExact = wanted.some((each) => each.startsWith(`${name}/`));
  const module = escaped(name.replace(/\/?\*$|\/$/, ""));
  return {
    name: `\`${name}\``,
    regex: raw`\b(from|import|require\(|import\()\s*["']${module}["'${isExact ? "" : "/"}]|^\s*(from|import|use|using)\s+${module}\b(?!\s+from)|^\s*(\w+ )?"${module}"$`,
    sample: `import value from "${name.replace(/\/?\*$|\/$/, "")}";`,
  };
}

/** Where one of the project's folders is imported: by a relative path, an alias or a dotted name. */
export function importFromFolder(path: string): Needle {
  const folder = path.replace(/^src\/(?=\w)|\/\**$/g, "");
  const dotted = escaped(folder.replaceAll("/", "."));
  return {
    name: `imports from \`${path}\``,
    regex: raw`\b(from|import|require\(|import\()\s*["']((\.\.?/)+|[@~#]/?)?(src/)?${escaped(folder)}["'/]|^\s*(from|import)\s+[\w.]*\b${dotted}\b(?!\s+from)`,
    sample: `import value from "../${folder}/value";`,
  };
}

/** How to find a literal in source text; undefined if it would be found everywhere. */
export function needleOf(literal: string, isCall: boolean, wanted: string[]): Needle | undefined {
  const idiom = idiomOf(literal);
  if (idiom) return idiom;
  const name = `\`${literal}\``;
  if (EVERYDAY.test(literal) || !/[A-Za-z]{2}|^<{7}$/.test(literal)) return undefined;
  if (
    /^@?[a-z][a-z\d-]*(\/[\w/*-]+)?$/.test(literal) &&
    !/^@[^/]*$|^(eslint|biome|pylint|prettier)-|^no(qa|lint|sec)/.test(literal)
  ) {
    // Nothing says whether another bare word is a library, a program, a variable or a CSS class.
    if (isCall) return { name, regex: raw`(?<![\w.$/-])${escaped(literal)}\(`, sample: `${literal}(value)` };
    return LIBRARIES.has(literal) || literal.includes("/") ? importOf(literal, wanted) : undefined;
  }
  const tag = /^<([\w.-]+) ?\/?>$/.exec(literal)?.[1];
  if (tag)
    return { name, regex: raw`<${escaped(tag)}(?![\w.-])`, sample: `<${tag} />`, common: /^(div|span|p)$/.test(tag) };
  // What follows a call's bracket is an example of its arguments.
  const text = literal
    .replace(/^(\/\/|#) +(?=\S)/, "")
    .replace(/(?<=^(Optional|Union|List|Dict|Set|Tuple)\[).*/, "")
    .replace(/(?<=\(\w+:)[\w:]*\)$/, "")
    .replace(/\((\.\.\.|\u2026|[a-z]\w*)?\);?$/, "(");
  const parts = text.split(GAP);
  // A whole expression or several words are an example of what is forbidden, and not its only spelling.
  if (parts.length === 1 && /\s|["']|\(.+\).|^\w+:$/.test(text) && !/^(\/\/|#|@)|^(type|pragma):/.test(literal))
    return undefined;
  const body = parts
    .map((part) => escaped(part.trim()))
    .filter(Boolean)
    .join(".{0,200}");
  // A keyword argument may share its name with the function or variable that is meant.
  const notKeyword = /^[a-z_]+$/.test(text) ? raw`(?!(?<=[(,] ?)\w+(: |=[^=]))` : "";
  const start = /^\w/.test(parts[0] ?? "") ? raw`(?<![\w$])${notKeyword}` : "";
  const end = /\w$/.test(parts.at(-1) ?? "") ? raw`(?![\w$])` : "";
  const sample = parts.join("example") + (text.endsWith("(") ? ")" : "");
  // Python's typing names are imported bare.
  const bare = /^typing\.(\w+)/.exec(text)?.[1];
  if (bare)
    return {
      name,
      regex: raw`(?<![\w.])(typing\.)?${bare}\b(?<!\bimport .*)${/^[a-z]/.test(bare) ? raw`\(` : ""}`,
      sample: `value = ${bare}(int, raw)`,
      files: LANGUAGES.python,
    };
  const isDirective = /^[a-z]+: \w+$/.test(text);
  const inComments =
    isDirective ||
    text !== literal.replace(/\(.*\);?$/, "(") ||
    /^(@ts-|eslint|biome|pylint|prettier|no(qa|lint|sec)|type: ?ignore|pragma|TODO|FIXME|XXX|HACK|\/[/*])/.test(text);
  return {
    name,
    regex: start + body + end,
    sample: inComments && !/^\/[/*]/.test(sample) ? `// ${sample}` : sample,
    inComments,
    common: /^[A-Z]?[a-z]+$/.test(literal),
  };
}

/** Syntax that one language alone has. */
const LANGUAGE_SYNTAX: [RegExp, string | undefined][] = [
  [/^is (not )?null$|^nameof\b|^Task\.[A-Z]|\.ConfigureAwait\b/, "*.cs"],
  [/^#!?\[|^\w+!\(/, LANGUAGES.rust],
  [/^(fmt|ioutil|errors)\.[A-Z]/, LANGUAGES.go],
];

/** The files that an instruction is about, if one of its literals shows the language. */
export function languageOf(literals: string[]): string | undefined {
  return LANGUAGE_SYNTAX.find(([syntax]) => literals.some((each) => syntax.test(each)))?.[1];
}
