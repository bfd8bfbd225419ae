import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { marked } from "../../src/features/insights/marks.ts";
import { localInsight } from "../../src/features/insights/store/local.ts";
import { Store } from "../../src/store/store.ts";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

const NOW = Date.UTC(2026, 5, 15, 12, 20);

async function history() {
  const store = await Store.open(`${scratch({ git: false }).top}/history.db`);
  onTestFinished(() => store.close());
  const stop = ({ age = 0, repository = "/a", rule = "one", severity = "important", action = "make" }) =>
    store.append({
      id: crypto.randomUUID(),
      time: NOW - age,
      repository,
      kind: "violation",
      rule,
      data: { severity, response: "deny", action },
    });
  return { store, stop, insight: localInsight(store, () => NOW) };
}

async function pagesOf(insight, query) {
  const pages = [await insight.feed(query)];
  while (pages.at(-1).next) pages.push(await insight.feed({ ...query, cursor: pages.at(-1).next }));
  return pages.map(({ stops }) => stops);
}

test("tallies and pages agree with the events, whenever they are read and by whichever process", async () => {
  const { store, stop, insight } = await history();
  const second = localInsight(store, () => NOW);
  const event = fc.record({
    age: fc.oneof(
      fc.nat(2 * DAY),
      fc.constantFrom(0, DAY, DAY + 1),
      fc.nat(200).map((days) => days * DAY),
    ),
    rule: fc.constantFrom("one", "two", "three"),
    severity: fc.constantFrom("critical", "minor"),
  });
  const property = fc.asyncProperty(fc.array(fc.array(event)), async (batches) => {
    const scope = { repository: crypto.randomUUID() };
    for (const batch of batches) {
      for (const each of batch) stop({ ...each, ...scope });
      await Promise.all([insight.severities(scope), second.severities(scope)]);
    }
    const count = (holds) => batches.flat().filter(holds).length;
    expect((await insight.score(scope)).active_violations).toBe(count(({ age }) => age <= DAY));
    const change = 2 * count(({ age }) => age <= DAY) - count(({ age }) => age <= 2 * DAY);
    expect(await insight.trajectory(scope)).toBe(["improving", "stable", "declining"][Math.sign(change) + 1]);
    expect((await insight.tally(scope, "violation")).get("two")?.count ?? 0).toBe(count(({ rule }) => rule === "two"));
    const midnight = new Date(NOW - 6 * DAY).setHours(0, 0, 0, 0);
    const charted = (await insight.trends(scope, 7)).buckets.reduce((sum, { minor }) => sum + minor, 0);
    expect(charted).toBe(count(({ age, severity }) => severity === "minor" && NOW - age >= midnight));
    for (const days of [2, 7, 30, 90]) {
      const since = new Date(NOW - (days - 1) * DAY).setHours(0, 0, 0, 0);
      const { rules, buckets } = await insight.trends(scope, days);
      const ones = count(({ age, rule }) => rule === "one" && NOW - age >= since);
      const at = rules.findIndex(({ constraint_id }) => constraint_id === "one");
      expect([rules[at]?.count ?? 0, buckets.reduce((sum, each) => sum + (each.rules[at] ?? 0), 0)]).toEqual([
        ones,
        ones,
      ]);
    }
    const ids = (await pagesOf(insight, { ...scope, severity: "critical", limit: 4 })).flat().map(({ id }) => id);
    expect([ids.length, new Set(ids).size]).toEqual(Array(2).fill(count(({ severity }) => severity === "critical")));
  });
  await fc.assert(property, { seed: 10, numRuns: 25 });
});

test("a search reaches the whole history, by windows and then by its index, and takes its words literally", async () => {
  const { store, stop, insight } = await history();
  const rare = [0, 6_999, 7_000, 11_999];
  store.exclusively(() => {
    for (let nth = 0; nth < 12_000; nth++) stop({ action: rare.includes(nth) ? `Cut 5% ${nth}` : "cut 5 of it" });
  });
  const pages = await pagesOf(insight, { search: "5% cUT" });
  expect(pages).toHaveLength(3);
  expect(pages.flat().map(({ action }) => action)).toEqual(rare.toReversed().map((nth) => `Cut 5% ${nth}`));
  expect((await insight.severities({})).important).toBe(12_000);
  await expect.poll(() => pagesOf(insight, { search: "cut absent" }), { timeout: 20_000 }).toEqual([[]]);
  stop({ action: 'say "Cut" 6999', severity: "minor", repository: "/b" });
  const actions = async (query) => (await pagesOf(insight, query)).map((page) => page.map(({ action }) => action));
  expect(await actions({ search: "cUT 699", limit: 1 })).toEqual([['say "Cut" 6999'], ["Cut 5% 6999"]]);
  expect(await actions({ search: "699", repository: "/a" })).toEqual([["Cut 5% 6999"]]);
  for (const query of [{ severity: "minor" }, { search: '"cut"' }])
    expect(await actions(query)).toEqual([['say "Cut" 6999']]);
  for (const query of [{ response: "log" }, { rule: "other" }, { search: "NEAR(a* -b:" }])
    expect(await actions(query)).toEqual([[]]);
});

