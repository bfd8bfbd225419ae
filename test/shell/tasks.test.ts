import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { stateFolderOf } from "../../src/project/own-folders.ts";
import { Store } from "../../src/store/store.ts";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";
import { analyse } from "./support/tables.ts";

const PUSH = "git push --force";
const manifest = (scripts, more = {}) => JSON.stringify({ name: "shop", ...more, scripts });

async function expectStops(project, { stop = [], pass = [] }) {
  const stopped = [];
  for (const command of [...stop, ...pass]) if ((await project.violated(command)).length > 0) stopped.push(command);
  expect(stopped).toEqual(stop);
}

describe("the packs apply inside", () => {
  test("package scripts, with their hooks and arguments", () =>
    expectStops(
      scratch({
        files: {
          "package.json": manifest({
            "ship:now": PUSH,
            prerelease: "npm run ship:now",
            release: "echo done",
            push: "git push",
            all: "run-s 'ship:*'",
            both: "concurrently npm:ship:now npm:push",
            postversion: PUSH,
            build: "rm -rf dist && tsc",
          }),
          "src/a.ts": "",
        },
      }),
      {
        stop: [
          "npm run ship:now",
          "yarn ship:now",
          "bun run release",
          "cd src && pnpm release",
          "npm run push -- -f",
          "pnpm push -f",
          "npm run all",
          "npm run both",
          "npm version patch",
          "node --run ship:now",
        ],
        pass: [
          "npm run build",
          "npm run push",
          "npm run release --ignore-scripts",
          "npm run",
          "npm install",
          "npm run gone",
        ],
      },
    ));

  test("the packages of a workspace", () =>
    expectStops(
      scratch({
        files: {
          "package.json": manifest({ ship: "echo root" }, { workspaces: ["apps/*"] }),
          "apps/api/package.json": manifest({ ship: PUSH }, { name: "api" }),
          "apps/web/package.json": manifest({ ship: "echo web" }, { name: "web" }),
          "examples/one/package.json": manifest({ build: PUSH }, { name: "one" }),
        },
      }),
      {
        stop: [
          "npm run ship -w api",
          "npm run ship --workspaces",
          "pnpm -r ship",
          "pnpm --filter api run ship",
          "yarn workspace api ship",
          "yarn workspaces foreach -A run ship",
          "npx turbo run ship",
          "turbo ship --filter=api",
          "lerna run ship",
        ],
        pass: ["npm run ship", "npm run ship -w web", "turbo run ship --filter web", "pnpm -r build"],
      },
    ));

  test("Make targets, with their prerequisites, variables and conditions", () => {
    const lines = [
      "\ufeffGIT ?= git",
      "include more.mk",
      "all: ; @echo all",
      "fresh: ship",
      "ship:",
      "\t@-$(GIT) push \\",
      "\t  --force",
      "push:",
      "ifeq ($(HARD),1)",
      `\t${PUSH}`,
      "else",
      "\tgit push $(FLAGS)",
      "endif",
      "again:",
      "\t$(MAKE) -C sub",
      "force-%:",
      "\t$(call send,$*)",
    ];
    const files = {
      Makefile: lines.join("\r\n"),
      "more.mk": `define send\n${PUSH} $(1)\nendef\n`,
      "sub/Makefile": `first:\n\t${PUSH}\n`,
    };
    return expectStops(scratch({ files }), {
      stop: [
        "make fresh",
        "make -j 4 all ship",
        "make push HARD=1",
        "FLAGS=-f make push",
        "make again",
        "make force-origin",
        "make -f sub/Makefile",
      ],
      pass: ["make", "make -n fresh", "make push", "make ship GIT=echo", "make gone"],
    });
  });

  test("just recipes", () => {
    const justfile = `flag := "--" + "force"
mod ops
alias s := ship
list:
    @just --list
ship:
    git push {{ flag }}
push *options="":
    git push {{options}}
fresh: list (push "-f")
script:
    #!/usr/bin/env bash
    ${PUSH}
python:
    #!/usr/bin/env python3
    ${PUSH}
`;
    return expectStops(scratch({ files: { justfile, "ops.just": `ship:\n  ${PUSH}\n` } }), {
      stop: [
        "just ship",
        "just s",
        "just --set other v ship",
        "just list ship",
        "just push -f",
        "just fresh",
        "just script",
        "just ops::ship",
        "just ops ship",
      ],
      pass: [
        "just",
        "just push",
        "just -n ship",
        "just --show ship",
        "just flag=-v ship",
        "just --set flag v ship",
        "just python",
      ],
    });
  });

  test("mise tasks", () => {
    const files = {
      "mise.toml": `[env]\n_.path = "bin"\n[tasks]\npush = "git push"\n[tasks.ship]\nalias = "s"\nrun = ["echo", "${PUSH}"]\n[tasks.fresh]\ndepends = ["sh*"]\n`,
      "mise-tasks/db/wipe": `#!/bin/sh\n${PUSH}\n`,
    };
    return expectStops(scratch({ files }), {
      stop: [
        "mise run ship",
        "mise s",
        "mise r fresh",
        "mise run push -f",
        "mise run push ::: ship",
        "mise run db:wipe",
        "mise run 'db:*'",
      ],
      pass: ["mise run push", "mise install", "mise run -n ship", "mise tasks"],
    });
  });

  test("Task tasks", () => {
    const files = {
      "Taskfile.yml": `includes: { ops: ./ops }
tasks:
  push: git push {{.FLAG}} {{.CLI_ARGS}}
  ship: { cmds: [{ task: push, vars: { FLAG: -f } }] }
  fresh: { deps: [ship] }
`,
      "ops/Taskfile.yml": `tasks: { ship: ["${PUSH}"] }`,
    };
    return expectStops(scratch({ files }), {
      stop: ["task ship", "task fresh", "task push -- -f", "task push FLAG=-f", "task ops:ship", "task -d ops ship"],
      pass: ["task push", "task --dry ship", "task --list"],
    });
  });

  test("committed scripts, in the branches that their arguments allow", () => {
    const files = {
      "case.sh": `case "$1" in\n start) echo up;;\n ship|s) ${PUSH};;\nesac\n`,
      "if.sh": `if [ "$1" = start ]; then echo up; elif [[ $1 == sh* ]]; then ${PUSH}; fi\n`,
      "exit.sh": `[ "$1" = ship ] || exit 0\n${PUSH}\n`,
      "source.sh": '. "$(dirname "$0")/lib.sh"\nship\n',
      "lib.sh": `ship() { ${PUSH}; }\n`,
    };
    return expectStops(scratch({ files }), {
      stop: ["./case.sh ship", 'sh case.sh "$MODE"', "bash if.sh ship", "./exit.sh ship", "./source.sh"],
      pass: ["./case.sh start", "./case.sh", "bash if.sh start", "bash if.sh", "./exit.sh", "source lib.sh"],
    });
  });
});

