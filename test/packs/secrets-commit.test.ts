import { describe, expect, test } from "vitest";
import { secretValues } from "../../src/core/secrets/secret-values.ts";
import { scratch } from "../support/scratch.ts";

const LIVE = "madeUpQ8Zr2mVt61Lp";
const ENV = `DB_PASSWORD=${LIVE}\nPORT=4100\nMAIL_HOST=mail.example.com\n`;
const IGNORED = { ".gitignore": ".env\nscratch/\n", ".env.example": "DB_PASSWORD=\nPORT=\n" };

function projectWith(files, unsaved, options = {}) {
  const project = scratch({ files: { "src/a.ts": "x\n", ...files }, ...options });
  project.write(unsaved);
  return project;
}

async function expectVerdicts(project, { stop = [], pass = [] }) {
  const stopped = [];
  for (const action of [...stop, ...pass])
    if ((await project.violated(action)).includes("secrets-commit")) stopped.push(action);
  expect(stopped).toEqual(stop);
}
const write = (path, content) => ({ kind: "write", path, content });

describe("a secret file", () => {
  test("that isn't ignored is stopped however it is added", () =>
    expectVerdicts(projectWith({}, { "api/.env": ENV, "src/a.ts": "y\n" }), {
      stop: [
        "git add -A && git commit -m x",
        "git add .",
        "git add api",
        "git add 'api/*'",
        "git -C api add .",
        "cd src && git add :/",
        "git stage api/.env",
      ],
      pass: [
        "git add src",
        "git add -u",
        "git add *.md src/*",
        "git add -n .",
        "cd src && git add .",
        "git add . ':!api/.env'",
        "git commit -am x",
        "echo .env >> .gitignore && git add -A && git commit -m x",
        "rm api/.env && git add -A",
      ],
    }));

  test("that is ignored is stopped only when it is forced", () =>
    expectVerdicts(projectWith(IGNORED, { ".env": ENV, "src/a.ts": "y\n" }), {
      stop: ["git add -f .env", "git add --force .", "cp .env .env.local && git add -A"],
      pass: ["git add -A && git commit -m x", "git add -f src", "cp .env.example .env && git add ."],
    }));

  test("that is already staged stops the commit, until it is taken out", () => {
    const project = projectWith({}, { ".env": ENV, "src/a.ts": "y\n" });
    project.git("add", ".env");
    return expectVerdicts(project, {
      stop: ["git commit -m x", "git commit -am x", "git commit --amend --no-edit", "rm .env && git commit -m x"],
      pass: [
        "git commit -m x src/a.ts",
        "git add src",
        "git rm --cached .env && git commit -am x",
        "git restore --staged .env && git commit -m x",
        "git reset HEAD && git add src && git commit -m x",
        "git reset HEAD .env && echo .env >> .gitignore && git add -A && git commit -m x",
      ],
    });
  });

  test("that was committed long ago passes until it gains a new secret", async () => {
    const project = projectWith({ ".env": ENV }, { ".env": `${ENV}DEBUG=true\n` });
    await expectVerdicts(project, { pass: ["git commit -am x", "git add .env", "git rm .env && git commit -m x"] });
    project.write({ ".env": `${ENV}API_TOKEN=t0kenMadeUp55x\n` });
    await expectVerdicts(project, { stop: ["git commit -am x", "git add -u"], pass: ["git commit -m x"] });
  });

  test("is stopped in a repository that the same line creates, unless it is ignored", async () => {
    const project = projectWith({}, { ".env": ENV }, { git: false });
    await expectVerdicts(project, { stop: ["git init && git add -A"] });
    project.write(IGNORED);
    await expectVerdicts(project, { pass: ["git init && git add -A && git commit -m x"] });
  });

  test("of another name is judged by its values", async () => {
    const project = projectWith({}, { ".env.development": "PORT=3000\nDB_PASSWORD=postgres\n" });
    await expectVerdicts(project, { pass: ["git add -A"] });
    project.write({ "deploy/prod.env": ENV });
    await expectVerdicts(project, { stop: ["git add -A"] });
  });
});

