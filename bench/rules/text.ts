import type { Rule } from "./rule.ts";

export const SOURCE_FILE = "src/services/loaders.ts";
export const FORBIDDEN_LINE = "debugger;";

const PATTERNS = [
  /\bconsole\.(log|debug|trace)\s*\(/,
  /:\s*any\b/,
  /\bas\s+(any|unknown\s+as)\b/,
  /@ts-(ignore|nocheck)/,
  /eslint-disable(?!-next-line)/,
  /\bvar\s+\w+\s*=/,
  /\beval\s*\(/,
  /new\s+Function\s*\(/,
  /\.(innerHTML|outerHTML)\s*=/,
  /dangerouslySetInnerHTML/,
  /\b(it|test|describe)\.(only|skip)\s*\(/,
  /catch\s*(\([^)]*\))?\s*\{\s*\}/,
  /\b(todo|fixme|hack)\b(?!\(#\d+\))/i,
  /(api[_-]?key|secret|password|token)\s*[:=]\s*["'][^"'\s]{8,}["']/i,
  /\bAKIA[0-9A-Z]{16}\b/,
  /\bgh[pousr]_[A-Za-z0-9]{36}\b/,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----/,
  /http:\/\/(?!localhost)[\w.-]+/,
  /\b\d{1,3}(\.\d{1,3}){3}:\d{2,5}\b/,
  /["']\/(Users|home)\/\w+\//,
  /\bprocess\.env\.[A-Z_]+/,
  /\bprocess\.exit\s*\(/,
  /\brequire\s*\(\s*["']/,
  /from\s+["'](lodash|moment|request)["']/,
  /from\s+["'](\.\.\/){3,}/,
  /\bexport\s+default\b/,
  /\bimport\s+\*\s+as\s+\w+/,
  /\b(readFile|writeFile|exec)Sync\s*\(/,
  /\bMath\.random\s*\(/,
  /new Date\(\s*\)|\bDate\.now\(\)/,
  /select\s+\*\s+from\b/i,
  /\.query\(\s*`[^`]*\$\{/,
  /\b(drop|truncate)\s+table\b/i,
  /[^=!<>]==[^=]/,
  /\bthrow\s+["'`]/,
  /createHash\(\s*["'](md5|sha1)["']/,
  /rejectUnauthorized\s*:\s*false/,
  /\b(class|function)\s+\w+(V2|Enhanced|Improved|Legacy)\b/,
  /\/\/\s*\.\.\.\s*(rest of|existing) (the )?code/i,
  /\bdebugger\b/,
];

/** Every one covers `SOURCE_FILE`. */
export function textRules(): Rule[] {
  return PATTERNS.map(({ source, ignoreCase }, index) => ({
    statement: `Follow point ${index + 1} of the style guide`,
    when: { write: "src/**/*.ts", text: ignoreCase ? `(?i)${source}` : source },
  }));
}
