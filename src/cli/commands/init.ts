import { type Common, define, print, type Register, warn } from "../command.ts";
import { gateLines, withGates } from "../gates.ts";

export const init: Register = (parent, { engine }) => {
  const command = define(parent, "init", "install the hook in this project, and make the folders for its rules", [
    "init",
    "init --host claude",
  ]);
  withGates(command)
    .option("--host <name>", "the agent to install for; may be repeated", (name: string, names: string[] = []) => [
      ...names,
      name.toLowerCase(),
    ])
    .action(async (options: Common & { host?: string[] }) => {
      const result = await engine.init(options.host);
      const gates = await engine.installGates(command.opts());
      print(options, { ...result, ...gates }, () => [
        ...result.hosts.map(
          ({ title, file, changed }) => `${title}: hook ${changed ? "added to" : "already in"} ${file}`,
        ),
        ...gateLines(gates),
        `Rules: the built-in packs are on. Put your own in ${result.directory}/active/, one Markdown file each.`,
        "",
        'Try it: constraints check --dry-run "git push --force"',
      ]);
      warn(
        result.foreignSkills.map(
          (file) =>
            `${file} is someone else's skill, so it was left as it is. Remove it and run init again to get ours.`,
        ),
      );
      if (!result.reachable)
        warn(["the hook won't find this package until it is installed, either globally or in this project."]);
    });
};

export const uninstall: Register = (parent, { engine }) => {
  define(parent, "uninstall", "remove the hook from this project; its rules and history stay", ["uninstall"]).action(
    async (options: Common) => {
      const hosts = await engine.uninstall();
      const removed = hosts
        .filter(({ changed }) => changed)
        .map(({ title, file }) => `${title}: hook removed from ${file}`);
      const gitHook = await engine.removeGitHook();
      if (gitHook) removed.push(`Git: hook removed from ${gitHook}`);
      print(options, { hosts, git_hook: gitHook }, () =>
        removed.length > 0 ? removed : ["No hook was installed in this project."],
      );
    },
  );
};
