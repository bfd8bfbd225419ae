import { expect, test } from "vitest";
import { analyse } from "./support/tables.ts";

const isCheck = ({ names }) => names[0] === "check";
const strict = (script) => `bash -ec '${script}'`;
const runOf = (command, name) => analyse(command).effects.find(({ names }) => names?.[0] === name);

test.each([
  "check",
  "cd src && check > log 2>&1",
  "lint; check",
  "check && echo ok",
  "check || exit 1; echo ok",
  "check; exit $?",
  "if ! check; then exit 1; fi",
  "(check)",
  "lint | check",
  "set -o pipefail; check | tail",
  "cd src && set -o pipefail && check | tail",
  "timeout 60 env CI=1 check",
  "go() { check || return 1; echo ok; }; go",
  strict("check; echo ok"),
  strict("{ check; echo ok; }; echo ok"),
  "bash -o pipefail -c 'check | tail'",
])("success of %j proves the check", (command) => {
  expect(analyse(command).proven.some(isCheck)).toBe(true);
});

test.each([
  "check | tail",
  "check || true",
  "check; echo done",
  "check &",
  "! check",
  "lint || check",
  "check && echo ok || echo failed",
  "echo $(check)",
  "if check; then echo ok; fi",
  "for i in 1 2; do check && break; done",
  "while ! check; do break; done",
  "lint && exit 0; check",
  "set -e; check; echo ok",
  "(set -e; check; echo ok)",
  "set -o pipefail; set +o pipefail; check | tail",
  "lint && set -o pipefail; check | tail",
  "lint && set -o pipefail || true; check | tail",
  "check || return 1; echo ok",
  "trap 'exit 0' EXIT; check",
  "exec lint; check",
  "sudo -b check",
  "setsid check",
  "docker exec -d web check",
  "check() { :; }; check",
  "check && echo '",
  strict("check && echo ok; echo ok"),
  strict("{ check && echo ok; }; echo ok"),
  strict("if lint; then check && echo ok; else exit 1; fi; echo ok"),
  strict("! { check; false; }"),
  strict("go() { check; echo ok; }; go && echo ok"),
])("success of %j doesn't prove the check", (command) => {
  expect(analyse(command).proven.some(isCheck)).toBe(false);
});

test.each([
  ["check && ship", true],
  ["check && lint && sh -c ship", true],
  ["check || exit; ship", true],
  ["if check; then ship; fi", true],
  ["set -o pipefail; check | tail && ship", true],
  [strict("check; ship"), true],
  ["check; ship", false],
  ["check || ship", false],
  ["check | tail && ship", false],
  ["set -o pipefail; check | ship", false],
  ["lint || check && ship", false],
  ["if check; then :; else ship; fi", false],
  [strict("out=$(check; ship)"), false],
])("in %j, that shipping follows a passed check is %s", (command, follows) => {
  expect(runOf(command, "ship").after.some(isCheck)).toBe(follows);
});

test.each([
  ["check | tail", "piped"],
  ["sh -c check &", "background"],
  ["set -o pipefail; check | tail", undefined],
])("in %j, the check's status is hidden: %s", (command, hidden) => {
  expect(runOf(command, "check").hidden).toBe(hidden);
});

test("a run keeps the shell's directory beside the one that an option moves it to", () => {
  expect(runOf("cd /a && git -C b push up topic:main", "git")).toMatchObject({
    startedIn: "/a",
    cwd: "/a/b",
    push: { remote: "up", sources: ["topic"] },
    branches: [{ name: "main" }],
  });
});

test("a stash shelves what it covers, and listing stashes shelves nothing", () => {
  expect(runOf("cd /a && git stash -u -- b", "git").shelves).toEqual([
    { kind: "changes", dir: "/a", states: ["staged", "modified", "untracked"], paths: ["/a/b"] },
  ]);
  expect(runOf("git stash list", "git").shelves).toBeUndefined();
});