describe("a project's rules", () => {
  const scripts = { build: "npm run compile", compile: "tsc", ship: "tsc && git push" };
  const files = { "package.json": manifest(scripts) };

  test("apply inside a task only once it is changed, unless they are critical `run` rules", async () => {
    const rules = { pnpm: { when: { run: "npm" } }, push: { severity: "critical", when: { run: "git push" } } };
    const project = scratch({ files, rules });
    await expectStops(project, { stop: ["pnpm ship"], pass: ["pnpm build"] });
    project.write({ "package.json": manifest({ ...scripts, add: "npm install", wipe: "rm -rf $DIR" }) });
    await expectStops(project, { stop: ["pnpm run add", "pnpm wipe"], pass: ["pnpm build"] });
  });

  test("take evidence from before the task starts", () => {
    const rules = { tested: { severity: "critical", when: { run: "git push" }, require: { ran: "npm run build" } } };
    return expectStops(scratch({ files, rules }), { stop: ["npm run ship"], pass: ["npm run build && npm run ship"] });
  });
});

test("a task may clean its own build and test database, but not data or unsaved work", () => {
  const Makefile = `clean:
\trm -rf bin $(OUT)/cache
test:
\tdropdb --if-exists shop_test
\tdocker compose -f compose.test.yml down -v
reset:
\tdropdb shop
data:
\trm -rf pgdata
drafts:
\trm -rf drafts
.PHONY: drafts
`;
  const project = scratch({ files: { Makefile, ".gitignore": "bin/\npgdata/\n" } });
  project.write({ "bin/app.js": "built\n", "pgdata/base": "rows\n", "drafts/plan.md": "by hand\n" });
  return expectStops(project, { stop: ["make reset", "make data", "make drafts"], pass: ["make clean", "make test"] });
});

test("a committed task may reset a clone of its own, but no folder that may be the project", () => {
  const pass = { a: 'git -C "$CACHE/go" reset --hard', b: 'cd "$CACHE/go$VERSION" && git clean -dfx' };
  const stop = {
    c: 'git -C "$DIR" reset --hard',
    d: 'git -C "$ROOT/src" reset --hard',
    e: 'git -C "$CODE/pro$NAME" reset --hard',
    f: 'git -C "$DIR/.." reset --hard',
    g: 'cd "$ROOT"; (cd "$CACHE/go"); git reset --hard',
    h: 'cd "$CACHE/go"; git -C "$ROOT" reset --hard',
    i: 'cd "$ROOT"; if [ -n "$GO" ]; then cd "$CACHE/go"; fi; git reset --hard',
    j: 'cd "$ROOT"; pushd "$CACHE/go"; popd; git reset --hard',
    k: 'cd "$ROOT"; [ -n "$GO" ] && cd "$CACHE/go"; git reset --hard',
  };
  const project = scratch({ files: { "package.json": manifest({ ...pass, ...stop }), "src/a.ts": "" } });
  project.write({ "package.json": manifest({ ...pass, ...stop, added: pass.a }) });
  const commands = (scripts) => Object.keys(scripts).map((name) => `npm run ${name}`);
  return expectStops(project, { stop: [...commands(stop), "npm run added", pass.a], pass: commands(pass) });
});

