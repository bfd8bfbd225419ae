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
    /^(inline|dynamic) import$/,
    { name: "dynamic imports", regex: raw`(?<![\w.])import\(`, sample: 'await import("./a.js");', files: JS },
  ],
  [
    /^(: ?)?any( type)?$/,
    {
      name: "`any`",
      regex: raw`(:|\bas|[<,|&]|=>?)\s*any\b(?![\w(-]| +(?!as\b)[A-Za-z])`,
      sample: "let value: any;",
      files: TS,
    },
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
      regex: raw`(?<![\w.#$])require\(|\bmodule\.exports\b`,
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
  [/^debugger$/, { name: "`debugger`", regex: raw`^\s*debugger\b`, sample: "debugger;", files: JS }],
  [
    /^non-null assertion$/,
    { name: "non-null assertions", regex: raw`[\w)\]]![.[);,]`, sample: "user!.name;", files: TS },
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
