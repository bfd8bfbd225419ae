import type { Command } from "commander";
import type { HubAccess, PublishedRule } from "../../../../features/team/index.ts";
import { type Common, count, define, print, type Register } from "../../command.ts";
import { tokenOption } from "./member.ts";

const ruleLine = ({ id, statement, by, published }: PublishedRule) =>
  `- ${id}: ${statement} (${by}, ${published.slice(0, 10)})`;

const onHub = (command: Command) =>
  command.option("--hub <url>", "by default, the one that this repository has joined").addOption(tokenOption());

export const rules: Register = (parent, { engine }) => {
  const group = parent.command("rules").description("the organisation's rules, which no project can switch off");
  onHub(define(group, "list", "anyone", "list the published rules", ["team rules list"])).action(
    async (options: Common & HubAccess) => {
      const listed = await engine.team.rules(options);
      print(options, listed, () => (listed.length > 0 ? listed.map(ruleLine) : ["No rule is published."]));
    },
  );
  onHub(
    define(
      group,
      "publish <files-or-ids...>",
      "person",
      "put rules in force in every joined repository (admins only)",
      ["team rules publish CON-20260210-001", "team rules publish policy/*.md"],
    ),
  ).action(async (named: string[], options: Common & HubAccess) => {
    const published = await engine.team.publish(named, options);
    print(options, published, () => [`Published ${count(published.length, "rule")}:`, ...published.map(ruleLine)]);
  });
  onHub(
    define(group, "withdraw <id>", "person", "take a rule out of force (admins only)", [
      "team rules withdraw CON-20260210-001",
    ]),
  ).action(async (id: string, options: Common & HubAccess) => {
    await engine.team.withdraw(id, options);
    print(options, { withdrawn: id }, () => [`Withdrew ${id}.`]);
  });
};
