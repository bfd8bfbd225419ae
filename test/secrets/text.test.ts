import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanStop } from "../../src/core/events/stored-text.ts";
import { shapeOf, shapeOfStop } from "../../src/core/secrets/command-shape.ts";
import { conceal, concealAbout } from "../../src/core/secrets/conceal.ts";
import { PLAIN_WORDS, UNMARKED } from "./plain-words.ts";
import { PLANTED } from "./planted.ts";

test.each([shapeOf, shapeOfStop, conceal])("%o leaves none of the planted secrets", (clean) => {
  expect(PLANTED).toHaveLength(50);
  expect(PLANTED.filter(({ command, secret }) => clean(command).includes(secret))).toEqual([]);
});

test.each([
  "git push --force-with-lease origin feature/new-cart",
  "git reset --hard a1b2c3d",
  "cd web && NODE_ENV=test npx vitest run src/cart.test.ts 2>&1 | tail -20",
  "pnpm --filter @shop/web add zod@3.22.4",
  "python -m pytest tests/test_cart.py::test_total -x",
  "gh api repos/a/b/pulls/12/comments",
  "kubectl get pods -o wide",
  "mise run lint:full",
  'rm -rf "$HOME/build" db/20240101120000_add_users.sql',
  "curl -s http://localhost:3000/api/health > out.json",
  "./manage.py makemigrations && acme list-users --port 8080",
  "git -C web checkout -b new-cart && cargo test -p shop-core && npm i -D left-pad",
  "sudo -E make deploy STAGE=prod",
])("an ordinary command is kept whole: %s", (command) => {
  expect([shapeOf(command), shapeOfStop(command)]).toEqual([command, command]);
});

test.each([
  ["./login.sh ada swordfish", "./login.sh [redacted] [redacted]"],
  ["tool sync --db swordfish --port 8080", "tool sync --db [redacted] --port 8080"],
  ["uv run login.py ada swordfish", "uv run login.py [redacted] [redacted]"],
  ["pnpm seed --db swordfish", "pnpm seed --db [redacted]"],
  ["vault login swordfish", "vault login [redacted]"],
  ["git commit -m 'open with swordfish' && git push", "git commit -m [redacted] && git push"],
  ["echo swordfish", "echo [redacted]"],
  ["a=swordfish; tool $(cat a.txt)", "a=[redacted]; tool $(cat a.txt)"],
  ["curl 'https://shop.test/a?b=c'", "curl 'https://shop.test/a?[redacted]'"],
  ["cat <<EOF ⏎ swordfish ⏎ EOF ⏎ ls", "cat <<EOF ⏎ EOF ⏎ ls"],
  ['tool "swordfish is cut o…', "tool [redacted]"],
])("a command that merely ran loses every value that isn't known to be harmless: %s", (command, shape) => {
  expect(shapeOf(command)).toBe(shape);
});

test("a stop keeps what a person needs to understand it", () => {
  const command = `psql shop -c "DROP TABLE orders" && git commit -m 'Drop the orders'`;
  expect(shapeOfStop(command)).toBe(command);
});

test.each([
  ["./rotate.sh swordfish && rm -rf orders", "", "./rotate.sh [redacted] && rm -rf orders"],
  ["./ship.sh frankfurt swordfish", "Never run `./ship.sh frankfurt`.", "./ship.sh frankfurt [redacted]"],
  ["ssh db1 'rm -rf orders; ./open.sh swordfish'", "", "ssh db1 'rm -rf orders; ./open.sh [redacted]'"],
  ["kubectl delete secret shop-db", "", "kubectl delete secret shop-db"],
])("a stop keeps a script's argument only if the rule names it: %s", (command, rule, stored) => {
  expect(shapeOfStop(command, rule)).toBe(stored);
});

test("a stop of any program keeps the file that it would reach", () => {
  const stop = { action: "Remove-Item orders", observed: "`Remove-Item orders` deletes orders" };
  expect(cleanStop(stop)).toEqual(stop);
});

test("a command that merely ran loses a plain word that nothing marks", () => {
  expect(UNMARKED.filter(({ command, secret }) => shapeOf(command).includes(secret))).toEqual([]);
});

test.each([
  ["acme frobnicate", "acme frobnicate"],
  ["./acme.sh frobnicate", "./acme.sh [redacted]"],
])("a word that is called an unknown sub-command is kept, except for a script: %s", (command, shape) => {
  expect(shapeOf(command, "error: unknown command 'frobnicate'")).toBe(shape);
});

test.each([
  ["tool --url mysql://a:p4ss/w0rd@h/db", "tool --url mysql://a:[redacted]@h/db"],
  ["tool aB_cDe-Fg_hIj-kL", "tool [redacted]"],
  ["curl http://h:80/a@b", "curl http://h:80/a@b"],
])("a stop loses only its secret: %s", (command, stored) => {
  expect(conceal(command)).toBe(stored);
});

test("an error loses the values that its command lost, and keeps its own words", () => {
  const command = "tool sync --db swordfish -m 'fix the error'";
  expect(concealAbout("error: no access to 'swordfish'", command, shapeOf(command))).toBe(
    "error: no access to '[redacted]'",
  );
});

test("cleaning again changes nothing", () => {
  for (const clean of [shapeOf, shapeOfStop, conceal]) {
    const once = [...PLANTED, ...PLAIN_WORDS].map(({ command }) => clean(command));
    expect(once.map((each) => clean(each))).toEqual(once);
  }
});

test("a random key is lost wherever it stands", () => {
  const key = fc.uint8Array({ minLength: 16, maxLength: 32 }).map((bytes) => `9f${Buffer.from(bytes).toString("hex")}`);
  const around = fc.array(fc.constantFrom("tool", " ", "'", '"', "=", "/", "-", "--", "|", "$(", ")", "\n", ":", "."));
  fc.assert(
    fc.property(around, key, around, (before, secret, after) =>
      [shapeOf, shapeOfStop, conceal].every((clean) => !clean([...before, secret, ...after].join("")).includes(secret)),
    ),
    { seed: 7 },
  );
});
