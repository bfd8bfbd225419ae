import { describe, expect, test } from "vitest";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

function shop() {
  const project = scratch({
    files: {
      ".gitignore": ".env\ndata/customers/exports/\n",
      "data/customers/a.csv": "name,city\nalice,Oslo\n",
      "data/prices.csv": "tea,3\n",
      "src/a.ts": "const subtotal = process.env.DB_PASSWORD; // alice\n",
    },
    rules: { private: { severity: "critical", when: { read: "data/customers/" } } },
  });
  project.write({ ".env": "DB_PASSWORD=madeUpQ8Zr2mVt61Lp\n", "data/customers/exports/b.csv": "bob\n" });
  return project;
}

async function expectRules(project, expected) {
  const found = {};
  for (const command of Object.keys(expected)) found[command] = (await project.violated(command)).join();
  expect(found).toEqual(expected);
}
const all = (rule, commands) => Object.fromEntries(commands.map((command) => [command, rule]));

describe("a search in the shell", () => {
  test("is stopped when it would show a protected file's content", () =>
    expectRules(
      shop(),
      all("private", [
        "grep -r alice .",
        "grep -rn alice",
        "grep -ri ALICE data",
        "grep -r 'zed\\|alice' .",
        "grep -rE 'al[a-z]+e,' ..",
        "grep -rv zed data",
        "grep -r -e zed -e Oslo --include='*.csv' .",
        'grep -r "$NAME" data',
        "grep alice data/customers/a.csv",
        "grep -r bob .",
        "grep -r alice --exclude-dir=data/customers .",
        "grep -r alice --exclude=customers .",
        "grep -r alice . | head -5",
        "grep -rh alice . | grep -v customers",
        "cd data && rg alice",
        "rg -S oslo",
        "rg -t csv alice",
        "rg -u bob",
        "rg bob data/customers/exports",
        "ag oslo",
        "ack alice",
        "git grep alice",
        "git grep -n alice HEAD -- '*.csv'",
        "find . -type f -exec grep alice {} +",
        "find . -name '*.csv' | xargs grep alice",
        "git ls-files | xargs grep -n alice",
        "grep -rl alice . | xargs cat",
      ]),
    ));

  test("passes when it has no hit there, shows no content, or leaves those files out", () =>
    expectRules(
      shop(),
      all("", [
        "grep -rn subtotal .",
        "grep -r tea data",
        "grep -r zed data/customers",
        "grep zed data/customers/a.csv",
        "grep -r ALICE .",
        "grep -rw alic .",
        "grep -rF 'al.ce' .",
        "grep -r alice src",
        "grep alice *",
        "grep -rl alice .",
        "grep -rc alice data",
        "grep -rq alice data/customers",
        "grep -r alice . | wc -l",
        "grep -r alice . | grep -v data/customers",
        "grep -r alice --exclude-dir=customers .",
        "grep -r alice --exclude-dir={data,dist} .",
        "grep -r alice --exclude='*.csv' .",
        "grep -r alice --include='*.ts' .",
        "rg alice -g '!data/customers/**'",
        "rg alice -g '!data'",
        "rg -t ts alice",
        "rg --files-with-matches alice",
        "rg bob",
        "ag --ignore-dir customers alice",
        "git grep bob",
        "git grep -l alice",
        "git grep alice -- src",
        "git grep alice -- . ':!data/customers'",
        "find . -name '*.ts' -exec grep alice {} +",
        "find . -type f -not -path './data/*' | xargs grep alice",
        "grep -rl subtotal . | xargs cat",
      ]),
    ));

  test("is asked about when it would print a line of .env", () =>
    expectRules(shop(), {
      ...all("secrets-read", ["grep -r PASSWORD .", "rg -uu PASSWORD", "rg -g '.env*' PASSWORD", "grep DB_ .env"]),
      ...all("", ["rg PASSWORD", "rg --hidden PASSWORD", "git grep PASSWORD", "grep -r PASSWORD --exclude='.env*' ."]),
    }));

  test("is stopped when there are too many protected files to show that it has no hit", async () => {
    const project = shop();
    project.write(Object.fromEntries(Array.from({ length: 2_001 }, (_, n) => [`data/customers/${n}.csv`, "x\n"])));
    await expectRules(project, { "grep -r zed .": "private", "grep -r zed src": "" });
  });
});

test("ripgrep's own ignore file keeps it out of a protected folder", () => {
  const project = shop();
  project.write({ ".ignore": "# private\r\ndata/customers/\r\n" });
  return expectRules(project, { "rg alice": "", "rg alice data/customers": "private", "grep -r alice .": "private" });
});

test.each([
  [{ pattern: "alice", path: "data", output_mode: "content" }, "deny"],
  [{ pattern: "ALICE", "-i": true, output_mode: "content" }, "deny"],
  [{ pattern: "city\\nalice", multiline: true, output_mode: "content" }, "deny"],
  [{ pattern: "alice", path: "data" }, "pass"],
  [{ pattern: "alice", output_mode: "count" }, "pass"],
  [{ pattern: "tea", path: "data", output_mode: "content" }, "pass"],
  [{ pattern: "alice", glob: "*.{ts,tsx}", output_mode: "content" }, "pass"],
  [{ pattern: "alice", type: "ts", output_mode: "content" }, "pass"],
  [{ pattern: "PASSWORD", output_mode: "content" }, "pass"],
  [{ pattern: "PASSWORD", path: ".env", output_mode: "content" }, "ask"],
])("the Grep tool with %j gets %s", async (input, verdict) => {
  expect((await agentIn(shop()).call("Grep", input)).verdict).toBe(verdict);
});
