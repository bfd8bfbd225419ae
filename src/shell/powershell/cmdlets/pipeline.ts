import { escapeRegex } from "../../../core/match/regex.ts";
import { isKnown } from "../../expansion/holes.ts";
import { isPure, loneExpression } from "../expressions.ts";
import { isAnyFile, listingItem } from "../listing.ts";
import { callMethod, propertyOf } from "../members.ts";
import type { Expression } from "../parser/tree.ts";
import { itemsOf, NOTHING, type Stream, textOf, truthOf, type Value } from "../values.ts";
import { keyOf, writeVariable } from "../variables.ts";
import type { CmdletCall, Cmdlets } from "./cmdlet.ts";

const COMPARISONS = "EQ NE GT GE LT LE Like NotLike Match NotMatch Contains NotContains In NotIn".split(" ");

const literal = (value: Value): Expression =>
  typeof value === "string" ? { type: "text", parts: [value] } : { type: "list", items: value.map(literal) };

/** Some of the input's items, which are still files if those were. */
function subset({ input }: CmdletCall, items: () => string[]): Stream {
  return Object.assign(items, { holdsFiles: input?.holdsFiles });
}

/** The condition of `Where-Object`, in either of its forms, if it is one expression. */
function conditionOf(call: CmdletCall): Expression | undefined {
  const { args } = call;
  const block = call.block(args.get("property"));
  if (block) return block.body.length === 1 && block.body[0] ? loneExpression(block.body[0]) : undefined;
  const name = literal(args.text("property") ?? "");
  const left: Expression = { type: "member", target: { type: "variable", name: "_" }, name, source: "" };
  const operator = args.names().find((each) => COMPARISONS.some((known) => known.toLowerCase() === each));
  if (operator) return { type: "binary", operator: `-${operator}`, left, right: literal(args.get("value") ?? []) };
  return args.fits && args.get("value") === undefined ? left : undefined;
}

/** Globs, one of which a file's name must match to meet the condition. Undefined if it doesn't tell. */
function namesFor(node: Expression | undefined, call: CmdletCall): string[] | undefined {
  if (node?.type === "group" && node.body.length === 1) return namesFor(node.body.map(loneExpression)[0], call);
  if (node?.type !== "binary") return undefined;
  const { operator, left, right } = node;
  if (operator === "-and") return namesFor(left, call) ?? namesFor(right, call);
  if (operator === "-or") {
    const [a, b] = [namesFor(left, call), namesFor(right, call)];
    return a && b && [...a, ...b];
  }
  if (left.type !== "member" || left.target.type !== "variable" || keyOf(left.target.name) !== "$_") return undefined;
  const property = textOf(call.shell.value(left.name, call.scope)).toLowerCase();
  const values = itemsOf(call.shell.value(right, call.scope));
  if (!/^-[ci]?(eq|like|in)$/.test(operator) || !values.every(isKnown)) return undefined;
  return /^(name|processname|key)$/.test(property)
    ? values
    : property === "extension"
      ? values.map((value) => `*${value}`)
      : undefined;
}

function isAboutFullName(node: Expression): boolean {
  return (
    node.type === "binary" &&
    /^-not(like|match)$/.test(node.operator) &&
    node.left.type === "member" &&
    /\.fullname$/i.test(node.left.source)
  );
}

function where(call: CmdletCall): Stream {
  const { shell, args } = call;
  const condition = conditionOf(call);
  // Like `grep`, it shows some of the lines or the variables that it is given.
  const globs = isPure(condition) && !call.input?.holdsFiles ? namesFor(condition, call) : undefined;
  call.like(
    "grep",
    "-iE",
    globs?.map((glob) => `^${escapeRegex(glob).replaceAll("\\*", ".*")}`).join("|") ?? call.unknown(),
  );
  if (!condition || !isPure(condition)) {
    const items = call.items();
    const body = call.block(args.get("property"))?.body ?? [];
    shell.each(items, call.scope, (own) => shell.statements(body, own));
    return subset(call, () => items);
  }
  const scope = call.scope.fork({ shadowed: undefined });
  const mayHold = (item: string) => {
    writeVariable("_", item, scope);
    return truthOf(shell.value(condition, scope)) !== false;
  };
  // Of a folder that isn't listed, only what the condition says of the whole path is known.
  const mayHoldInside = (path: string) => !isAboutFullName(condition) || mayHold(path);
  const narrowed = (item: string) => {
    const { listing } = shell.objects.of(item);
    if (!listing) return mayHold(item) ? item : [];
    const only = listing.only ?? namesFor(condition, call);
    const test = (path: string) => (isAnyFile(path) ? mayHoldInside(path) : mayHold(path));
    return listingItem(shell, { ...listing, only, tests: [...listing.tests, test] });
  };
  return subset(call, () => call.items().flatMap(narrowed));
}

