import type { Command } from "commander";
import type { Engine } from "../../../api/engine.ts";
import { HOSTS } from "../../../hosts/index.ts";
import type { HostChange } from "../../../setup/install.ts";
import type { Leftover } from "../../../setup/leftovers.ts";
import { type Common, define, print, type Register, warn } from "../command.ts";
import { gateLines, withGates } from "../gates.ts";
import { canPrompt } from "../terminal.ts";

export interface HostOptions extends Common {
  host?: string[];
  user?: boolean;
  offline?: boolean;
}

interface UninstallOptions extends HostOptions {
  deleteCopies?: boolean;
}

export function withHosts(command: Command, purpose: string): Command {
  const collect = (name: string, names: string[] = []) => [...names, ...name.toLowerCase().split(",")];
  const names = HOSTS.map(({ name }) => name).join(", ");
  return command.option("--host <name>", `${purpose}: ${names}; may be repeated`, collect);
}

function trustSteps(hosts: HostChange[]): string[] {
  const steps = hosts.flatMap(({ title, trust }) => (trust ? `  ${title}: ${trust}` : []));
  return steps.length > 0 ? ["", "An agent calls the hook only once you trust it. If you haven't yet:", ...steps] : [];
}

export const init: Register = (parent, { engine }) => {
  const command = define(
    parent,
    "init",
    "anyone",
    "install the hook for the agents in use, and make the folders for rules",
    ["init", "init --host claude --host codex", "init --user"],
  );
  withHosts(withGates(command), "the agent to install for")
    .option("--user", "install once for all of your projects")
    .option("--offline", "draft rules with the built-in proposer, without asking to use your agent")
    .option("--skills", "install every skill, also those that were deleted")
    .action(async (options: HostOptions & { skills?: boolean }) => {
      const result = await engine.init({ hosts: options.host, user: options.user, skills: options.skills });
      const gates = await engine.installGates(command.opts());
      print(options, { ...result, ...gates }, () => [
        ...result.hosts.map(
          ({ title, file, changed }) => `${title}: hook ${changed ? "added to" : "already in"} ${file}`,
        ),
        ...gateLines(gates),
        `Rules: the built-in packs are on. Put your own in ${result.directory}/active/, one Markdown file each.`,
        'To draft them: constraints import, or constraints add "Never push to main"',
        ...trustSteps(result.hosts),
        "",
        'Try it: constraints check --dry-run "git push --force"',
        "See that the rules are live: constraints doctor",
      ]);
      warn(
        result.foreignSkills.map(
          (file) =>
            `${file} is someone else's skill, so it was left as it is. Remove it and run init again to get ours.`,
        ),
      );
      warn(
        result.skillObstacles.map(
          (path) =>
            `${path} is a broken link, or isn't a folder, so no skill was written there. Mend or remove it, then run: constraints init --skills`,
        ),
      );
      warn(result.hosts.flatMap(({ problem }) => problem ?? []));
      const where = options.user ? "globally" : "either globally or in this project";
      if (!result.reachable) warn([`the hook won't find this package until it is installed, ${where}.`]);
      if (canPrompt(options) && !options.user)
        await (await import("../import-prompts.ts")).reviewInstructions(engine, options);
    });
};

/** Deletes the copies of unsaved work if the person says so. They may be the only ones, so the default is to keep them. */
async function offerToDeleteCopies(engine: Engine, options: UninstallOptions) {
  const scope = { all: options.user };
  const stored = await engine.changes.stored(scope);
  if (stored.bytes === 0 || (options.host && !options.deleteCopies)) return undefined;
  const described = `the copies of unsaved work in ${stored.folder} (${Math.ceil(stored.bytes / 1_000_000)} MB)`;
  const ask = async () => {
    const [{ confirm }, { answer }] = await Promise.all([import("@clack/prompts"), import("../prompts.ts")]);
    return answer(
      confirm({ message: `Delete ${described}?`, initialValue: false }),
      "The hook is removed. The copies are kept.",
    );
  };
  const deleted = options.deleteCopies === true || (canPrompt(options) && (await ask()));
  if (deleted) await engine.changes.deleteStored(scope);
  const command = `constraints uninstall${options.user ? " --user" : ""} --delete-copies`;
  return {
    ...stored,
    deleted,
    message: deleted ? `Deleted ${described}.` : `Kept ${described}. To delete them: ${command}`,
  };
}

function leftLines(left: Leftover[]): string[] {
  return left.length > 0 ? ["", "Left in place:", ...left.map(({ path, what }) => `  ${path}: ${what}`)] : [];
}

export const uninstall: Register = (parent, { engine }) => {
  const command = define(
    parent,
    "uninstall",
    "person",
    "remove the hook from this project; its rules and history stay",
    ["uninstall", "uninstall --host codex", "uninstall --user"],
  );
  withHosts(command, "the agent to remove it from")
    .option("--user", "remove what `init --user` installed")
    .option("--delete-copies", "also delete the copies of unsaved work that `undo` restores")
    .action(async (options: UninstallOptions) => {
      const line =
        !options.host || options.host.includes("claude")
          ? await engine.serving.uninstallStatusLine(options).catch(() => undefined)
          : undefined;
      const hosts = await engine.uninstall({ hosts: options.host, user: options.user });
      const removed = hosts
        .filter(({ changed }) => changed)
        .map(({ title, file }) => `${title}: hook removed from ${file}`);
      if (line?.changed) removed.push(`Claude Code: status line removed from ${line.file}`);
      const gitHook = options.user || options.host ? undefined : await engine.removeGitHook();
      if (gitHook) removed.push(`Git: hook removed from ${gitHook}`);
      const problems = hosts.flatMap(({ problem }) => problem ?? []);
      const none = options.user
        ? "No hook was installed for this user."
        : "No hook was installed in this project. To remove your user-level hooks, add --user.";
      const copies = await offerToDeleteCopies(engine, options);
      const left = await engine.leftovers();
      if (options.json || copies || removed.length > 0 || problems.length === 0)
        print(options, { hosts, git_hook: gitHook, status_line: line, copies, left }, () => [
          ...(removed.length > 0 || problems.length > 0 ? removed : [none]),
          ...(copies ? [copies.message] : []),
          ...(removed.length > 0 ? leftLines(left) : []),
        ]);
      warn(problems);
      if (problems.length > 0) process.exitCode = 2;
    });
};
