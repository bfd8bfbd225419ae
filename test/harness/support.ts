import { readFileSync } from "node:fs";
import { secluded } from "../judge/support/project.ts";

export const SAMPLE = readFileSync(new URL("sample.md", import.meta.url), "utf8");

export function entry(name, { enforcement = "deterministic", tool = "none yet", scope = "pr" } = {}) {
  return `### ${name}\n\n- **Rule**: Keep it\n- **Enforcement**: ${enforcement}\n- **Tool**: ${tool}\n- **Scope**: ${scope}\n`;
}

export const harness = (...entries) => `# Harness\n\n## Constraints\n\n${entries.join("\n")}`;

export const withHarness = (text, files = {}) => secluded({ files: { "HARNESS.md": text, ...files } });
