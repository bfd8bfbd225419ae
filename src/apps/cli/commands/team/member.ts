import { InvalidArgumentError, Option } from "commander";
import { InputError } from "../../../../core/errors.ts";
import type { JoinOptions, SyncOptions } from "../../../../features/team/index.ts";
import { type Common, count, define, print, type Register, warn } from "../../command.ts";
import { canPrompt, withProgress } from "../../terminal.ts";
import { DECISIONS_SENT, NEVER_SENT, planLines, statusLines } from "./report.ts";

export const tokenOption = () => new Option("--token <token>", "your token").env("CONSTRAINT_TEAM_TOKEN");

async function askToken(options: Common): Promise<string> {
  const typed = canPrompt(options) && (await (await import("@clack/prompts")).password({ message: "Your token" }));
  if (typeof typed === "string" && typed) return typed;
  throw new InputError("Give your token with --token or CONSTRAINT_TEAM_TOKEN. The hub's admin can make you one.");
}

export const join: Register = (parent, { engine }) => {
  define(parent, "join <url>", "person", "share this repository's violations, overrides and observations with a hub", [
    "team join https://hub.example.com",
    "team join https://hub.example.com --dry-run",
  ])
    .addOption(tokenOption())
    .option("--repository <name>", "its name on the hub; by default, from its remote")
    .option("--history", "also send the violations and overrides from before now")
    .option("--dry-run", "only show what would be sent")
    .action(async (url: string, options: Common & Partial<JoinOptions> & { dryRun?: boolean }) => {
      const given = { ...options, token: options.token || (await askToken(options)) };
      const plan = await engine.team.plan(url, given);
      if (options.dryRun || !options.json) print(options, plan, () => [...planLines(plan, options.history), ""]);
      if (options.dryRun) return;
      if (canPrompt(options) && (await (await import("@clack/prompts")).confirm({ message: "Join?" })) !== true)
        return console.log("Nothing was changed.");
      const joined = await engine.team.join(url, given);
      print(options, { ...plan, ...joined }, () => ["Joined.", ...statusLines(joined)]);
    });
};

export const status: Register = (parent, { engine }) => {
  define(parent, "status", "anyone", "show what this repository shares, and what is waiting to be sent", [
    "team status",
    "team status --pending",
  ])
    .option("--pending", "print the next batch, exactly as it will be sent")
    .action(async (options: Common & { pending?: boolean }) => {
      if (options.pending) {
        const pending = await engine.team.pending();
        const lines = [...pending.events, ...pending.observations].map((each) => JSON.stringify(each));
        return print(options, pending, () => (lines.length > 0 ? lines : ["Nothing is waiting."]));
      }
      const report = await engine.team.status();
      warn(report.problems);
      print(options, report, () => statusLines(report));
    });
};

export const sync: Register = (parent, { engine }) => {
  define(
    parent,
    "sync",
    "anyone",
    "send what is waiting, and fetch the organisation's rules (this also happens by itself)",
    ["team sync", "team sync --resend"],
  )
    .option("--resend", "send the hub everything again, as after it was restored from a backup")
    .addOption(new Option("--brief").hideHelp())
    .action(async (options: Common & SyncOptions) => {
      const report = await withProgress((onProgress) => engine.team.sync({ ...options, onProgress }));
      print(options, report, () => statusLines(report));
      if (report.hub?.error || report.export?.error) process.exitCode = 1;
    });
};

export const leave: Register = (parent, { engine }) => {
  define(parent, "leave", "person", "stop sharing with the hub, and drop its token and rules", ["team leave"]).action(
    async (options: Common) => {
      const left = await engine.team.leave();
      print(options, left, () => [
        `Left ${left.url}. What was sent stays there.`,
        ...(left.unsent > 0 ? [`${count(left.unsent, "waiting event")} won't be sent.`] : []),
        ...(left.told ? [] : ["The hub couldn't be told, so it may list this machine as quiet."]),
      ]);
    },
  );
};

function header(typed: string, others: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w-]+)\s*[=:]\s*([ -~]+)$/.exec(typed.trim()) ?? [];
  if (!name || !value) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...others, [name]: value };
}

export const exportTo: Register = (parent, { engine }) => {
  define(
    parent,
    "export [url]",
    "person",
    "send this repository's decisions to an OpenTelemetry collector, as OTLP/HTTP logs",
    ["team export http://localhost:4318", "team export --off"],
  )
    .option("--header <name=value>", "a header for the collector; may be repeated", header)
    .option("--off", "stop exporting")
    .action(async (url: string | undefined, options: Common & { header?: Record<string, string>; off?: boolean }) => {
      if ((url === undefined) !== (options.off === true))
        throw new InputError("Give the collector's address, or --off to stop.");
      const report = await engine.team.export(url, { headers: options.header });
      print(options, report, () =>
        url ? [`From now on, this goes to ${report.export?.url}:`, ...DECISIONS_SENT, NEVER_SENT] : ["Export is off."],
      );
    });
};