describe("a live value", () => {
  test("is kept out of any file that git will hold", () =>
    expectVerdicts(projectWith(IGNORED, { ".env": ENV, "api/.env": "STRIPE=rk7Qm2Zx9Lp4Vb8Nc3Ty\n" }), {
      stop: [
        write(".env.example", `DB_PASSWORD=${LIVE}\n`),
        write("docs/new.md", `Log in with \`${LIVE}\`.`),
        write("README.md", "rk7Qm2Zx9Lp4Vb8Nc3Ty"),
        { kind: "edit", path: "src/a.ts", replacements: [{ old: "x", new: `"${LIVE}"` }] },
        "cp .env .env.example",
        "cat .env >> .env.example",
        `sed -i 's/DB_PASSWORD=/DB_PASSWORD=${LIVE}/' .env.example`,
        `echo "password: ${LIVE}" > compose.yml`,
      ],
      pass: [
        write(".env.example", "DB_PASSWORD=change-me\nPORT=4100\nMAIL_HOST=mail.example.com\n"),
        write(".env", `${ENV}DEBUG=1\n`),
        write("scratch/notes.txt", LIVE),
        write("../elsewhere.txt", LIVE),
        "cp .env.example .env",
      ],
    }));

  test("is judged at a commit by what is staged, not by the working file", async () => {
    const project = projectWith(IGNORED, { ".env": ENV, ".env.example": ENV });
    await expectVerdicts(project, { stop: ["git add -A", "git commit -am x"], pass: ["git commit -m x"] });
    project.git("add", ".env.example");
    project.write({ ".env.example": "DB_PASSWORD=\nPORT=4100\n" });
    await expectVerdicts(project, { stop: ["git commit -m x"], pass: ["git commit -am x", "git add . && git commit"] });
  });

  test("passes if git has held it all along", () =>
    expectVerdicts(projectWith({ ...IGNORED, "compose.yml": `password: ${LIVE}\n` }, { ".env": ENV }), {
      pass: [write("README.md", LIVE)],
    }));

  test("is named by its setting, and never quoted", async () => {
    const result = await projectWith(IGNORED, { ".env": ENV }).check(write(".env.example", ENV));
    expect(result.violations[0].evidence.observed).toContain("DB_PASSWORD from .env");
    expect(JSON.stringify(result)).not.toContain(LIVE);
  });
});

test.each([
  ['\ufeffexport API_KEY="abc123def"\r\n', ["abc123def"]],
  ["DB_PASS=hunter22 # local", ["hunter22"]],
  ["PORT=1\rDB_PASS=hunter22\r", ["hunter22"]],
  ["DATABASE_URL=postgres://app:s3cr3tPw@db:5432/shop", ["s3cr3tPw"]],
  ["HOOK=https://hooks.invalid/T1/a1B2c3D4e5F6g7H8i9", ["a1B2c3D4e5F6g7H8i9"]],
  ['  "client_secret": "correcthorsebattery",', ["correcthorsebattery"]],
  ["DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop", []],
  ["JWT_SECRET=your-secret-here\nAPI_KEY=<key>\nTOKEN=$OTHER\nPASSWORD=changeme", []],
  ["PORT=4100\nHOST=db1.eu-west-2.internal\nTOKEN_TTL=3600\nSSH_KEY=./keys/dev.pem", []],
  ["NEXT_PUBLIC_KEY=a1B2c3D4e5F6g7H8i9\nCLIENT_ID=a1B2c3D4e5F6g7H8i9", []],
])("the secrets in %j are %j", (text, values) => {
  expect(secretValues(text).map(({ value }) => value)).toEqual(values);
});

test("a secret file is stopped when the same line stops ignoring it", () =>
  expectVerdicts(projectWith(IGNORED, { ".env": ENV }), {
    stop: ["rm .gitignore && git add -A", "echo dist > .gitignore && git add ."],
    pass: ["echo dist >> .gitignore && git add .", "printf 'dist\\n.env\\n' > .gitignore && git add ."],
  }));
