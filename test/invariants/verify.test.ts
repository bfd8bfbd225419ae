import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { lines, read, SHIFT, verified } from "./support.ts";

const BAD = "(c) => ({ observed: c.times().length })";

describe("registration", () => {
  test.each([
    [`WorkSpec.constraint(" a ", ${BAD}); WorkSpec.constraint("a", ${BAD})`, ["a", "a"]],
    [`module.exports = function own(c) { return {} }`, ["own"]],
    [`module.exports = ${BAD}`, ["runtime.constraint.1"]],
    [
      `module.exports = [${BAD}, { id: "b", check: ${BAD} }, { constraint_id: "c", run: ${BAD} }]`,
      ["runtime.constraint.1", "b", "c"],
    ],
    [`module.exports = { constraints: [Object.assign(${BAD}, { constraintId: "a" })] }`, ["a"]],
    [`module.exports = { "a.b": function other() { return {} }, c: { check: ${BAD} }, LIMIT: 3 }`, ["a.b", "c"]],
    [`module.exports = { check: ${BAD}, other: ${BAD} }`, ["check", "other"]],
    [`module.exports = { id: "lone", limit: 1, check() { return this.limit && {} } }`, ["lone"]],
    [`exports.default = { b: ${BAD} }; WorkSpec.constraint("a", ${BAD})`, ["a", "b"]],
    [`const Map = 1, require = 2; exports.a = () => ({}); return; // the end`, ["a"]],
    [`export const a = ${BAD};\nexport function b() { return {} }`, ["a", "b"]],
    [`export default [{ id: "a", check: ${BAD} }]`, ["a"]],
  ])("%s", async (code, ids) => {
    expect((await verified(code)).violations.map((each) => each.constraint_id)).toEqual(ids);
  });

  test("TypeScript may import our types", async () => {
    const code = `import { Invariant } from "constraint-engine";
      enum Level { Low = 1 }
      export const a: Invariant = { statement: "It holds", check: (c) => ({ observed: c.time as number + Level.Low }) };`;
    const { invariants, violations } = await verified(code, { file: "checks.ts" });
    expect([invariants[0].statement, violations[0].observed]).toEqual(["It holds", 721]);
  });

  test.each([
    ["\n\nlet = = 1", "checks.js:3", "SyntaxError"],
    ["export const a = 1;\nlet = = 1", "checks.js:2", "SyntaxError"],
    ['\nrequire("node:fs")', "checks.js:2", "require is not defined"],
    ['import { sep } from "node:path";\nexport default () => sep', "checks.js:1", '"node:path" can\'t be loaded'],
    ["undeclared = 1", "checks.js:1", "undeclared is not defined"],
    ['WorkSpec.constraint(" ", () => {})', "checks.js:1", "needs an id"],
    ['module.exports = [{ id: "a", chekc() {} }]', "checks.js", "invariant 1 must be a function"],
    ['module.exports = { a() {}, b: { id: "b", chekc() {} } }', "checks.js", "invariant b must be a function"],
    ["const a = 1", "checks.js", "it has no invariants"],
    ["for (;;);", "checks.js", "didn't end within 1 s"],
  ])("a file that can't be loaded fails the run: %j", async (code, instance, cause) => {
    expect(await verified(code, { timeout: 1 })).toMatchObject({
      passed: false,
      problems: [{ metric_id: "constraint.compile.failed", instance, detail: expect.stringContaining(cause) }],
    });
  });
});

describe("the context", () => {
  test.each([
    ["c.time", 720],
    ["c.times()", [540, 600, 630, 660, 720]],
    ['c.times("shed")', [540]],
    ['c.times("resin", "quantity")', [540, 600, 630, 660, 720]],
    [
      '[615, "10:15", "10:15:30", { day: 1, time: "10:15" }, 0].map((t) => c.getAt(t, "resin", "quantity"))',
      [-1, -1, -1, -1, 5],
    ],
    ['[c.get("resin", "name"), c.get("shed", "capacity"), c.get("resin", "type")]', ["Resin", 2, "resource"]],
    [
      '[c.get("resin", "properties.quantity"), c.get("none", "a"), c.get("resin", "toString")].map(String)',
      Array(3).fill("undefined"),
    ],
    ["c.state().objects.resin.properties.quantity + c.stateAt(0).objects.resin.properties.quantity", 2],
    ['[c, c.state(), c.state().objects.resin, c.get("resin", "tags")].every(Object.isFrozen)', true],
    ['c.get("resin", "tags") instanceof Array && c.state() instanceof Object && !(c.state() instanceof Array)', true],
    ['(() => { try { c.stateAt("noon") } catch (e) { return e instanceof TypeError } })()', true],
    ["(() => { try { c.stateAt(721) } catch (e) { return e instanceof RangeError } })()", true],
    ["[typeof process, typeof require, typeof fetch, typeof setTimeout]", Array(4).fill("undefined")],
  ])("%s", async (expression, value) => {
    expect(await read(expression)).toEqual(value);
  });

  test("a selected time is among the times, and is what get reads", async () => {
    expect(await read('[c.time, c.times(), c.get("resin", "quantity")]', { time: "10:15" })).toEqual([
      615,
      [540, 600, 615, 630, 660, 720],
      -1,
    ]);
  });

  test("a plain state has its ids at the top", async () => {
    const history = [{ time: 0, state: { tank: { level: 3 }, open: true } }];
    expect(await read('[c.get("tank", "level"), c.get("open")]', { history })).toEqual([3, true]);
  });

  test("an object with many fields behaves as any frozen object does", async () => {
    const objects = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`o${at}`, { n: at }]));
    const expression = `((o) => [o.o7.n, "o7" in o, "x" in o, Reflect.set(o, "o7", 1), Reflect.deleteProperty(o, "o7"),
      Object.isFrozen(o), Object.keys({ ...o }).length, o.hasOwnProperty("o1"), structuredClone(o).o9.n])(c.state().objects)`;
    expect(await read(expression, { history: [{ time: 0, state: { objects } }] })).toEqual([
      7,
      true,
      false,
      false,
      false,
      true,
      50,
      true,
      9,
    ]);
  });
});

