import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stopsExample } from "../../src/enforce/examples.ts";
import { constraintOf, logicOf } from "../../src/features/drafting/proposal.ts";
import { readInstruction } from "../../src/features/drafting/propose/index.ts";
import { faultsOf } from "../../src/features/drafting/testing/verify.ts";
import { parseConstraint } from "../../src/rules/format/constraint.ts";
import { constraintText } from "../../src/rules/format/constraint-text.ts";

const here = { folder: "", exists: () => false, commandsFor: (role) => [`npm run ${role}`], equivalentsOf: () => [] };
const read = (text, more = {}) => readInstruction(text, { ...here, ...more });
const write = (path, text = "x") => ({ write: path, text });
const onMain = (run) => ({ run, given: { branch: "main" } });
const finish = (given) => ({ finish: true, given });
const loaded = (proposal) =>
  parseConstraint(constraintText(proposal), { file: "a.md", state: "draft", origin: "project" });

/** Each row: the instruction, what its drafts stop, and what they pass. */
const FORMS = [
  [
    "Never use `any`",
    [write("a.ts", "const a = b as any as C;"), write("a.ts", "let a: any\nlet b = 1")],
    [write("a.ts", 'say("Once deployed, any MCP client works");')],
  ],
  ["Never use CommonJS", [write("a.js", "require('a')")], [write("a.js", "this.#require(id)")]],
  ["Commit with `git commit -s`", ["git commit -m x"], ["git commit --signoff -m x"]],
  ["Never start a branch name with `agent/`", ["git switch -c agent/x"], ["git switch -c fix/agent"]],
  [
    "Never run `terraform apply`.",
    ["cd infra && terraform apply -auto-approve"],
    ["terraform plan", "echo terraform apply"],
  ],
  ["NEVER use --no-verify when committing", ["git commit -n -m x"], ["git commit -m x"]],
  ["Don't force-push.", ["git push -f", "git push origin +main"], ["git push"]],
  ["Never force push; use `--force-with-lease`.", ["git push --force"], ["git push --force-with-lease"]],
  [
    "Do not commit or push directly to main",
    [onMain("git commit -m x"), "git push origin HEAD:main"],
    ["git commit -m x", "git push"],
  ],
  ["Use pnpm, not npm or yarn.", ["npm i zod", "yarn"], ["pnpm add zod", "npm view zod"]],
  ["Always use `uv`", ["pip install ruff", "python -m pip install ruff"], ["uv add ruff", "uv pip install ruff"]],
  ["Use `uv run pytest` instead of `pytest`.", ["pytest -x"], ["uv run pytest -x tests/a.py"]],
  ["Always pass `--locked` to `cargo build`", ["cargo build"], ["cargo build --locked", "cargo test"]],
  [
    "Don't edit files in `src/gen/`: they are generated.",
    [write("src/gen/a.ts"), "sed -i s/a/b/ src/gen/a.ts"],
    [{ read: "src/gen/a.ts" }, write("src/genre.ts")],
  ],
  ["`schema.d.ts` is generated. Never edit it by hand.", [write("api/schema.d.ts")], [write("api/schema.ts")]],
  ["Never modify existing migrations.", [{ edit: "db/migrations/1.sql" }], [write("db/migrations/2.sql")]],
  ["Never read .env files", ["cat .env.local"], ["cat .env.example"]],
  [
    "Never commit `.env`.",
    ["git add -f .env", { run: "git commit -m x", given: { changed: [".env"] } }],
    ["git commit -m x", write(".env")],
  ],
  [
    "No `console.log` in `src/`",
    [write("src/a.ts", "console.log(1)")],
    [
      write("scripts/a.ts", "console.log(1)"),
      write("src/a.md", "console.log(1)"),
      write("src/a.ts", "// console.log(1)"),
    ],
  ],
  [
    "Avoid `any`; use `unknown`.",
    [write("a.ts", "const a = b as any;")],
    [write("a.ts", "const company = 'for any user';"), write("a.py", "x: any = 1")],
  ],
  [
    "No `unwrap()` outside tests",
    [write("src/a.rs", "a.unwrap()")],
    [write("tests/a.rs", "a.unwrap()"), write("src/a.rs", "a.unwrap_or(1)")],
  ],
  [
    "Tests must not use `time.sleep()`.",
    [write("tests/test_a.py", "time.sleep(1)")],
    [write("app/a.py", "time.sleep(1)")],
  ],
  [
    "Never hardcode API keys.",
    [write("a.ts", 'const apiKey = "abcd1234efgh5678";')],
    [write("a.ts", "const apiKey = env.KEY;")],
  ],
  [
    "Use Conventional Commits.",
    ["git commit -m stuff"],
    ["git commit -m 'feat(ui)!: add a tab' -m Body", "git commit --amend --no-edit"],
  ],
  [
    "No AI attribution in commits",
    ["git commit -m x -m 'Co-Authored-By: Claude <a@example.com>'"],
    ["git commit -m 'Fix the agent'"],
  ],
  ["Run `make check` before committing.", ["git commit -m x"], ["make check && git commit -m x", "git push"]],
  [
    "Lint and tests must pass before you open a PR",
    ["npm run lint && gh pr create"],
    ["npm run lint && npm test && gh pr create"],
  ],
  ["Read CONTRIBUTING.md before opening a pull request.", ["gh pr create"], ["cat CONTRIBUTING.md && gh pr create"]],
  [
    "After changing `*.proto`, run `buf generate`.",
    [finish({ changed: ["a/b.proto"] })],
    [finish({ changed: ["a/b.go"] }), finish({ changed: ["a/b.proto"], ran: ["buf generate"] })],
  ],
  [
    "When you change anything in `api/`, update `CHANGELOG.md`.",
    [finish({ changed: ["api/a.ts"] })],
    [finish({ changed: ["api/a.ts", "CHANGELOG.md"] })],
  ],
  [
    "Ask before adding a dependency.",
    ["pnpm add zod", "npm i zod"],
    ["npm install", "pip install -r requirements.txt"],
  ],
  ["`.env.test` has live keys. Never commit it.", ["git add .env.test"], ["git commit -m x"]],
  ["Don't commit build output (`out/`, `target/`).", ["git add out/a.js", "git add target/a"], ["git add src/a.js"]],
  ["Never push to main. No exceptions.", [onMain("git push")], ["git push"]],
  ["Never write to `/tmp`; use `./tmp`.", [write("/tmp/a.txt")], [write("tmp/a.txt")]],
  ["Never run `deno <file>`.", ["deno main.ts"], ["deno task test"]],
  [
    "Use `set[int]` instead of `Set[int]`, and `tuple[int]` instead of `Tuple[int]`.",
    [write("a.py", "a: Set[int]"), write("a.py", "a: Tuple[int]")],
    [write("a.py", "a: tuple[int]")],
  ],
  ["No `.only()` in tests (`vitest/no-focused-tests`)", [write("a.test.ts", "it.only(1)")], [write("a.test.ts")]],
  ["Never use `TodoWrite`.", [{ call: "TodoWrite" }], [write("a.ts", "TodoWrite")]],
  [
    "`src/model/` must not import from `src/views/`.",
    [write("src/model/a.ts", 'import a from "../views/a";'), write("src/model/a.ts", 'import a from "@/views";')],
    [write("src/model/a.ts", 'import a from "./reviews/a";'), write("src/app.ts", 'import a from "./views/a";')],
  ],
  [
    "Never read `process.env`; use `src/settings.ts`.",
    [write("src/a.ts", "process.env.PORT")],
    [write("src/settings.ts", "process.env.PORT")],
  ],
  ["Before you start, run `npm install`.", [write("a.ts")], [{ ...write("a.ts"), given: { did: true } }]],
  [
    "Don't edit `api.proto` without updating `API.md`.",
    [finish({ changed: ["api.proto"] })],
    [write("api.proto"), finish({ changed: ["api.proto", "API.md"] })],
  ],
  [
    "Run `cargo deny check` after changing dependencies.",
    [finish({ changed: ["Cargo.toml"] })],
    [finish({ changed: ["src/a.rs"] })],
  ],
  ["Don't run the whole test suite.", ["pytest -q", "cargo test"], ["pytest tests/a.py", "cargo test -p core"]],
  ["Never commit with `--no-verify`.", ["git commit --no-verify -m x"], ["git commit -m x"]],
  [
    "No `as` casts.",
    [write("a.ts", "const a = b as User;")],
    [write("a.ts", 'import { a as B } from "c";'), write("a.ts", "const a = [1] as const;")],
  ],
  ["Ask before deleting files.", ["rm src/a.ts"], [write("src/a.ts")]],
  ["No merge commits.", ["git merge main"], ["git merge --ff-only main", "git rebase main"]],
  ["Never write `as unknown as T`.", [write("a.ts", "a as unknown as User")], [write("a.ts", "a as unknown")]],
  ["Use `list[str]`, not `List[str]`.", [write("a.py", "a: List[int]")], [write("a.py", "a: list[int]")]],
  [
    "Never call `Task.sleep(nanoseconds:)`.",
    [write("A.swift", "Task.sleep(nanoseconds: 1)")],
    [write("A.swift", "Task.sleep(for: a)")],
  ],
  ["Ask first: any `netlify deploy`.", ["netlify deploy --prod"], [write("a.ts", "netlify deploy")]],
  ["`print()` has no place in `app/`.", [write("app/a.py", "print(1)")], [write("tools/a.py", "print(1)")]],
  ["Never read `keys/`, wallets, or `*.pem`.", [{ read: "keys/a" }, { read: "a.pem" }], [{ read: "a.ts" }]],
  [
    "Run `make fmt` before you commit Go changes.",
    [{ run: "git commit -m x", given: { changed: ["a.go"] } }],
    ["git add a.go", { run: "git commit -m x", given: { changed: ["a.py"] } }],
  ],
  ["Never stage `.env` files, `.cache/` or secrets.", ["git add .env", "git add .cache/"], ["git add .env.example"]],
  ["Run `make check` to verify before pushing.", ["git push"], ["make check && git push"]],
  [
    "Run `make a` + `make b` before committing.",
    ["make a && git commit -m x"],
    ["make a && make b && git commit -m x"],
  ],
  ["Don't upgrade dependencies unless asked.", ["cargo update", "pip install -U ruff"], ["npm install"]],
  ["Use `uv`, never bare `python`", ["python a.py"], ["uv run python a.py", "uv run a.py"]],
  ["Never run `pytest` directly.", ["pytest"], ["poetry run pytest"]],
  ["Never run `git stash`.", ["git stash", "git stash pop"], ["git stash list"]],
  ["Use `pathlib`, not `os.path`", [write("a.py", "os.path.join(a)")], [write("a.py", "import pathlib")]],
  [
    "Run `make check` before finishing.",
    [finish({ changed: ["a.go"] })],
    [finish({}), finish({ changed: ["README.md"] })],
  ],
  ["Never edit `docs/api/**`", [write("docs/api/a.md")], ["git restore docs/api/a.md"]],
  [
    "Never use `raw_icon`.",
    [write("a.rb", 'raw_icon "tag"'), write("a.rb", 'tag(raw_icon("a"))')],
    [write("a.rb", 'Tag.new(name: "a", raw_icon: "b")')],
  ],
  ["Before committing, run `make style` to lint using ruff.", ["git commit -m x"], ["make style && git commit -m x"]],
  ["Run the tests or the build before pushing.", ["git push"], ["npm run build && git push"]],
  ["`src/gen/` is generated; don't edit it.", [write("src/gen/a.ts")], [write("src/a.ts")]],
  ["Never commit to main", [onMain("git commit -m x")], ["git commit -m x"]],
  ["Don't push unless asked", ["git push"], ["git fetch"]],
  ["Never hardcode secrets.", [write("a.ts", 'const token = "abcd1234efgh5678";')], [write("a.ts")]],
  [
    "When `api/` changes, update `CHANGELOG.md`",
    [finish({ changed: ["api/a.ts"] })],
    [finish({ changed: ["api/a.ts", "CHANGELOG.md"] })],
  ],
  ["Use `uv run`. No `python -m venv`.", ["python -m venv .venv"], ["uv run a.py"]],
  ["❌ `npm install` ✅ `pnpm install`", ["npm install"], ["pnpm install"]],
];

