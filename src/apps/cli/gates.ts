import type { Command } from "commander";
import type { Gates } from "../../api/engine.ts";

export function withGates(command: Command): Command {
  return command
    .option("--ci", "also write a GitHub workflow that audits pull requests, and runs weekly")
    .option("--git-hooks", "also add a pre-commit hook that audits what is staged");
}

export function gateLines({ workflow, git_hook: hook }: Gates): string[] {
  const states = {
    written: "workflow written to",
    unchanged: "workflow already in",
    kept: "a different workflow was left as it is (remove it to get a new one):",
  };
  return [
    ...(workflow ? [`CI: ${states[workflow.state]} ${workflow.file}`] : []),
    ...(workflow?.package ? [`CI: it installs this copy of the package, so commit ${workflow.package} too`] : []),
    ...(hook ? [`Git: hook ${hook.changed ? "added to" : "already in"} ${hook.file}`] : []),
  ];
}
