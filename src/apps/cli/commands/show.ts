import { requirementsOf } from "../../../core/requirements/table.ts";
import { type Example, triggerOf } from "../../../core/rule/constraint.ts";
import { describeCondition } from "../../../core/verdict/violation.ts";
import type { ConstraintDetails } from "../../../features/lifecycle/rule-details.ts";
import { type Common, define, type Register } from "../command.ts";
import { printEach } from "../several-ids.ts";

function section(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : ["", `${heading}:`, ...items.map((item) => `  ${item.replaceAll("\n", "\n  ")}`)];
}

function exampleLine({ line: _, ...example }: Example): string {
  return triggerOf(example) === "run" && !example.given ? (example.run ?? "") : JSON.stringify(example);
}

function ruleLines(rule: ConstraintDetails): string[] {
  const facts = {
    Severity: rule.severity.toUpperCase(),
    Response: rule.response,
    Status: rule.enabled ? rule.status : `${rule.status}, switched off in the config`,
    Tier: rule.tier,
    "Not runnable": rule.not_runnable,
    Version: rule.version,
    Versions: rule.versions.join(", "),
    Source: rule.source,
    Reviewed: rule.reviewed,
    File: rule.pack
      ? `built in (pack ${rule.pack})${rule.pack === "guard" ? "" : `; turn it off with "disable: [${rule.id}]" in the config`}`
      : rule.file,
  };
  return [
    `${rule.id}: ${rule.statement}`,
    ...(rule.advice ? ["", rule.advice] : []),
    "",
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : [])),
    ...section("When", rule.when.map(describeCondition)),
    ...section("Unless", rule.unless.map(describeCondition)),
    ...section(
      "Require",
      requirementsOf(rule.require).flatMap(({ key, wanted, describe }) =>
        describe(wanted).map((line) => `${key}: ${line}`),
      ),
    ),
    ...section("Stops", rule.examples.stop.map(exampleLine)),
    ...section("Passes", rule.examples.pass.map(exampleLine)),
  ];
}

export const show: Register = (parent, { engine }) => {
  define(parent, "show <rules...>", "anyone", "show rules in full", [
    "show git-force-push",
    "show use-pnpm --version 1.0.0",
  ])
    .option("--version <version>", "show an earlier version")
    .action(async (ids: string[], options: Common & { version?: string }) => {
      printEach(options, ids, await Promise.all(ids.map((id) => engine.show(id, options.version))), ruleLines);
    });
};
