import { wildcard } from "../../core/match/wildcard.ts";
import { memoText } from "../../core/memo.ts";
import { isKnown } from "../expansion/holes.ts";
import { checkLength, LIMITS } from "../limits.ts";
import { booleanOf, concatenated, itemsOf, textOf, truthOf, type Value } from "./values.ts";

const isNumber = (text: string) => /^-?\d{1,15}$/.test(text);

const likeTest = memoText((pattern) => wildcard(pattern.toLowerCase()));

export function isLike(text: string, pattern: string): boolean {
  return likeTest(pattern)(text.toLowerCase());
}

/** Only a pattern that repeats at most one character is compiled, so that matching it can't take long. */
function regexOf(pattern: string, flags: string, text: string): RegExp | undefined {
  const syntax = pattern.replace(/\\[^AZzpPk]/g, "x");
  const repeats = syntax.match(/[*+?{]/g)?.length ?? 0;
  if (/\\|\)[*+?{]|\(\?/.test(syntax) || repeats > (text.length > 500 ? 0 : 1) || pattern.length > 200)
    return undefined;
  if ((syntax.match(/\(/g)?.length ?? 0) > 4) return undefined;
  try {
    return new RegExp(pattern, flags);
  } catch {
    return undefined;
  }
}

export function replacedAll(text: string, pattern: string | RegExp, replacement: string): string | undefined {
  const most = (text.split(pattern).length + 1) * replacement.length;
  if (most > LIMITS.length || /\$[`'_{+0]/.test(replacement)) return undefined;
  return checkLength(text.replaceAll(pattern, replacement));
}

function compared(operator: string, left: string, right: string, exact: boolean): boolean | undefined {
  const [a, b] = exact ? [left, right] : [left.toLowerCase(), right.toLowerCase()];
  if (operator === "eq") return a === b;
  if (operator === "like") return wildcard(b)(a);
  if (operator === "match") {
    const regex = regexOf(right, exact ? "" : "i", left);
    // A file's path has forward slashes here, and backslashes on Windows.
    return regex && (regex.test(left) || regex.test(left.replaceAll("/", "\\")));
  }
  if (!isNumber(a) || !isNumber(b)) return undefined;
  const difference = Number(a) - Number(b);
  return { lt: difference < 0, le: difference <= 0, gt: difference > 0, ge: difference >= 0 }[operator];
}

function comparison(typed: string, left: Value, right: Value): Value | undefined {
  const [, letter, not, operator = ""] =
    /^-([ci])??(not)?(eq|[gl][et]|like|match|contains|in)$/.exec(typed.replace(/ne$/, "noteq")) ?? [];
  if (!operator) return undefined;
  const exact = letter === "c";
  const [list, item] = operator === "in" ? [right, left] : [left, right];
  const other = operator === "like" ? textOf(item).replaceAll("\\", "/") : textOf(item);
  const isMembership = operator === "in" || operator === "contains";
  const items = itemsOf(list);
  const results = items.map((each) => compared(isMembership ? "eq" : operator, each, other, exact));
  if (results.includes(undefined) || (items.length === 0 && !isMembership)) return undefined;
  if (isMembership || typeof left === "string") return booleanOf(results.includes(true) !== Boolean(not));
  // With a list on its left, a comparison filters it.
  return items.filter((_, index) => results[index] !== Boolean(not));
}

function arithmetic(operator: string, a: number, b: number): Value | undefined {
  if (operator !== "..") return { "+": a + b, "-": a - b, "*": a * b, "%": a % b }[operator]?.toString();
  if (Math.abs(b - a) >= LIMITS.words) return undefined;
  return Array.from({ length: Math.abs(b - a) + 1 }, (_, step) => String(a < b ? a + step : a - step));
}

function formatted(format: string, values: string[]): string | undefined {
  if (/\{\d+[,:]|\{\{/.test(format)) return undefined;
  const pieces = format.split(/\{(\d+)\}/).map((piece, index) => (index % 2 ? (values[Number(piece)] ?? "") : piece));
  return textOf(pieces, "");
}

/** `unknown` makes a hole. `joinsText` says that the left side is text, even if it has only digits. */
export function operate(operator: string, left: Value, right: Value, unknown: () => string, joinsText = false): Value {
  const [a, b] = [textOf(left), textOf(right)];
  if (!joinsText && typeof left === "string" && isNumber(a) && isNumber(b)) {
    const result = arithmetic(operator, Number(a), Number(b));
    if (result !== undefined) return result;
  }
  if (operator === "+") return typeof left === "string" ? checkLength(a + b) : concatenated([left, itemsOf(right)]);
  if (operator === "-join") return textOf(left, b);
  if (operator === "-f") return formatted(a, itemsOf(right)) ?? unknown();
  if (operator === "-as") return left;
  if (operator === "??") return itemsOf(left).length > 0 ? left : right;
  const [pattern = "", replacement = ""] = itemsOf(right);
  const flags = operator.startsWith("-c") ? "g" : "gi";
  if (operator.endsWith("replace")) {
    const edit = (text: string) => {
      const regex = isKnown(text + pattern) ? regexOf(pattern, flags, text) : undefined;
      return regex && replacedAll(text, regex, replacement);
    };
    const edited = itemsOf(left).map(edit);
    // The replacement stays in the unknown text, where a rule on what is added can see it.
    if (edited.includes(undefined)) return unknown() + replacement + unknown();
    return typeof left === "string" ? (edited[0] as string) : (edited as string[]);
  }
  if (!isKnown(a + b)) return unknown();
  if (operator === "-xor") return booleanOf(truthOf(left) !== truthOf(right));
  if (!operator.endsWith("split")) return comparison(operator, left, right) ?? unknown();
  const regex = typeof right === "string" ? regexOf(pattern, flags, a) : undefined;
  return regex ? itemsOf(left).flatMap((text) => text.split(regex).map((piece) => piece ?? "")) : unknown();
}
