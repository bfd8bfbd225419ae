import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { excerpt, redact } from "../../src/core/secrets/redact.ts";

/** Built as the tests run, so that no file holds anything that looks like a credential. */
const random = (length) =>
  createHash("sha512").update(String(length)).digest("base64").replace(/\W/g, "").slice(0, length);
const PASSWORD = "plum-tree";

test.each([
  ["ghp_", random(36)],
  ["github_pat_", random(60)],
  ["glpat-", random(20)],
  ["xoxb-", `1234567890-${random(24)}`],
  ["sk-ant-api03-", random(60)],
  ["sk_live_", random(24)],
  ["npm_", random(36)],
  ["AIza", random(35)],
  ["AKIA", random(16).toUpperCase()],
  ["eyJ", `${random(20)}.${random(30)}.${random(21)}`],
  ["", random(40)],
  ["", createHash("sha256").digest("hex")],
])("a token that starts with %j is removed", (prefix, body) => {
  expect(redact(`deploy ${prefix}${body} now`)).toBe("deploy [redacted] now");
});

test.each([
  "API_TOKEN=% npm publish",
  "export DB_PASSWORD='% %'",
  "PGPASSWORD=% psql",
  "deploy --api-key %",
  "deploy --password=%",
  "curl -H 'Authorization: Basic %' example.com",
  'curl -H "X-Api-Key: %" example.com',
  "curl -u me:% example.com",
  "curl 'https://example.com/?access_token=%&a=b'",
  `curl -d '{"password": "%"}' example.com`,
  "psql postgres://me:%@db/shop",
  "mysql -uroot -p%",
  "redis-cli -a % ping",
  "docker login -u me -p %",
  "echo % | docker login --password-stdin",
  "gh secret set NAME --body %",
  "aws configure set aws_secret_access_key %",
  "npm config set //registry.example.com/:_authToken %",
  "echo '-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----'",
])("the secret in %j is removed", (template) => {
  expect(redact(template.replaceAll("%", PASSWORD))).not.toContain(PASSWORD);
});

test.each([
  "git push -u origin feature/token-refresh",
  "git commit --author 'A <a@example.com>' -m 'fix(auth): refresh tokens'",
  `git show ${createHash("sha1").digest("hex")}`,
  "git clone git@github.com:acme/shop.git",
  "pytest tests/test_auth.py::test_expired_token",
  "code src/auth.ts:12",
  "mkdir -p src/components/UserProfileSettingsDialog2",
  "docker run -p 8080:80 task-runner-service-worker",
  "curl http://localhost:3000/api/login",
  "cat migrations/20260210120000_add_users.sql",
])("%j stays readable", (command) => {
  expect(redact(command)).toBe(command);
});

test("an excerpt is one short line, and shows no part of a secret that it cuts", () => {
  expect(excerpt("a\n  b\u001b")).toBe("a ⏎ b ");
  expect(excerpt(`${"a ".repeat(10)}ghp_${random(36)}`, 30)).not.toContain("ghp_");
});

test.each(["a", "token", "token=", "://a:", "mysql ", "echo a ", "a."])(
  "redacting a long run of %j is quick",
  (unit) => {
    const start = performance.now();
    redact(unit.repeat(50_000 / unit.length));
    expect(performance.now() - start).toBeLessThan(1_000);
  },
);
