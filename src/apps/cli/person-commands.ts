import type { Command } from "commander";
import { AUDIENCES } from "./command.ts";

/** The `run` patterns of the sub-commands that speak for a person. Throws if a command doesn't say whom it is for. */
export function personPatterns(parent: Command, prefix: string): string[] {
  const whole = parent.commands.filter((command) => AUDIENCES.get(command) === "person");
  const names = (command: Command) => [command.name(), ...command.aliases()].join("|");
  const partly = parent.commands.flatMap((command) => {
    const audience = AUDIENCES.get(command);
    if (!audience && command.commands.length === 0)
      throw new Error(`The command "${command.name()}" doesn't say whom it is for. Create it with define().`);
    const path = `${prefix} ${names(command)}`;
    const own = typeof audience === "object" ? [`${path} ${audience.personWith.join("|")}`] : [];
    return [...own, ...personPatterns(command, path)];
  });
  return whole.length > 0 ? [`${prefix} ${whole.map(names).join("|")}`, ...partly] : partly;
}
