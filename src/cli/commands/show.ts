import { type Example, triggerOf } from "../../core/constraint.ts";
import { describeCondition } from "../../core/violation.ts";
import { type Common, define, print, type Register } from "../command.ts";

function section(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : ["", `${heading}:`, ...items.map((item) => `  ${item.replaceAll("\n", "\n  ")}`)];
}

function exampleLine({ line: _, ...example }: Example): string {
  return triggerOf(example) === "run" && !example.given ? (example.run ?? "") : JSON.stringify(example);
}

export const show: Register = (parent, { engine }) => {
  define(parent, "show <constraint>", "show one constraint in full", ["show git-force-push"]).action(
    async (id: string, options: Common) => {
      const rule = await engine.show(id);
      const facts = {
        Severity: rule.severity.toUpperCase(),
        Response: rule.response,
        Status: rule.enabled ? rule.status : `${rule.status}, switched off in the config`,
        Tier: rule.tier,
        Version: rule.version,
        Source: rule.source,
        Reviewed: rule.reviewed,
        File: rule.pack
          ? `built in (pack ${rule.pack}); turn it off with "disable: [${rule.id}]" in the config`
          : rule.file,
      };
      print(options, rule, () => [
        `${rule.id}: ${rule.statement}`,
        ...(rule.advice ? ["", rule.advice] : []),
        "",
        ...Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : [])),
        ...section("When", rule.when.map(describeCondition)),
        ...section("Unless", rule.unless.map(describeCondition)),
        ...section("Stops", rule.examples.stop.map(exampleLine)),
        ...section("Passes", rule.examples.pass.map(exampleLine)),
      ]);
    },
  );
};