test("an event is counted even after all before it have expired", async () => {
  const { store, stop, insight } = await history();
  stop({ age: 500 * DAY });
  await insight.score({});
  store.prune(NOW);
  stop({});
  expect((await insight.score({})).active_violations).toBe(1);
});

test.each([
  ["nothing yet", async () => {}, undefined],
  [
    "another action",
    (agent) => agent.pretend("ls").then(() => agent.pretend("pwd")),
    { outcome: "moved on", action: "ls" },
  ],
  ["the same", (agent) => agent.attempt("git commit -m b"), { outcome: "retried", action: "git commit -m b" }],
  ["another stop", (agent) => agent.attempt("git push -f"), { outcome: "stopped again", action: "git push -f" }],
  [
    "the right way",
    (agent) => agent.pretend("npm test && git commit"),
    { outcome: "corrected", action: "npm test && git commit" },
  ],
  ["a finish", (agent) => agent.stop().then(() => agent.pretend("ls")), { outcome: "ended its turn" }],
])("what follows a stop: %s", async (_, then, next) => {
  const project = scratch({ rules: { tested: { when: { run: "git commit" }, require: { ran: "npm test" } } } });
  const agent = agentIn(project);
  await agent.attempt("git commit -m a");
  await agentIn(project).pretend("echo another session");
  await then(agent);
  const { stops } = await (await project.engine.insights.history()).feed({});
  expect(stops.at(-1).next).toEqual(next);
});

test.each([
  ["ls && rm -rf x; ls", { command: "rm -rf x", target: "x" }, "ls && «rm -rf x»; ls"],
  ["write /p/src/a.ts", { target: "src/a.ts" }, "write /p/«src/a.ts»"],
  ["write /p/a.ts", { target: "a.ts", line: "eval(x)", change: "adding" }, "write /p/a.ts\n+ «eval(x)»"],
  ["echo 'eval(x)' > a.ts", { command: "echo 'eval(x)'", target: "a.ts", line: "eval(x)" }, "echo '«eval(x)»' > a.ts"],
  ["make a b c", { command: "make a…" }, "«make a» b c"],
  ["make && echo make", { command: "make" }, "«make» && echo make"],
  ["echo 'a; make' && make # make", { command: "make" }, "echo 'a; make' && «make» # make"],
  ["git push -f --dry-run; git push -f; ls", { command: "git push -f" }, "git push -f --dry-run; «git push -f»; ls"],
  ["cat <<'EOF' > a ⏎ make ⏎ EOF ⏎ make", { command: "make" }, "cat <<'EOF' > a ⏎ make ⏎ EOF ⏎ «make»"],
  ["echo make; bash -c 'make'; echo make", { command: "make" }, "echo make; bash -c '«make»'; echo make"],
  ["echo make and more…", { command: "make" }, "echo make and more… «make»"],
  ["make; echo more…", { command: "make" }, "«make»; echo more…"],
  ["finish", { kind: "finish" }, "finish"],
  ["make stored by an earlier release", undefined, "make stored by an earlier release"],
])("the offending part of %j is marked", (action, offence, shown) => {
  expect(
    marked(action, offence)
      .map(({ text, marked }) => (marked ? `«${text}»` : text))
      .join(""),
  ).toBe(shown);
});

test("a stop is stored with its offending part, which decisions and the list of violations leave out", async () => {
  const project = scratch({ rules: { make: { when: { run: "make" } } } });
  const { violations } = await project.check("ls && make deploy", { record: true });
  const { stops } = await (await project.engine.insights.history()).feed({});

  expect(stops[0].offence).toEqual({ kind: "run", command: "make deploy" });
  expect([...violations, ...(await project.engine.violations())].map((each) => "offence" in each)).toEqual([
    false,
    false,
  ]);
});

test("an action that was only warned about isn't its own sequel", async () => {
  const project = scratch({ rules: { slow: { response: "warn", when: { run: "make" } } } });
  const agent = agentIn(project);
  for (const command of ["git push -f", "make", "ls"]) await agent.pretend(command);
  const { stops } = await (await project.engine.insights.history()).feed({});
  expect(stops[0]).toMatchObject({ action: "make", next: { outcome: "moved on", action: "ls" } });
});