describe("what a check returns", () => {
  const plain = {
    constraint_id: "a",
    severity: "error",
    time: 720,
    objects: [],
    message: "Runtime constraint 'a' was violated.",
  };
  test.each([
    ...["null", "undefined", "true", "false", "[]", "[null, true, false]", "({ violations: [] })"].map((code) => [
      code,
      [],
    ]),
    ["({})", [plain]],
    ['"no"', [{ ...plain, message: "no" }]],
    [
      '[0, ""]',
      [
        { ...plain, message: "0" },
        { ...plain, message: "" },
      ],
    ],
    [
      '({ violations: [{ detail: "d", object: "resin", severity: "fatal" }] })',
      [{ ...plain, message: "d", objects: ["resin"] }],
    ],
    [
      '({ constraintId: "b", message: "m", severity: "info", time: "10:00", objects: ["x"], property: "p", observed: new Set([1]), expected: null })',
      [
        {
          constraint_id: "b",
          message: "m",
          severity: "info",
          time: 600,
          objects: ["x"],
          property: "p",
          observed: [1],
          expected: null,
        },
      ],
    ],
    ["({ observed: NaN, expected: 1n })", [{ ...plain, observed: "NaN", expected: "1" }]],
  ])("%s", async (code, violations) => {
    expect((await verified(`exports.a = () => ${code}`)).violations).toEqual(violations);
  });

  test.each([
    ['(c) => c.get("resn", "quantity") < 0 ? {} : null', "constraint.object.unknown", ['Did you mean "resin"?']],
    ['(c) => c.get("resin", "quantty") < 0 ? {} : null', "constraint.property.unknown", ['Did you mean "quantity"?']],
    ['(c) => c.get("resin", "quantity") < 0', "constraint.result.boolean", [expect.any(String)]],
    ['(c) => c.get("resin", "quantity") >= 0', "constraint.result.boolean", [expect.any(String)]],
    ['(c) => c.get("shed", "quantity") < 0 ? {} : null', "constraint.property.unknown", []],
    ['(c) => void c.times("resin", "quantty")', "constraint.property.unknown", ['Did you mean "quantity"?']],
    [
      "(c) => c.state().objects.resn?.properties.quantity < 0 ? {} : null",
      "constraint.object.unknown",
      ['Did you mean "resin"?'],
    ],
    ["() => null", "constraint.reads.nothing", []],
  ])("%s can't fail, and gets a warning", async (check, metric_id, suggestions) => {
    expect(await verified(`exports.a = ${check}`)).toMatchObject({
      passed: true,
      problems: [{ metric_id, severity: "warning", context: { constraint_id: "a" }, suggestions }],
    });
  });
});

