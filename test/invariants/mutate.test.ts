import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { lines, SHIFT, thing } from "./support.ts";

const example = (name) => readFileSync(new URL(`../../examples/ester-plant/${name}`, import.meta.url), "utf8");
const [HISTORY, INVARIANTS] = [example("history.jsonl"), example("invariants.ts")];

function mutated(history, code, { mutations = undefined, ...options } = {}) {
  const files = { "run.jsonl": history, "checks.ts": code, "own.ts": mutations ?? "" };
  return scratch({ files, git: false }).engine.invariants.mutate("run.jsonl", {
    constraints: "checks.ts",
    mutations: mutations && "own.ts",
    trust: true,
    ...options,
  });
}

describe("the worked example", () => {
  const INTENDED = {
    stock: "stock",
    ordering: "overlap",
    performer: "qualification",
    capacity: "stock",
    consumption: "balance",
  };

  test("passes, and rejects all its mutants, on the command line", () => {
    const project = scratch({ files: { "h.jsonl": HISTORY, "i.ts": INVARIANTS, "m.ts": example("mutations.ts") } });
    const args = ["h.jsonl", "--constraints", "i.ts", "--trust"];
    expect(project.cli(["verify", ...args])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/\]\n4 invariants over 11 points: 4 held/),
    });
    expect(project.cli(["mutate", ...args, "--mutations", "m.ts"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("own: 3 of 3 rejected"),
    });
    project.cli(["trust", "i.ts"]);
    expect(project.cli(["mutate", ...args.slice(0, -1), "--mutations", "m.ts"]).stderr).toContain(
      "constraints trust m.ts",
    );
  });

  test.each([1, 2, 3])("with seed %d, the intended invariant rejects each mutant of each kind", async (seed) => {
    const { passed, mutants } = await mutated(HISTORY, INVARIANTS, { seed, count: 25 });
    expect([passed, [...new Set(mutants.map(({ kind }) => kind))]]).toEqual([true, Object.keys(INTENDED)]);
    expect(mutants.filter(({ kind, fired }) => !fired.some(({ id }) => id === INTENDED[kind]))).toEqual([]);
  });

  test.each(["stock", "qualification", "balance", "overlap"])(
    "without %s, mutants of its kinds survive",
    async (id) => {
      const { passed, mutants } = await mutated(HISTORY, INVARIANTS.replace(`export const ${id}`, `const ${id}`));
      const kinds = new Set(mutants.filter(({ outcome }) => outcome === "survived").map(({ kind }) => kind));
      expect([passed, [...kinds]]).toEqual([false, Object.keys(INTENDED).filter((kind) => INTENDED[kind] === id)]);
    },
  );

  test("a seed gives the same mutants each time, and another seed others", async () => {
    const [a, b, c] = await Promise.all([7, 7, 8].map((seed) => mutated(HISTORY, INVARIANTS, { seed })));
    expect(a.mutants).toEqual(b.mutants);
    expect(a.mutants).not.toEqual(c.mutants);
  });

  test("says how much a sample leaves untried", async () => {
    const [few, all] = await Promise.all([1, 99].map((count) => mutated(HISTORY, INVARIANTS, { count })));
    expect([few.untried > 0, all.untried]).toEqual([true, 0]);
  });

  test("names the invariants that never fire or only duplicate another", async () => {
    const more = `export const acid = (c) => c.times().some((t) => c.getAt(t, "acid", "quantity") < 0) ? {} : null;
      let runs = 0;
      export const idle = (c) => (c.state() && runs++ > 0 ? {} : null);`;
    const { invariants } = await mutated(HISTORY, INVARIANTS + more);
    expect(invariants.filter(({ alone }) => alone === 0)).toMatchObject([
      { id: "acid", duplicates: ["stock"] },
      { id: "idle", fired: 0, duplicates: [] },
    ]);
  });

  test.each([
    ["balance", 'set("acid", "quantity", (n) => n - 1, { from: "09:00", to: "11:00" })', "rejected"],
    ["stock", 'set("acid", "quantity", (n) => n - 1, { from: "09:00" })', "misdirected"],
    ["qualification", "patch({ objects: { ines: null } })", "crashed"],
    ["stock", 'set("acid", "capacity", 500)', "survived"],
    ["stock", 'set("acid", "quantity", -1, { from: "09:00", to: "24:00" })', "rejected"],
  ])("an own mutation for %s, %s, is %s", async (id, code, outcome) => {
    const mutations = `export const mine = { caught_by: "${id}", mutate: ({ set, patch }) => ${code} }`;
    expect(await mutated(HISTORY, INVARIANTS, { mutations, kinds: [] })).toMatchObject({
      passed: outcome === "rejected",
      mutants: [{ kind: "own", description: "mine", outcome }],
    });
  });

  test.each([
    ["stock", 'set("acdi", "quantity", 1)', 'never has "acdi". Did you mean "acid"?'],
    ["stock", 'set("acid", "quantty", -1)', 'Did you mean "quantity"?'],
    ["stock", 'set("acid", "capacity", 200)', "it changes nothing"],
    ["stock", 'set("acid", "quantity", () => { for (;;); })', "didn't end within"],
    ["stok", 'set("acid", "quantity", -1)', 'no invariant has the id "stok"'],
  ])("a faulty own mutation fails the run: %s, %s", async (id, code, cause) => {
    const mutations = `export default [{ caught_by: "${id}", mutate: ({ set }) => ${code} }]`;
    expect(await mutated(HISTORY, INVARIANTS, { mutations, kinds: [] })).toMatchObject({
      passed: false,
      problems: [{ detail: expect.stringContaining(cause) }],
    });
  });
});

