import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DIST, scratch } from "../support/scratch.ts";

export const HOSTS = ["claude", "codex", "gemini", "copilot", "opencode", "openclaw", "cursor", "vscode"];

const SYSTEM = ["sh", "bash", "cat", "find", "git", "grep", "mkdir", "sed", "node"];
const locate = (name) =>
  name === "node" ? process.execPath : execFileSync("which", [name], { encoding: "utf8" }).trim();

/** A scratch project whose PATH holds the built package, a few system programs, and no agent. */
export function machine({ without = [], ...options } = {}) {
  const project = scratch(options);
  const bin = join(project.top, "bin");
  mkdirSync(bin);
  const programs = {
    ...Object.fromEntries(SYSTEM.map((name) => [name, locate(name)])),
    constraints: join(DIST, "constraints.cjs"),
    "constraints-hook": join(DIST, "constraints-hook"),
  };
  for (const [name, target] of Object.entries(programs))
    if (!without.includes(name)) symlinkSync(target, join(bin, name));
  project.env.PATH = bin;
  return project;
}

/** Every folder and file that `uninstall` is to leave as it was. */
export function snapshot({ top }) {
  const names = readdirSync(top, { recursive: true }).filter(
    (name) => !/^(bin|project\/(\.git|output)|home\/\.local)(\/|$)/.test(name),
  );
  const contentOf = (path) => (statSync(path).isDirectory() ? "folder" : readFileSync(path, "utf8"));
  return Object.fromEntries(names.map((name) => [name, contentOf(join(top, name))]));
}