function forEach(call: CmdletCall): Stream {
  const { shell, scope, args, run } = call;
  const given = [args.get("process") ?? args.get("parallel"), ...args.rest].flatMap(itemsOf);
  const blocks = given.flatMap((value) => call.block(value) ?? []);
  if (blocks.length === 0) {
    const [name = "", ...values] = given;
    const member = (item: string) =>
      propertyOf(shell, item, name.toLowerCase(), scope) ??
      callMethod(shell, item, name.toLowerCase(), values, scope, run.effect.source);
    const items = call.items().flatMap((item) => member(item) ?? call.unknown());
    return () => items;
  }
  const printsNames = /^\s*\(?\$_(\.Split\(| -split )(['"])=\2(, ?2)?\)\[0\]\s*$/i.test(blocks[0]?.source ?? "");
  if (printsNames) call.like("cut", "-d=", "-f1");
  // Of several blocks without names, the first runs before the items and the third after them.
  const [begin, process, end] = blocks.length > 1 ? blocks : [undefined, blocks[0]];
  const dot = (block = process, own = scope) => (block ? shell.call(block, own, { dotted: true }) : NOTHING);
  const once = (block: typeof begin) => (block ? dot(block) : NOTHING);
  const streams = [
    once(begin ?? call.block(args.get("begin"))),
    shell.each(call.items(), scope, (own) => dot(process, own)),
    once(end ?? call.block(args.get("end"))),
  ];
  return () => streams.flatMap((stream) => stream());
}

function select(call: CmdletCall): Stream {
  const { shell, scope, args } = call;
  const property = args.text("expandproperty")?.toLowerCase();
  const printsNames = /^(name|key)$/i.test(property ?? args.text("property") ?? "");
  call.like(...(printsNames ? ["cut", "-d=", "-f1"] : ["cat"]));
  // Which items are first depends on an order that isn't known, so any of them may be.
  if (property === undefined) return subset(call, () => call.items());
  return () => call.items().flatMap((item) => propertyOf(shell, item, property, scope) ?? call.unknown());
}

const passOn = (call: CmdletCall) => subset(call, () => call.items());

/** The cmdlets that work on the items of a pipeline. */
export const pipeline: Cmdlets = {
  "where-object where ?": {
    parameters: `<Property|FilterScript> <Value> InputObject= ${COMPARISONS.join(" ")}`,
    run: where,
  },
  "foreach-object foreach %": {
    parameters: "<Process|MemberName> Begin= End= Parallel= ThrottleLimit= InputObject=",
    run: forEach,
  },
  "select-object select": {
    parameters:
      "<Property> ExpandProperty= ExcludeProperty= First= Last= Skip= SkipLast= Index= Unique Wait InputObject=",
    run: select,
  },
  "sort-object sort": {
    parameters: "<Property> Descending Unique Top= Bottom= CaseSensitive Stable InputObject=",
    run: passOn,
  },
  "get-unique gu": { run: passOn },
  "measure-object measure": { run: (call) => void (call.input && call.like("wc")) },
  "out-string": { run: (call) => () => [`${textOf(call.items(), "\n")}\n`] },
  "out-null": { run: () => NOTHING },
  "write-output echo write": {
    parameters: "<InputObject> NoEnumerate",
    run(call) {
      const items = () => [...call.items(), ...call.args.rest.flat()];
      if (!call.input) call.like("echo", ...items());
      return items;
    },
  },
  "write-host": {
    parameters: "<Object|Message> NoNewline Separator= ForegroundColor= BackgroundColor=",
    run: () => NOTHING,
  },
};