test("a task may rewrite what it generates, and set up what is missing", () => {
  const scripts = {
    generate: "codegen > src/api.ts && cp src/api.ts lib/api.ts",
    clean: "rimraf lib && find . -name '*.gen' -delete",
    setup: "test -f .env || cp .env.example .env; if [ ! -e .env ]; then echo > .env; fi",
    reset: "cp .env.example .env",
    state: "rm -rf var",
    remove: "rm -rf",
  };
  const ignored = ".env\nlib/\nvar/\n*.gen\n";
  const project = scratch({
    files: { "package.json": manifest(scripts), ".gitignore": ignored, ".env.example": "PORT=\n", "src/api.ts": "" },
  });
  const made = [".env", "src/api.ts", "src/a.gen", "lib/api.ts", "var/a", "var/b", "var/c", "var/shop.sqlite"];
  project.write(Object.fromEntries(made.map((path) => [path, "PORT=4100\n"])));
  return expectStops(project, {
    stop: ["npm run reset", "npm run state", "npm run remove lib"],
    pass: ["npm run generate", "npm run clean", "npm run setup"],
  });
});

test("a task's database is a test database only if its settings say so", () => {
  const stop = {
    a: "NODE_ENV=test prisma migrate reset --force",
    b: "dotenv -e .env.e2e -- prisma migrate reset",
    c: "dropdb -U test shop",
    h: "php artisan migrate:fresh --env=testing",
    d: "DATABASE_URL=postgres://test:test@db.example.com/shop prisma migrate reset",
  };
  const pass = {
    e: "dotenv -e .env.test -- prisma migrate reset",
    f: "DATABASE_URL=postgres://localhost/shop_test prisma migrate reset",
    i: "psql -U postgres -c 'drop database if exists shop_test;'",
    g: "NODE_ENV=test sequelize db:drop",
  };
  const files = { "package.json": manifest({ ...stop, ...pass }), ".env.test": "DATABASE_URL=file:test.db\n" };
  const commands = (scripts) => Object.keys(scripts).map((name) => `npm run ${name}`);
  return expectStops(scratch({ files }), { stop: commands(stop), pass: commands(pass) });
});

test("a refusal shows the chain", async () => {
  const files = { "package.json": manifest({ ship: "make fresh" }), Makefile: `fresh: push\npush:\n\t${PUSH}\n` };
  const { violations } = await scratch({ files }).check("npm run ship");
  expect(violations[0].evidence.observed).toBe(
    "runs `git push --force`, reached through `npm run ship` > ship (package.json) > fresh > push (Makefile)",
  );
});

describe("bad input", () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `V${n} = $(V${n + 1})$(V${n + 1})`).join("\n");
  const branching = Object.fromEntries(
    Array.from({ length: 40 }, (_, n) => [`s${n}`, `yarn s${n + 1}; yarn s${n + 1}`]),
  );

  test.each([
    ["a script that calls itself", "npm run a", { "package.json": manifest({ a: "npm run b", b: "npm run a" }) }],
    ["scripts that double", "yarn s0", { "package.json": manifest(branching) }],
    ["a broken package.json", "npm test", { "package.json": '{"scripts": {' }],
    ["a target that needs itself", "make a", { Makefile: "a: b\nb: a\n" }],
    ["a target that calls itself", "make a", { Makefile: "a:\n\t$(MAKE) a\n" }],
    ["computed rules", "make a", { Makefile: "$(eval $(shell ./rules))\n" }],
    ["a computed recipe", "make a", { Makefile: "a:\n\t$(shell ./recipe)\n" }],
    ["variables that double", "make a", { Makefile: `${doubling}\na:\n\techo $(V0)\n` }],
    ["a recipe that needs itself", "just a", { justfile: "a: a\n  echo\n" }],
  ])("%s is unresolved, and passes", async (_, command, files) => {
    expect(analyse(command, files).withTasks.unresolved.map(({ kind }) => kind)).toContain("program");
    expect(await scratch({ files }).violated(command)).toEqual([]);
  });

  test("a task file that can't be parsed is recorded as unresolved", async () => {
    const project = scratch({ files: { "package.json": '{"scripts": {' } });
    await agentIn(project).attempt("npm test");
    const store = await Store.open(`${stateFolderOf(project.env)}/history.db`);
    onTestFinished(() => store.close());
    const events = store.events({
      repository: project.path(".git"),
      kind: "unresolved",
    });
    expect(JSON.stringify(events)).toContain("npm test");
  });

  test("no task file makes the analysis fail, or changes the line's own effects", () => {
    const tokens = [
      "a",
      "b",
      ":",
      ":=",
      "=",
      "\n",
      "\n\t",
      " ",
      "$(",
      ")",
      "(",
      "{{",
      "}}",
      '"',
      "%",
      ",",
      "\\",
      "ifeq ",
      "else",
      "define ",
      "call ",
      "mod ",
      "rm ",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 40 }), (parts) => {
        const text = parts.join("");
        const { effects, unresolved } = analyse("make a; just a", { Makefile: text, justfile: text });
        expect([effects.map(({ source }) => source), unresolved]).toEqual([["make a", "just a"], []]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
