import { type Common, define, print, type Register } from "../command.ts";

export const skill: Register = (parent, { engine }) => {
  define(
    parent,
    "skill <name>",
    "anyone",
    "print a skill's instructions, for an agent that doesn't have it installed",
    ["skill ce-remember", "skill fm"],
  ).action(async (name: string, options: Common) => {
    const text = await engine.skill(name);
    print(options, { name, text }, () => [text]);
  });
};
