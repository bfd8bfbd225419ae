import { describe, expect, test } from "vitest";
import { fileEffects, ruleTable } from "./support/tables.ts";

const files = { a: "one\n", b: "two\n", "src/x.ts": "", "src/y.md": "" };
const patch = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\n+1\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+2\n";

test.each([
  ["echo > a; echo >> new", ["edit a", "create new"]],
  ["make &> log 2>&1 < a", ["read a", "create log"]],
  ["make > /dev/null 2> /dev/stderr >&2", []],
  ["{ ls; } >| a", ["edit a"]],
  ["echo '> a' \\> b", []],
  ["ls | tee -a a new", ["edit a", "create new"]],
  ["cp a b", ["read a", "edit b"]],
  ["cp -t src a", ["read a", "create src/a"]],
  ["mv a src", ["delete a", "create src/a"]],
  ["mkdir -p out/deep && cp a out", ["create out/deep", "read a", "create out/a"]],
  ["git mv a new", ["delete a", "create new"]],
  ["install -m 644 a new", ["read a", "create new"]],
  ["ln -s ../a ../b src", ["create src/a", "create src/b"]],
  ["rm -f -- a -x", ["delete a", "delete -x"]],
  ["rm src/*.{ts,js}", ["delete src/x.ts", "delete src/*.js"]],
  ["rm $(ls src/*.ts)", ["delete src/x.ts"]],
  ["cd src && ls | xargs rm", ["delete src/x.ts", "delete src/y.md"]],
  [`echo "'my file' a" | xargs rm`, ["delete my file", "delete a"]],
  ["printf 'a\\nb\\n' | while read -r f; do rm \"$f.bak\"; done", ["delete a.bak", "delete b.bak"]],
  ["rm --help a", []],
  ["git rm a; git rm --cached b", ["delete a"]],
  ["git checkout a", ["edit a"]],
  ["git checkout src/deleted.ts", ["edit src/deleted.ts"]],
  ["git checkout release/1.x", []],
  ["git show HEAD:a; git grep 'x:b'", ["read a"]],
  [`git apply <<'EOF'\n${patch}EOF`, ["edit a", "create new"]],
  [`patch -p1 --dry-run <<'EOF'\n${patch}EOF`, []],
  ["git diff main -- a", ["read a"]],
  ["cut -d= -f1 a; awk -F= 1 b", ["read a", "read b"]],
  ["rsync -O a new", ["read a", "create new"]],
  ["touch a new", ["create new"]],
  ["truncate -s 0 a", ["edit a"]],
  ["dd if=a of=b", ["read a", "edit b"]],
  ["sed -n 1p a", ["read a"]],
  ["sed -i.bak s/x/y/ a", ["edit a"]],
  ["sed -i '' -e s/x/y/ a b", ["edit a", "edit b"]],
  ["sed -Ei s/x/y/ a", ["edit a"]],
  ["perl -0pi -e s/x/y/ a", ["edit a"]],
  ["awk -i inplace 1 a", ["edit a"]],
  [`awk '$1 > "x" { print $1 > "new" }' a`, ["read a", "create new"]],
  ["yq -i .x=1 a", ["edit a"]],
  ["sort -o b a", ["edit b", "read a"]],
  ["grep -A 3 a b", ["read b"]],
  ["jq --arg x y . a", ["read a"]],
  ["head -5 a; echo $(< b)", ["read a", "read b"]],
  ["curl -sSLo new -d @a https://example.com", ["read a", "create new"]],
  ["tar cfz new src", ["create new", "read src"]],
  ["scp a host:b", ["read a"]],
  ["ssh host 'rm a'; docker exec db rm a; docker compose run --rm -v x:y web rm a", []],
  ["cat ~/x", ["read /home/user/x"]],
  ["ls a; stat a; test -f a; git add a", []],
  [`python3 -c "open('a', 'w').write('x')"`, ["edit a"]],
  [`python3 -c "print(open('a', encoding='utf8').read())"`, ["read a"]],
  [`python3 -c "open('a', mode='ab')"`, ["edit a"]],
  [
    "python3 - <<'EOF'\nfrom pathlib import Path\np = Path('src') / 'x.ts'\np.write_text(p.read_text() + 'x')\nEOF",
    ["edit src/x.ts", "read src/x.ts"],
  ],
  [
    `python3 -c "import shutil, os; shutil.rmtree('src'); os.rename('a', 'new')"`,
    ["delete src", "delete a", "create new"],
  ],
  [`python3 -c "open(f'{name}.txt', 'w'); print('open(a)')"`, []],
  [`node -e "require('node:fs').writeFileSync('a', 'x')"`, ["edit a"]],
  [`node -e "fs.rmSync(path.join(process.cwd(), 'src'), { recursive: true })"`, ["delete src"]],
  [`node -p "fs.readFileSync('a', 'utf8')"`, ["read a"]],
])("%j has the effects %j", (command, effects) => {
  expect(fileEffects(command, files)).toEqual(effects);
});

describe("a folder's effects reach what it holds", () => {
  ruleTable(
    { when: { write: "src/gen/*.ts" } },
    {
      given: {
        files: { "src/gen/api.ts": "oldName\n", "src/app.ts": "ownName\n", "src/app.md": "", "lib/gen/api.ts": "" },
      },
      stop: [
        "rm -rf src",
        "mv src old",
        "cp -r lib/. src",
        "rsync -a lib/ src/",
        "find . -name '*.ts' -delete",
        "find . -iname '*.TS' -delete",
        "find src -type f -exec sed -i s/a/b/ {} +",
        "find . -name '*.md' -o -name '*.ts' -print0 | xargs -0 rm",
        "find . -name '*.ts' -not -path './lib/*' -delete",
        "find . ! -name '*.md' -delete",
        "find src -maxdepth 1 -name gen -exec rm -r {} +",
        "find . -name src -exec rm -r {}/gen \\;",
        "find src -name '*.ts' | while read f; do rm \"$f\"; done",
        "fd -e ts -x rm",
        "grep -rl oldName src | xargs sed -i s/oldName/newName/",
        "rg -il OLDNAME | xargs sed -i s/a/b/",
        "sed -i s/a/b/ $(grep -rl 'old.*me' .)",
      ],
      pass: [
        "rm -rf lib",
        "cp -r src backup",
        "find . -name '*.md' -delete",
        "find . \\( -name '*.md' -o -name '*.txt' \\) -delete",
        "find . -name '*.ts' -not -path '*/gen/*' -exec sed -i s/a/b/ {} +",
        "find . -name gen -prune -o -name '*.ts' -print | xargs rm",
        "find src -maxdepth 1 -type f -delete",
        "find . -path './lib/*' -delete",
        "find . -name '*.ts' -exec wc -l {} +",
        "grep -rl ownName src | xargs sed -i s/ownName/newName/",
        "grep -rl Name --exclude-dir=gen src | xargs sed -i s/a/b/",
      ],
    },
  );
});

describe("reading a folder", () => {
  ruleTable(
    { when: { read: "config/keys.yml" } },
    {
      given: { files: { "config/keys.yml": "", "src/app.ts": "" } },
      stop: ["grep -r x config", "cp -r config /tmp/x", "tar czf x.tgz config", "cat config/*", { read: "config" }],
      pass: ["grep -r x .", "rg x src", "grep -r --include='*.ts' x config", "ls config"],
    },
  );
});
