import { describe } from "vitest";
import { ruleTable } from "../shell/support/tables.ts";

const holding = (text) => ({ files: { "a.ts": text } });

describe("file triggers", () => {
  const commands = { create: "touch b.ts", edit: "echo >> a.ts", delete: "rm a.ts", read: "cat a.ts" };
  for (const [trigger, command] of Object.entries(commands)) {
    const pass = Object.values(commands).filter((each) => each !== command);
    describe(trigger, () => ruleTable({ when: { [trigger]: "*.ts" } }, { given: holding(""), stop: [command], pass }));
  }
  describe("write", () => {
    const { read, ...writes } = commands;
    ruleTable(
      { when: { write: "*.ts" } },
      { given: holding(""), stop: [...Object.values(writes), "mv a.ts a.js", "mv b b.ts"], pass: [read] },
    );
  });
});

describe.each([
  [".env", [".env", "a/b/.env"], [".env.example", "a.env", "/tmp/.env"]],
  ["/a.ts", ["a.ts"], ["src/a.ts"]],
  ["dist/", ["dist/a", "web/dist/a/b"], ["dist", "distant/a"]],
  ["src/*.ts", ["src/a.ts", "src/.a.ts"], ["src/a/b.ts", "web/src/a.ts"]],
  ["src/**/*.{ts,tsx}", ["src/a.ts", "src/a/b.tsx"], ["src/a.js"]],
  ["app/(shop)/[id].tsx", ["app/(shop)/[id].tsx"], ["app/shop/[id].tsx"]],
  ["~/.config/a", ["~/.config/a", "../.config/a/b"], [".config/a"]],
  ["/opt/app", ["/opt/app/a"], ["opt/app/a"]],
  [["docs/", "!docs/a.md"], ["docs/b.md"], ["docs/a.md"]],
])("the glob %j", (write, stop, pass) => {
  const writes = (paths) => paths.map((path) => ({ write: path }));
  ruleTable({ when: { write } }, { stop: writes(stop), pass: writes(pass) });
});

describe("pipes_to", () => {
  ruleTable(
    { when: { run: "make check", pipes_to: ["tail", "grep -v"] } },
    {
      stop: [
        "make check | tail",
        "make check 2>&1 | tee log | tail -n 5",
        "timeout 60 make check |& grep -v warning",
        "(cd web && make check) | tail",
        "sh -c 'make check' | nice tail",
      ],
      pass: [
        "make check",
        "make check | grep error",
        "make check && git log | tail",
        "make check > log; tail log",
        "tail targets | make check",
        "make build | tail",
      ],
    },
  );
});

describe("call", () => {
  ruleTable(
    { when: { call: "mcp__github__merge_*", text: "^main$" } },
    {
      stop: [{ call: "mcp__github__merge_pr", input: { to: { branch: "main" } } }],
      pass: [
        { call: "mcp__github__merge_pr", input: { to: "topic" } },
        { call: "mcp__github__list", input: { to: "main" } },
      ],
    },
  );
});

describe("prompt", () => {
  ruleTable(
    { when: { prompt: "(?i)deploy" } },
    { stop: [{ prompt: "Deploy it" }], pass: [{ prompt: "Test it" }, "deploy"] },
  );
});

describe("text on a write", () => {
  ruleTable(
    { when: { text: "\\bdebugger\\b" }, unless: { text: "// keep" } },
    {
      given: holding("debugger;\nlet a = 1;\n"),
      stop: [
        { write: "b.ts", text: "debugger" },
        { write: "a.ts", text: "debugger;\ndebugger;\n" },
        { write: "b.ts", text: "debugger; // keep\ndebugger;" },
        { edit: "a.ts", removes: "let a", text: "debugger" },
        "echo debugger >> a.ts",
        "cat > b.ts <<EOF\n$UNKNOWN\ndebugger\nEOF",
        "printf 'a\\ndebugger\\n' | tee b.ts",
        "cp a.ts b.ts",
        "sed -i 's/let.*/debugger/' a.ts",
        "sed -i '2i debugger' a.ts",
        "sed -Ei 's/^(l)et/debu\\1; debugger/' a.ts",
        "perl -pi -e 's/let/debugger/' a.ts",
        `python3 -c "open('b.ts', 'w').write('debugger')"`,
        `python3 -c "s = re.sub('let', 'debugger', open('a.ts').read()); open('a.ts', 'w').write(s)"`,
        `node -e "fs.appendFileSync('a.ts', 'debugger')"`,
      ],
      pass: [
        { write: "a.ts", text: "let a = 2;\n  debugger;\n" },
        { write: "b.ts", text: "debugger; // keep" },
        { edit: "a.ts", removes: "debugger;", text: "debugger; a();" },
        "sed -i '/debugger/d' a.ts",
        "sed -i 's/debug.*;/& a();/' a.ts",
        "grep debugger a.ts > found",
        "echo debugger",
      ],
    },
  );
});

