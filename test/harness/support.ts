import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { scratch } from "../support/scratch.ts";

export const SAMPLE = readFileSync(new URL("sample.md", import.meta.url), "utf8");

export function entry(name, { enforcement = "deterministic", tool = "none yet", scope = "pr" } = {}) {
  return `### ${name}\n\n- **Rule**: Keep it\n- **Enforcement**: ${enforcement}\n- **Tool**: ${tool}\n- **Scope**: ${scope}\n`;
}

export const harness = (...entries) => `# Harness\n\n## Constraints\n\n${entries.join("\n")}`;

/** A scratch project whose PATH holds a few plain programs, and so no agent that a judge could ask. */
export function withoutModels(options = {}) {
  const project = scratch(options);
  const bin = `${project.top}/bin`;
  mkdirSync(bin);
  const programs = execFileSync("bash", ["-c", "type -P bash sh git grep sleep touch"], { encoding: "utf8" });
  for (const path of programs.trim().split("\n")) symlinkSync(path, `${bin}/${path.split("/").at(-1)}`);
  symlinkSync(process.execPath, `${bin}/node`);
  project.env.PATH = bin;
  return project;
}

export const withHarness = (text, files = {}) => withoutModels({ files: { "HARNESS.md": text, ...files } });
