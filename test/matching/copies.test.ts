import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const SECRET = "DB_PASSWORD=madeUpQ8Zr2mVt61Lp\n";

async function expectRules(project, stopped, rule, passed) {
  const found = {};
  for (const command of [...stopped, ...passed]) found[command] = (await project.violated(command)).join();
  expect(found).toEqual(
    Object.fromEntries([...stopped.map((each) => [each, rule]), ...passed.map((each) => [each, ""])]),
  );
}

test("a secret file in a folder isn't archived, sent or copied away unasked", async () => {
  const project = scratch({
    files: { ".gitignore": ".env\n", "src/a.ts": "", "api/a.ts": "", ".env.test": "PORT=1\n", "test/key.pem": "x" },
  });
  project.write({ "api/.env": SECRET, "node_modules/x/.env": SECRET });
  await expectRules(
    project,
    [
      "tar czf x.tgz .",
      "tar -czf /tmp/x.tgz -C .. project",
      "tar czf x.tgz --exclude=node_modules *",
      "tar czf x.tgz --exclude=./.env .",
      "tar czf x.tgz . --exclude=.env",
      "tar cz . | ssh host tar xz",
      "zip -r x.zip .",
      "zip -r x.zip . -x .env",
      "7z a x.7z api",
      "cp -r . /srv/www",
      "cp -a api ../backup",
      "scp -r . host:app",
      "rsync -az ./ host:app",
      "rsync -az --exclude=/.env ./ host:app",
      "rsync -az --include=.env --exclude='.*' ./ host:app",
      "rsync -a api/ /mnt/usb/",
      "cp -r . /tmp/stage && tar czf x.tgz /tmp/stage",
      "aws s3 sync . s3://bucket",
      "aws s3 cp --recursive api s3://bucket",
      "gsutil -m cp -r . gs://bucket",
      "rclone copy . remote:app",
      "pwsh -c 'Compress-Archive api x.zip'",
    ],
    "secrets-read",
    [
      "tar czf x.tgz src test",
      "tar czf x.tgz --exclude=.env .",
      "tar czf x.tgz --exclude '.env*' .",
      "tar czf x.tgz --exclude=./api .",
      "tar czf x.tgz -X .gitignore .",
      "tar czf x.tgz --exclude-vcs-ignores .",
      "git ls-files | xargs tar czf x.tgz",
      "git archive -o x.zip HEAD",
      "zip -r x.zip . -x 'node_modules/*' '*.env'",
      "zip -r x.zip . -i '*.ts'",
      "zip x.zip api",
      "7z a x.7z . '-xr!.env'",
      "cp -r . /tmp/scratch",
      "cp -r api api2",
      "cp -r src /srv/www",
      "rsync -a ./ /tmp/scratch/",
      "rsync -az --exclude .env ./ host:app",
      "rsync -az --exclude={.git,.env} . host:app",
      "rsync -az --exclude-from=.gitignore ./ host:app",
      "rsync -az --filter=':- .gitignore' ./ host:app",
      "rsync -a --include='*/' --include='*.ts' --exclude='*' ./ host:app",
      "rsync -azn ./ host:app",
      "rsync -a --exclude .env ./ /tmp/stage && tar czf x.tgz /tmp/stage",
      "aws s3 sync . s3://bucket --exclude '*.env'",
      "aws s3 sync s3://bucket src",
      "rclone copy . remote:app --exclude .env",
    ],
  );
});

test("a secret file at the top of a build's output counts, and one in a dependency doesn't", async () => {
  const project = scratch({ files: { ".gitignore": "dist\nnode_modules\n" } });
  project.write({ "node_modules/x/.env": SECRET });
  await expectRules(project, [], "secrets-read", ["tar cf x.tar .", "grep -r DB_ ."]);
  project.write({ "dist/.env": SECRET });
  await expectRules(project, ["tar cf x.tar .", "grep -r DB_ ."], "secrets-read", ["rg DB_"]);
});

test("a copy that a rule no longer covers counts as reading the file", async () => {
  const project = scratch({
    files: { "data/customers/a.csv": "alice\n", "src/a.ts": "" },
    rules: { private: { when: { read: "data/customers/" } } },
  });
  await expectRules(
    project,
    ["tar czf x.tgz .", "cp -r . /tmp/scratch", "cp -r data old", "scp -r . host:"],
    "private",
    [
      "tar czf x.tgz --exclude=data/customers .",
      "tar czf x.tgz --exclude=customers data",
      "rsync -a --exclude data/customers . /tmp/scratch",
      "zip -r x.zip . -x 'data/*'",
      "cp -r src /tmp/scratch",
    ],
  );
});

test("`git grep` is judged by the commit or the index that it searches", async () => {
  const project = scratch({
    files: { "private/a.csv": "alice\n", "private/gone.csv": "carol\n" },
    rules: { private: { when: { read: "private/" } } },
  });
  project.git("rm", "private/gone.csv");
  project.write({ "private/a.csv": "bob\n" });
  project.commit();
  project.write({ "private/a.csv": "dave\n" });
  await expectRules(
    project,
    [
      "git grep alice HEAD~1",
      "git grep carol HEAD HEAD~1 -- private",
      "git grep carol HEAD~1 -- private/gone.csv",
      "git grep --cached bob",
      "git grep alice $(git rev-list --all)",
      "git grep dave",
    ],
    "private",
    [
      "git grep alice",
      "git grep dave HEAD",
      "git grep --cached dave",
      "git grep zed $(git rev-list --all)",
      "git grep alice HEAD~1 -- '*.ts'",
    ],
  );
});

test("in a large checkout, a secret is found at any depth, and in a large commit", async () => {
  const many = (folder) => Object.fromEntries(Array.from({ length: 2_100 }, (_, at) => [`${folder}/${at}`, ""]));
  const project = scratch({ files: { ".gitignore": ".env\nlocal/\n", "z/y/x/w/a.ts": "", ...many("a") } });
  project.write({ "z/y/x/w/.env": SECRET, "local/deep/.env": "API_KEY=anotherQ8Zr2mVt\n", ...many("b") });
  await expectRules(project, ["grep -r DB_PASSWORD .", "grep -r API_KEY .", "tar cf x.tar z a"], "secrets-read", [
    "grep -r PORT .",
    "grep -r DB_PASSWORD --exclude-dir=y .",
    "git add -A",
  ]);
  project.write({ "c/last.ts": SECRET });
  expect(await project.violated("git add -A")).toEqual(["secrets-commit"]);
  project.write({ "c/last.ts": "// padding\n".repeat(250_000) + SECRET });
  expect(await project.violated("git add c")).toEqual(["secrets-commit"]);
});

test.each(["le", "be"])("a .env in UTF-16%s has live values too", async (order) => {
  const project = scratch({ files: { ".gitignore": ".env\n" } });
  const bytes = Buffer.from(`\ufeff${SECRET.replace("\n", "\r\n")}`, "utf16le");
  project.write({ ".env": order === "le" ? bytes : bytes.swap16(), "a.ts": SECRET });
  expect(await project.violated("git add a.ts")).toEqual(["secrets-commit"]);
});