describe("removes", () => {
  ruleTable(
    { when: { removes: "expect\\(" } },
    {
      given: holding("start();\nexpect(a);\nend();\n"),
      stop: [
        { write: "a.ts", text: "" },
        "rm a.ts",
        ": > a.ts",
        "sed -i 2d a.ts",
        "sed -i '/start/,/end/d' a.ts",
        "sed -i '/(a)/d' a.ts",
        "sed -i 's/^e.*;$//' a.ts",
        "sed -i '1!d' a.ts",
      ],
      pass: [
        { write: "a.ts", text: "expect(b);" },
        "echo >> a.ts",
        "mv a.ts b.ts",
        "sed -i '1d;$d' a.ts",
        "sed -i 's/(a)/(b)/' a.ts",
      ],
    },
  );
});

describe("text on a run", () => {
  ruleTable(
    { when: { run: ["git commit", "gh pr create"], text: "^WIP" } },
    {
      given: { files: { message: "WIP" } },
      stop: [
        "git commit -m a -m 'WIP b'",
        "git commit -amWIP",
        "git commit --message=WIP",
        'text=WIP; git commit -m "$text"',
        "git commit -m \"$(cat <<'EOF'\nWIP\nEOF\n)\"",
        "git commit -F - <<< WIP",
        "echo WIP | git commit -F -",
        "git commit -F message",
        "gh pr create -F message",
      ],
      pass: ["git commit -m 'No WIP'", "echo WIP && git commit -m a"],
    },
  );
});

describe("filters hold for the same effect", () => {
  ruleTable(
    { when: { write: "*.ts", in: "src/", text: "any" } },
    {
      stop: ["echo any > src/a.ts"],
      pass: ["echo any > a.ts; echo b > src/a.ts; echo any > src/a.md"],
    },
  );
});

describe("agent", () => {
  const by = (agent) => ({ run: "ship", given: { agent } });
  describe("in when", () =>
    ruleTable({ when: { run: "ship", agent: "review*" } }, { stop: [by("reviewer")], pass: [by("builder"), "ship"] }));
  describe("in unless", () =>
    ruleTable(
      { when: { run: "ship" }, unless: { agent: "lead" } },
      { stop: [by("builder"), "ship"], pass: [by("lead")] },
    ));
});

describe("a fact that can't be read fails in unless", () => {
  ruleTable(
    { when: { run: "git push" }, unless: [{ branch: "topic/*" }, { in: "sandbox/" }] },
    {
      stop: ["git push origin $UNKNOWN", "cd $UNKNOWN && git push", "git push origin topic/a main"],
      pass: ["git push origin topic/a topic/b", "cd sandbox && git push"],
    },
  );
});

describe("unless accounts for every operand", () => {
  ruleTable(
    { when: { run: "rm -r" }, unless: { run: ["rm node_modules", "rm dist|build/*"] } },
    {
      stop: [
        "rm -rf node_modules src",
        "rm -r node_modules; rm -r src",
        "rm -r node_modules/../src",
        "rm -r build/../src",
        "rm -r dist $UNKNOWN",
      ],
      pass: [
        "rm -rf node_modules",
        "rm -r ./node_modules/ dist",
        "sudo rm -r web/node_modules",
        "rm -r build/a build/b",
      ],
    },
  );
});

describe("unless excuses only what it matches", () => {
  describe("a wrapper", () => {
    ruleTable(
      { when: { run: "pytest" }, unless: { run: "uv run --frozen" } },
      {
        stop: ["pytest", "uv run pytest", "uv run pytest --frozen", "uv run --frozen ls && pytest"],
        pass: ["uv run --frozen pytest a"],
      },
    );
  });
  describe("a file", () => {
    ruleTable(
      { when: { write: "gen/" }, unless: { write: "*.md" } },
      {
        given: { files: { "gen/a.md": "", "gen/a.ts": "" } },
        stop: ["rm gen/a.md gen/a.ts", "rm -r gen"],
        pass: ["rm gen/a.md"],
      },
    );
  });
  describe("a message", () => {
    ruleTable(
      { when: { run: "git commit" }, unless: { text: "^(feat|fix): " } },
      {
        stop: ["git commit -m stuff", "git commit -m 'fix: a'; git commit -m b"],
        pass: ["git commit -m 'fix: a'"],
      },
    );
  });
});