test.each([
  ['() => { throw new Error("boom") }', "Error: boom"],
  ['() => { throw "boom" }', "it threw boom"],
  ["() => { for (;;); }", "didn't end within"],
  ["async () => null", "it returned a promise"],
  ['async () => { throw new Error("later") }', "it returned a promise"],
  ["async () => { for (;;) await 0 }", "it returned a promise"],
  ["() => ({ get message() { for (;;); } })", "didn't end within"],
  ["() => { Promise.resolve().then(() => { for (;;); }) }", "didn't end within"],
  ["(c) => { Object.getPrototypeOf(c.times()).slice = () => [] }", "changed a prototype"],
  ["(c) => { c.state().__proto__.severity = 'info' }", "changed a prototype"],
  ["function f() { f() }", "RangeError"],
  ["(c) => { c.state().objects.resin.properties.quantity = 9 }", "read only"],
  ['(c) => { c.get("resin", "tags").push(1) }', "not extensible"],
  ["(c) => c.getAt(9999, 'resin', 'quantity')", "day 7 22:39 is past the history's end, 12:00"],
  ["() => { const all = []; for (;;) all.push(new Array(4e6).fill(1.5)) }", "more than 512 MB"],
  ["() => { const all = []; for (;;) all.push(new Uint8Array(1e8)) }", "more than 512 MB"],
])("%s is reported by id, fails the run, and stops no other check", async (check, cause) => {
  const code = `const good = (c) => { c.times().length = 0; return { severity: "info", observed: [c.get("resin", "quantity"), c.times().length] } };
    module.exports = { first: good, bad: ${check}, last: good }`;
  const { passed, problems, violations } = await verified(code, { timeout: cause.includes("MB") ? 50 : 1 });
  expect(passed).toBe(false);
  expect(problems).toMatchObject([
    {
      metric_id: "constraint.execution.failed",
      context: { constraint_id: "bad" },
      detail: expect.stringContaining(cause),
    },
  ]);
  expect(violations.map(({ observed }) => observed)).toEqual([
    [-3, 5],
    [-3, 5],
  ]);
});

describe("the command", () => {
  const stock = (severity) => `WorkSpec.constraint("stock", ({ times, getAt }) => times().map((time) => {
      const observed = getAt(time, "resin", "quantity");
      console.log("at", time);
      return observed < 0 && { time, observed, expected: ">= 0", object: "resin", property: "quantity", severity: "${severity}", message: observed + " left" };
    }), "Stock never goes negative")`;
  const files = { "run.jsonl": lines(SHIFT), "error.js": stock("error"), "warning.js": stock("warning") };
  const verify = (project, file, ...more) => project.cli(["verify", "run.jsonl", "--constraints", file, ...more]);

  test("leads with the statement, and folds repeats into ranges", () => {
    expect(verify(scratch({ files }), "error.js", "--trust")).toMatchObject({
      status: 1,
      stdout: `✗ Stock never goes negative [stock]
    10:00–10:30, 12:00 (3 times): -1 left
      resin quantity; first observed -1; expected >= 0
1 invariant over 5 points: 1 violated.\n`,
    });
  });

  test("prints only JSON on standard output, reads standard input, and passes with warnings", () => {
    const args = ["verify", "-", "--constraints", "warning.js", "--trust", "--json", "--time", "day 1 11:00"];
    const { status, stdout, stderr } = scratch({ files }).cli(args, { input: files["run.jsonl"] });
    const { violations, ...rest } = JSON.parse(stdout);
    expect([status, violations.length, rest]).toEqual([0, 3, { time: 660, problems: [] }]);
    expect(stderr).toContain("at 540");
  });

  test("gives a time past the end as a problem in its JSON", () => {
    const { status, stdout } = verify(scratch({ files }), "error.js", "--trust", "--json", "--time", "13:00");
    expect([status, JSON.parse(stdout)]).toMatchObject([
      2,
      { time: 780, violations: [], problems: [{ metric_id: "runtime.execution.unresolved_time", severity: "error" }] },
    ]);
  });

  test("runs a file only while its content is trusted", () => {
    const project = scratch({ files });
    const refused = { status: 2, stderr: expect.stringContaining("constraints trust warning.js") };
    expect(verify(project, "warning.js", "--yes")).toMatchObject(refused);
    project.cli(["trust", "warning.js", "error.js"]);
    expect(verify(project, "warning.js").status).toBe(0);
    project.write({ "warning.js": `${files["warning.js"]};` });
    expect(verify(project, "warning.js")).toMatchObject(refused);
    project.cli(["trust", "warning.js", "--revoke"]);
    expect(verify(project, "error.js").status).toBe(1);
    project.cli(["trust", "--revoke"]);
    expect(verify(project, "error.js").status).toBe(2);
  });

  test.each([
    [["error.js", "--time", "13:00"], "run.jsonl: the selected time 13:00 is past the history's end, 12:00 (point 5)."],
    [["error.js", "--time", "noon"], "'noon' isn't a time"],
    [["none.js"], "none.js: there is no such file."],
  ])("%j is bad input", (args, message) => {
    expect(verify(scratch({ files }), ...args, "--trust")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test("sound ways of reading draw no warning", async () => {
  const { problems, violations } = await verified(`exports.a = (c) => {
    const { objects, locations } = c.state();
    JSON.stringify(objects);
    const ids = ["resin", "shed"].filter((id) => (objects[id] ?? locations[id]) && c.get(id, "quantity"));
    return { observed: [ids, structuredClone(objects).resin.name, objects instanceof Object, c.state() === c.state()] };
  }`);
  expect([problems, violations[0].observed]).toEqual([[], [["resin"], "Resin", true, true]]);
});
