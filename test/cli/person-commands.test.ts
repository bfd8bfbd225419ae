import { Command } from "commander";
import { expect, test } from "vitest";
import { define } from "../../src/apps/cli/command.ts";
import { personPatterns } from "../../src/apps/cli/person-commands.ts";
import { scratch } from "../support/scratch.ts";

test("the guard's patterns follow what each command declares", () => {
  const root = new Command();
  define(root, "look", "anyone", "", []);
  define(root, "allow <rule>", "person", "", []).alias("permit");
  define(root, "save", { personWith: ["--force", "-f"] }, "", []);
  define(root.command("group"), "drop", "person", "", []);

  expect(personPatterns(root, "ce")).toEqual(["ce allow|permit", "ce save --force|-f", "ce group drop"]);
});

test("a command that doesn't say whom it is for is refused", () => {
  const root = new Command();
  root.command("group").command("loosen");

  expect(() => personPatterns(root, "ce")).toThrow('The command "loosen" doesn\'t say whom it is for.');
});

test("an agent is asked about a person's commands, and about no others", async () => {
  const project = scratch();
  const guarded = `override a, approve a, lifecycle a, version a, promote a, update a, uninstall, dashboard, hook claude,
    serve a, trust, check --trust, add --harness, threshold --R 1, threshold --C 1, threshold --reset, circuit reset a,
    observations confirm a, observations dismiss a, observations merge a b, get --force, save --force, delete --force,
    memory list --force, worker create, worker update a, worker delete a, team join a, team leave, team export,
    team token create a, team token revoke a, team token list, team serve, team rules publish a, team rules withdraw a`;
  const open =
    "init, add words, threshold, observations list, delete, memory list, worker list, team sync, team rules list";

  for (const line of guarded.split(/,\s+/))
    expect([line, await project.violated(`constraints ${line}`)]).toEqual([line, ["guard-commands"]]);
  for (const line of open.split(", "))
    expect([line, await project.violated(`constraints ${line}`)]).toEqual([line, []]);
});
