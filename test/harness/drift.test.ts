import { expect, test } from "vitest";
import { entry, harness, withHarness } from "./support.ts";

test("only an audit that ran every tool says that there is no drift", () => {
  const project = withHarness(harness(entry("A", { tool: "`sh check.sh`" })), { "check.sh": "echo FAIL" });
  const drift = (...options) => {
    project.cli(["audit", "--write-status", ...options]);
    return /Drift detected: (.*)/.exec(project.read("HARNESS.md"))[1];
  };
  expect(drift()).toBe("not yet audited");
  expect(drift("--trust")).toBe("yes");
  expect(drift()).toBe("yes");
  expect(drift("--trust", "--scope", "weekly")).toBe("yes");
});