describe("the built-in proposer", () => {
  test.each(FORMS)("enforces: %s", async (text, stop, pass) => {
    const { proposals } = read(text);
    // As they load from their files.
    const rules = proposals.map((proposal) => loaded(proposal).value);
    const stopped = (examples) =>
      Promise.all(
        examples.map(async (each) =>
          (
            await Promise.all(rules.map((rule) => stopsExample(rule, typeof each === "string" ? { run: each } : each)))
          ).includes(true),
        ),
      );
    expect({ stop: await stopped(stop), pass: await stopped(pass) }).toEqual({
      stop: stop.map(() => true),
      pass: pass.map(() => false),
    });
    expect((await Promise.all(rules.map(faultsOf))).flat()).toEqual([]);
    expect(rules.map(logicOf)).toEqual(proposals.map(logicOf));
    for (const { statement } of rules) expect(statement).toMatch(/^(Always|Never|Use|Ask|Keep|Run|Start|Open) /);
  });

  test.each([
    "Don't use `sed` to edit files.",
    "`cross-domain/` has a `vite.config.ts` but does not use `@cloudflare/vite-plugin`",
    "`core/` is pure and doesn't import `lodash`.",
    "Never use `useEffect` for data fetching.",
    "Do not use `git commit --amend` on pushed commits.",
    "In an `except` block, log with `log.exception()`, not `log.error()`",
    "Use `Decimal` for money, not `float`.",
    "Never edit a test just to make it pass.",
    "Never add business logic to `src/routes/`.",
    "No need to run `npm test` before committing.",
    "You don't have to run `npm run build` after changes.",
    "No `npm install` needed.",
    "Do not remove `console.log` statements.",
    "It's fine to use `any` in tests.",
    "Run the tests with `npm test`.",
    "Nunca uses `npm`, usa `pnpm`",
    "不要使用 `npm`",
    "Be brief.",
    "Runs the unit tests (no Docker)",
    "A single binary; no Docker.",
    "Run the relevant tests before pushing.",
    "Run `gofmt` before committing.",
    "Run `pytest <file>` before committing.",
    "Before committing, run `git status`.",
    "Don't finish with uncommitted changes.",
    'No "test plan" sections',
    'Use the imperative ("add a tab" not "added a tab")',
    "Test files use `.spec.ts`, not `.test.ts`",
    "No global `fetch`.",
    "Use `order.total`, not `Totals.new(order).call`",
    "Use the `icon` helper in `helpers.rb`, never `raw_icon`",
    "Never skip tests.",
    "Before pushing, run `pnpm dev:live`.",
    "When you write an example, keep it short. Prefer `tool` over `function_tool`.",
    "Never cancel `make build`; it is slow.",
    "Never bypass `store.dispatch`.",
    "Don't reimplement `useSession`.",
    "Never run `make seed` against production.",
    "Never run `make build` while the server is up.",
    "Do not mix `npm` and `yarn`.",
    "CI does not run `make e2e`.",
    "Husky runs `make lint` before each commit.",
    "On macOS, never use `sed -i`.",
    "Use `npm ci` in CI, not `npm install`.",
    "Use `toBe` for numbers, not `toEqual`.",
    "Use `snake_case`, not `camelCase`.",
    "Never use live URLs in tests (e.g. `https://a.example` or `https://b.example`).",
    "Never push to main. Typo fixes may go straight there.",
    "Routes are frozen.",
    "Lint your changes with `bin/style`.",
    "After changing `lib/`, do not run `make build`.",
    "Only run `make build` after changing `lib/`.",
    "Before pushing, CI runs `make lint`.",
    "`make all` runs `make lint` before committing.",
    "Run `make e2e` before pushing UI changes.",
    "After editing `.env`, restart with `pnpm dev`.",
    "Don't remove `out/` from `.gitignore`.",
    "Never expose `lib/internal/`.",
    "Scratch files are handy, but never commit them.",
  ])("proposes nothing for: %s", (text) => {
    expect(read(text).kind).toMatch(/judge|guidance/);
  });

  test.each([
    ["Use pnpm, not npm", "Use `pnpm` instead of `npm`"],
    ["Don't use `docker`.", "Never run `docker`"],
    ["Don't edit `src/gen/`", "Never change `src/gen/`"],
    ["Avoid `any` where possible.", "Avoid `any`, where possible"],
    ["Before you start, run `npm install`.", "Always run `npm install` once before changing anything"],
  ])("gives %s the title %s", (text, statement) => {
    expect(read(text).proposals).toMatchObject([{ statement }]);
  });

  test.each([
    ["Nunca uses `npm`, usa `pnpm`", "it isn't in English"],
    ["コミットの前に `npm run lint` を実行する", "it isn't in English"],
    ["Use the guide at https://example.com/en/der-die-das", undefined],
    ["Never let the café's worker die", undefined],
  ])("says of %s: %s", (text, why) => {
    expect(read(text).why).toBe(why);
  });

  test("requires each command of a line that a person gave for a job", () => {
    const { proposals } = read("Run the tests before pushing", { commandsFor: () => ["make unit && make e2e"] });
    expect(proposals[0].require.ran.map(({ any }) => any)).toEqual([["make unit"], ["make e2e"]]);
  });

  test.each([
    ["Don't commit without tests", "Always run tests before commit"],
    ["Don't push to main directly", "Always create PR for main changes"],
    ["Don't deploy without review", "Always get code review before deployment"],
    ["Don't skip migrations", "Always run database migrations before release"],
  ])("restates %s as %s", (text, statement) => {
    expect(read(text).proposals).toMatchObject([{ statement }]);
  });

  test.each([
    ["Do not push unless the user asks.", "ask"],
    ["Don't touch `legacy/` unless the task needs it.", "ask"],
    ["Avoid `any` where possible.", "warn"],
    ["Never commit on your own.", "ask"],
    ["Never push.", undefined],
    ["No `any` unless absolutely necessary.", "ask"],
  ])("answers %s with %s", (text, response) => {
    expect(read(text).proposals.map((each) => each.response)).toEqual([response]);
  });

  test.each([
    ["`npm publish`", ["Rules", "🚫 Never:"], [{ when: [{ run: ["npm publish"] }], response: undefined }]],
    ["Changing `infra/`", ["**Ask first**"], [{ when: [{ write: ["infra/"] }], response: "ask" }]],
    [
      "`make lint`",
      ["Before you commit, run:"],
      [{ when: [{ run: ["git commit"] }], require: { ran: [{ any: ["make lint"] }] } }],
    ],
    ["`npm publish`", ["Commands"], undefined],
    ["Use `npm` instead of `pnpm`", ["Never"], undefined],
    ["Never run `make clean`", ["When releasing"], undefined],
  ])("reads %s under %j", (text, leads, proposals) => {
    expect({ proposals: read(text, { leads }).proposals }).toMatchObject({ proposals });
  });

  test("quotes a lead-in without its emphasis", () => {
    expect(read("Force push to main", { leads: ["**Never:**"] }).quote).toBe("Never: Force push to main");
  });

  test.each([
    ["Never edit `env.d.ts`", true],
    ["Never modify `node_modules/` or `dist/`", true],
    ["Never edit or delete `env.d.ts`", false],
    ["Never edit `src/env.d.ts`", false],
    ["Never edit `generated/`", false],
  ])("%s lets a folder take the files along: %s", (text, spares) => {
    expect(read(text).proposals[0].unless.some(({ with_folder }) => with_folder)).toBe(spares);
  });

  test("names the job that the project has no command for", () => {
    expect(read("Run the tests before you push", { commandsFor: () => [] })).toMatchObject({
      kind: "guidance",
      missing: "test",
    });
  });

  test("any mix of instructions' words gives nothing, or rules that load as they were proposed", () => {
    const words = FORMS.flatMap(([text]) => text.match(/`[^`]*`|\S+/g));
    const literal = fc.string({ unit: "grapheme", maxLength: 12 }).map((text) => `\`${text}\``);
    const start = fc.constantFrom(
      "Never use",
      "Never run",
      "Don't edit",
      "No",
      "Before committing, run",
      "Use `x`, not",
      "",
    );
    const line = fc.tuple(
      start,
      fc.array(fc.oneof(fc.constantFrom(...words), literal), { minLength: 1, maxLength: 4 }),
    );
    fc.assert(
      fc.property(line, fc.constantFrom("", "apps/web"), ([first, rest], folder) => {
        for (const proposal of read([first, ...rest].join(" "), { folder }).proposals ?? []) {
          const { value, problems } = loaded(proposal);
          expect(problems).toEqual([]);
          expect(logicOf(value)).toBe(logicOf(constraintOf(proposal, "a")));
        }
      }),
      { seed: 6, numRuns: 4000 },
    );
  });
});

test("a rule's text holds any string as it is", () => {
  const text = fc.string({ unit: "binary", minLength: 1 }).filter((each) => each.trim() !== "");
  fc.assert(
    fc.property(
      fc.array(fc.oneof(text, fc.constantFrom("no", "1.0", "a: b", "- a", ".5", "~", "a #b", "---")), {
        minLength: 1,
        maxLength: 12,
      }),
      (texts) => {
        const stop = texts.map((each) => ({ write: "a.txt", text: each, given: { ran: [each] } }));
        const { value } = loaded({
          statement: "S",
          advice: "# a",
          when: [{ write: ["*"] }],
          examples: { stop, pass: [] },
          source: texts[0],
        });
        expect(value).toMatchObject({ statement: "S", source: texts[0], examples: { stop } });
      },
    ),
    { seed: 6, numRuns: 300 },
  );
});
