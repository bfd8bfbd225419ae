import { InputError } from "../../../../core/errors.ts";
import { type Common, define, oneOf, print, type Register, warn } from "../../command.ts";
import { readBytes } from "../../input.ts";

const VERBS = ["install", "uninstall"] as const;

export const statusline: Register = (parent, { engine }) => {
  define(parent, "statusline", "anyone", "print the line for Claude Code's status bar, or install it there", [
    "statusline",
    "statusline install",
    "statusline uninstall --user",
  ])
    .argument("[verb]", VERBS.join(", "), oneOf(VERBS))
    .option("--user", "for all of your projects")
    .action(async (verb: (typeof VERBS)[number] | undefined, options: Common & { user?: boolean }) => {
      if (verb === "install") {
        const result = await engine.serving.installStatusLine(options);
        print(options, result, () => [
          `Status line ${result.changed ? "added to" : "already in"} ${result.file}.`,
          ...(result.kept ? ["Your own status line stays, on the row above it."] : []),
        ]);
        if (result.hidden_by)
          warn([`${result.hidden_by} sets another status line. To show ours here too, run this without --user.`]);
      } else if (verb === "uninstall") {
        const result = await engine.serving.uninstallStatusLine(options);
        print(options, result, () => [
          result.changed
            ? `Status line removed from ${result.file}.${result.kept ? " Yours is as it was." : ""}`
            : `Our status line isn't in ${result.file}.${options.user ? "" : " For your user-level one, add --user."}`,
        ]);
      } else {
        if (options.user) throw new InputError("--user goes with install or uninstall.");
        const line = await engine.serving.statusLine(process.stdin.isTTY ? "" : String(await readBytes("-")));
        print(options, line, () => [line.text]);
      }
    });
};