test("a history that isn't healthy is refused, and a warning that it already has catches nothing", async () => {
  const check = (severity) =>
    `export const a = (c) => c.get("resin", "quantity") < 0 ? { severity: "${severity}" } : null`;
  await expect(mutated(lines(SHIFT), check("error"))).rejects.toThrow("breaks a at 12:00");
  const { mutants } = await mutated(lines(SHIFT), check("warning"), { kinds: ["stock"] });
  expect(new Set(mutants.map(({ outcome, fired }) => `${outcome} ${fired}`))).toEqual(new Set(["survived "]));
});

/** Each is a history, and for each kind what must hold of its state `s`, given the previous state `p`. */
const SHAPES = {
  "WorkSpec's snapshots": {
    states: [0, 1, 2, 3, 4].map((at) => {
      const [mix, bake] = [1, 3].map((start) => (at < start ? "pending" : at === start ? "active" : "completed"));
      const [task, actor] = { 1: ["mix", "ana"], 3: ["bake", "ana"] }[at] ?? [];
      return {
        objects: {
          ana: thing("baker", { certified: true, state: task ? "busy" : "available" }, { id: "ana", name: "Ana" }),
          bo: thing("baker", { certified: false, state: "available" }, { id: "bo", name: "Bo" }),
          oven: thing("equipment", { capacity: 1, temperature: 200 - at * 9 }, { id: "oven", location: "kitchen" }),
          flour: thing("resource", { quantity: at < 1 ? 10 : 6 }, { id: "flour" }),
          bread: thing("product", { quantity: at < 4 ? 0 : 8 }, { id: "bread" }),
        },
        locations: { kitchen: { id: "kitchen", properties: {} } },
        task_statuses: { mix, bake },
        task_runtime: {
          ...(at > 1 && { mix: { actual_end: 20, progress: 1 } }),
          ...(at > 3 && { bake: { actual_end: 40, progress: 1 } }),
        },
        active_tasks: task ? { [task]: { start: at * 10, end: at * 10 + 10 } } : {},
        reservations: task
          ? [
              { task, resource: actor, implicit: true },
              { task, resource: "oven", mode: "capacity", amount: 1, implicit: false },
            ]
          : [],
        usage: [],
      };
    }),
    stock: "s.objects.flour.properties.quantity >= 0",
    ordering:
      '!s.active_tasks.bake || (s.task_runtime.mix?.actual_end <= s.active_tasks.bake.start && s.task_statuses.mix === "completed")',
    performer: "s.reservations.every((r) => !r.implicit || s.objects[r.resource].properties.certified)",
    capacity: 's.reservations.filter((r) => r.resource === "oven").length <= s.objects.oven.properties.capacity',
    consumption: "!s.objects.bread.properties.quantity || s.objects.flour.properties.quantity === 6",
  },
  "flat numbers and flags": {
    states: [
      { grain: 9, meal: 0, maxMeal: 20, inService: false, underMaintenance: true, operator: "kim" },
      { grain: 9, meal: 0, maxMeal: 20, inService: true, underMaintenance: false, operator: "kim" },
      { grain: 4.5, meal: 4.5, maxMeal: 20, inService: false, underMaintenance: false, operator: "kim" },
    ],
    stock: "s.grain >= 0",
    ordering: "!(s.inService && s.underMaintenance)",
    performer: 's.operator === "kim"',
    capacity: "s.meal <= s.maxMeal",
    consumption: "s.grain + s.meal === p.grain + p.meal",
  },
  "lists of records": {
    states: ["queued queued", "running queued", "done running", "done done"].map((statuses, at) => ({
      inventory: [
        { sku: "bolt", onHand: 40 - at * 8, limit: 50 },
        { sku: "frame", onHand: at * 2, limit: 10 },
      ],
      staff: [
        { name: "lee", skills: ["weld", "paint"] },
        { name: "max", skills: [] },
      ],
      jobs: statuses.split(" ").map((status, job) => ({
        id: ["weld", "paint"][job],
        status,
        assignedTo: "lee",
        dependsOn: job ? ["weld"] : [],
      })),
    })),
    stock: "s.inventory.every((item) => item.onHand >= 0)",
    ordering: 's.jobs[1].status === "queued" || s.jobs[0].status === "done"',
    performer: "s.jobs.every((job) => s.staff.find(({ name }) => name === job.assignedTo).skills.includes(job.id))",
    capacity: "s.inventory.every((item) => item.onHand <= item.limit)",
    consumption:
      "p.inventory[0].onHand - s.inventory[0].onHand === 4 * (s.inventory[1].onHand - p.inventory[1].onHand)",
  },
  "a schedule, and people who name their work": {
    states: [null, "surgery", null].map((task, at) => ({
      bookings: {
        a: { room: "one", start: "08:00", end: "09:00" },
        b: { room: "one", after: "a", start: "09:00", end: "10:00" },
      },
      people: { eve: { licensed: true, task }, sam: { licensed: false, task: null } },
      ward: { capacity: 4, patients: ["x", "y", "z"].slice(at) },
      batch: { consumed: at * 4, produced: at * 2 },
    })),
    ordering: "s.bookings.a.end <= s.bookings.b.start",
    performer: "Object.values(s.people).every(({ licensed, task }) => licensed || !task)",
    capacity: "s.ward.patients.length <= s.ward.capacity",
    consumption: "s.batch.consumed === 2 * s.batch.produced",
  },
  "snapshots too far apart to show a task at work": {
    states: ["pending pending", "completed pending", "completed completed"].map((both) => ({
      task_statuses: { purge: both.split(" ")[0], weld: both.split(" ")[1] },
    })),
    ordering: 's.task_statuses.weld === "pending" || s.task_statuses.purge === "completed"',
  },
  "flags that stay set": {
    states: [0, 1, 2].map((at) => ({ paper: { approved: at > 0, published: at > 1 } })),
    ordering: "s.paper.approved || !s.paper.published",
  },
  "a log of events": {
    states: [0, 1, 2].map((at) => ({
      events: [
        { type: "approve", user: "kim", at: 10 },
        { type: "ship", user: "lee", at: 20 },
      ].slice(0, at),
    })),
    ordering: 's.events[0]?.type !== "ship"',
    performer: 's.events.every(({ type, user }) => (type === "approve") === (user === "kim"))',
  },
  "a limit beside a larger number of another kind": {
    states: [0, 3, 0].map((passengers, at) => ({ van: { seats: 8, passengers, fuel: 60 + at } })),
    stock: "s.van.fuel >= 0 && s.van.passengers >= 0",
    capacity: "s.van.passengers <= s.van.seats",
    consumption: "s.van.passengers === [0, 3, 0][at]",
  },
  "one thing's lifecycle": {
    states: ["placed", "paid", "shipped"].map((status) => ({ order: { status } })),
    ordering: '["placed", "paid", "shipped"].indexOf(s.order.status) === at',
  },
  "two machines' states": {
    states: ["maintenance idle", "idle idle", "idle running", "idle idle"].map((both) => ({
      objects: {
        crew: thing("team", { state: both.split(" ")[0] }),
        lift: thing("equipment", { state: both.split(" ")[1] }),
      },
    })),
    ordering: 's.objects.crew.properties.state === "idle" || s.objects.lift.properties.state === "idle"',
  },
};

test.each(Object.entries(SHAPES))(
  "in %s, each kind that applies makes real damage",
  async (_, { states, ...holds }) => {
    const code = Object.entries(holds).map(
      ([kind, condition]) => `export const ${kind} = (c) => c.times().map((time, at, all) => {
      const [s, p] = [c.stateAt(time), c.stateAt(all[at - 1] ?? time)];
      return (${condition}) ? null : { time };
    });`,
    );
    const { mutants } = await mutated(lines(states.map((state, at) => ({ time: at * 10, state }))), code.join("\n"));
    expect([...new Set(mutants.map(({ kind }) => kind))]).toEqual(Object.keys(holds));
    expect(
      mutants.filter(({ kind, fired }) => !fired.some(({ id }) => id === kind)).map(({ description }) => description),
    ).toEqual([]);
  },
);

test("a history with nothing to damage fails, and says what each kind needs", async () => {
  const { passed, skipped } = await mutated(
    lines([{ time: 0, state: { a: "b" } }]),
    "export const a = (c) => c.state() && null",
  );
  expect([passed, skipped.length]).toEqual([false, 5]);
});
