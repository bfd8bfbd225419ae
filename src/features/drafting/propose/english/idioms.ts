import { LANGUAGES } from "../places.ts";

/** Source text to look for. */
export interface Needle {
  name: string;
  regex: string;
  sample: string;
  /** The files in which it has this meaning. */
  files?: string;
  /** It is written in comments, so they don't excuse it. */
  inComments?: boolean;
  /** It is so common that a rule against it is usually meant for just some cases. */
  common?: boolean;
}

const { typescript: TS, javascript: JS, python: PY, rust: RS, go: GO, css: CSS } = LANGUAGES;
const raw = String.raw;

/** Each has the literals and the words that name it. A keyword needs its syntax, or any sentence with that word would match. */
const IDIOMS: [RegExp, Needle][] = [
  [
    /^(code )?comment$/,
    { name: "comments", regex: raw`^\s*(//(?![/!]|\s*(@|go:))|/\*|# )`, sample: "// Adds one.", inComments: true },
  ],
  [
    /^\.\.\/\.\.\/?(\.\.\.)?$/,
    { name: "`../../` imports", regex: raw`\bfrom\s+["']\.\./\.\./`, sample: 'import a from "../../a";', files: JS },
  ],
  [
    /^(alias import|import alias(es)?|aliased import)$/,
    {
      name: "aliased imports",
      regex: raw`\bimport\s*(type\s*)?\{[^}]*\w\s+as\s+\w`,
      sample: 'import { a as b } from "c";',
      files: JS,
    },
  ],
  [
    /^let$/,
    { name: "`let`", regex: raw`(^|[;({])\s*let\s+[\w$[{]`, sample: "let total = 0;", files: JS, common: true },
  ],
  [/^else$/, { name: "`else`", regex: raw`(^|\})\s*else\b`, sample: "} else {", common: true }],
  [
    /^(sleep|sleeps)$/,
    { name: "sleeps", regex: raw`(?i)\b(sleep|waitForTimeout|Task\.Delay)\(`, sample: "sleep(1)", common: true },
  ],
  [
    /^(inline|dynamic) import$/,
    { name: "dynamic imports", regex: raw`(?<![\w.])import\(`, sample: 'await import("./a.js");', files: JS },
  ],
  [/^jsdoc( comment)?$/, { name: "JSDoc", regex: raw`^\s*/\*\*`, sample: "/** Adds. */", files: JS, inComments: true }],
  [
    /^trailing (whitespace|spaces?)$/,
    { name: "trailing whitespace", regex: raw`\S[ \t]+$`, sample: "total = 1 ", inComments: true },
  ],
  [
    /^((merge )?conflict markers?|<{7})$/,
    { name: "conflict markers", regex: "^<{7} ", sample: "<<<<<<< HEAD", inComments: true },
  ],
  [
    /^class$/,
    {
      name: "classes",
      regex: raw`^\s*(export\s+)?(default\s+)?(abstract\s+)?class\s+\w`,
      sample: "export class Store {}",
      files: JS,
      common: true,
    },
  ],
  [
    /^(: ?)?any( type)?$/,
    { name: "`any`", regex: raw`(:|\bas|[<,|&]|=>?)\s*any\b(?![\w(-]|\s+[a-z])`, sample: "let value: any;", files: TS },
  ],
  [/^var$/, { name: "`var`", regex: raw`(^|[;({])\s*(export\s+)?var\s+[\w$[{]`, sample: "var total = 0;", files: JS }],
  [/^(typescript )?enum$/, { name: "`enum`", regex: raw`\benum\s+\w+\s*\{`, sample: "enum Colour { Red }", files: TS }],
  [
    /^namespace$/,
    { name: "`namespace`", regex: raw`\bnamespace\s+[\w.]+\s*\{`, sample: "namespace Shapes {}", files: TS },
  ],
  [
    /^(require(\(\))?|commonjs)$/,
    {
      name: "`require`",
      regex: raw`(?<![\w.])require\(|\bmodule\.exports\b`,
      sample: 'const fs = require("fs");',
      files: JS,
    },
  ],
  [
    /^(default export|export default)$/,
    { name: "default exports", regex: raw`^\s*export\s+default\b`, sample: "export default page;", files: JS },
  ],
  [
    /^console(\.\*| statement| call| log| method)?$/,
    { name: "`console`", regex: raw`\bconsole\.\w+\(`, sample: "console.log(value);", files: JS },
  ],
  [
    /^(type assertion|as (cast|assertion|type assertion))$/,
    {
      name: "type assertions",
      regex: raw`^(?!\s*(import|export)\b|\s*(type )?\w+ as \w+,?$).*[\w)\]}] as ([A-Z]\w*|any|unknown|string|number)\s*([;,.)<[]|$)`,
      sample: "const user = data as User;",
      files: TS,
    },
  ],
  [
    /^((hardcode|raw) (hex )?|hex )colou?rs?( values?| code)?$/,
    {
      name: "hex colours",
      regex: raw`(:\s*|["'[])#([\da-fA-F]{6}|[\da-fA-F]{3})\b`,
      sample: '<p color="#ff0000" />',
      files: "*.{tsx,jsx,vue,svelte}",
    },
  ],
  [
    /^(skip|focused) test$/,
    {
      name: "skipped tests",
      regex: raw`\b(it|test|describe)\.(skip|only)\(|@pytest\.mark\.skip\b`,
      sample: 'it.skip("adds", run);',
    },
  ],
  [/^debugger$/, { name: "`debugger`", regex: raw`^\s*debugger\b`, sample: "debugger;", files: JS }],
  [/^==$/, { name: "`==`", regex: raw`[^=!<>]==(?!=)`, sample: "if (a == b) stop();", files: JS }],
  [
    /^non-null assertion$/,
    { name: "non-null assertions", regex: raw`[\w)\]]![.[);,]`, sample: "user!.name;", files: TS },
  ],
  [
    /^inline style$/,
    {
      name: "inline styles",
      regex: raw`\sstyle=["{]`,
      sample: "<p style={{ margin: 0 }} />",
      files: "*.{tsx,jsx,html,vue,svelte}",
    },
  ],
  [
    /^class component$/,
    {
      name: "class components",
      regex: raw`\bextends\s+(React\.)?(Pure)?Component\b`,
      sample: "class Page extends Component {}",
      files: JS,
    },
  ],
  [
    /^(barrel (file|export)|export \*( from)?)$/,
    { name: "`export *`", regex: raw`^\s*export\s+\*`, sample: 'export * from "./a";', files: JS },
  ],
  [
    /^!important$/,
    {
      name: "`!important`",
      regex: raw`!\s*important\b`,
      sample: "p { margin: 0 !important; }",
      files: `${CSS?.slice(0, -1)},vue,svelte,tsx,jsx,html}`,
    },
  ],
  [
    /^print(\(\))?$/,
    { name: "`print`", regex: raw`(?<![\w.]|def )print\(`, sample: "print(value)", files: "*.{py,swift,dart}" },
  ],
  [/^(bare except:?|except:)$/, { name: "bare `except:`", regex: raw`^\s*except\s*:`, sample: "except:", files: PY }],
  [
    /^((wildcard|star) import|(from \S+ )?import \*)$/,
    {
      name: "wildcard imports",
      regex: raw`^\s*(from\s+\S+\s+import\s+\*|import\s+[\w.]+\.\*|import\s+(type\s+)?\*\s+as\b)`,
      sample: "from os import *",
      files: "*.{py,java,kt,ts,tsx,js}",
    },
  ],
  [
    /^relative import$/,
    {
      name: "relative imports",
      regex: raw`^\s*from\s+\.+[\w.]*\s+import\b|\bfrom\s+["']\.\.?/`,
      sample: "from .models import User",
      files: "*.{py,ts,tsx,js,jsx}",
    },
  ],
  [
    /^\.?unwrap(\(\))?$/,
    { name: "`unwrap()`", regex: raw`\.unwrap\(\)`, sample: "let value = result.unwrap();", files: RS },
  ],
  [
    /^\.?expect\((\.\.\.|"[^"]*")?\)$/,
    { name: "`expect()`", regex: raw`\.expect\(`, sample: 'let value = result.expect("set");', files: RS },
  ],
  [
    /^unsafe( block| code| rust)?$/,
    { name: "`unsafe`", regex: raw`\bunsafe\s*(\{|fn\b|impl\b)`, sample: "unsafe { run() }", files: RS },
  ],
  [
    /^panic(\(\))?$/,
    {
      name: "`panic`",
      regex: raw`(?<![\w.])panic!?\(`,
      sample: 'panic("no")',
      files: `*.{${GO?.slice(2)},${RS?.slice(2)}}`,
    },
  ],
  [
    /^emoji$/,
    { name: "emoji", regex: raw`\p{Emoji_Presentation}`, sample: "done \u2705", inComments: true, common: true },
  ],
  [
    /^em[ -]?dash(es)?$/,
    { name: "em dashes", regex: raw`\u2014`, sample: "one \u2014 two", inComments: true, common: true },
  ],
];

export function idiomOf(name: string): Needle | undefined {
  return IDIOMS.find(([regex]) => regex.test(name))?.[1];
}

export const SECRETS: Needle = {
  name: "secrets",
  regex: raw`(?i)(api_?key|secret|token|passw(or)?d)\w*["']?\s*[:=]\s*["'](?=[^"'\s]*\d)[\w+/=.!@#-]{8,}["']|\b(sk-|[sr]k_(live|test)_|gh[pousr]_|AKIA|xox[bp]-)[\w-]{16,}`,
  sample: 'const apiKey = "example-0123456789";',
  inComments: true,
};
