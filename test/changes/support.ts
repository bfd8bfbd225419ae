import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

export const NOTES = "Call the bank on Monday\nAsk Ida about the lease\nThe budget is 4100\n";
export const ENV = "DB_PASSWORD=madeUpQ8Zr2mVt61Lp\nPORT=4100\n";

/** A checkout in which the person has notes and an ignored `.env`, and an agent at work in it. */
export function withUnsavedWork(options = {}) {
  const files = { ".gitignore": ".env\nnode_modules/\ndata/\n", "src/a.js": "export const a = 1;\n", ...options.files };
  const project = scratch({ ...options, files });
  project.write({ "notes.md": NOTES, ".env": ENV });
  const agent = agentIn(project);
  let calls = 0;
  /** A call whose command the engine can't see through. Returns the answers before and after it. */
  async function opaque(perform, { by = agent, command = "./tool", durationMs = undefined } = {}) {
    const fields = { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${++calls}` };
    const before = await by.send("PreToolUse", fields);
    await perform();
    return { before, after: await by.send("PostToolUse", { ...fields, tool_response: {}, duration_ms: durationMs }) };
  }
  const store = `${project.home}/.local/state/constraint-engine/undo`;
  return { project, agent, opaque, store, changes: project.engine.changes };
}

/** Every file and link below a folder, with its mode and content. */
export function treeOf(folder, prefix = "") {
  const entries = readdirSync(folder)
    .filter((name) => name !== ".git" && prefix + name !== "output")
    .flatMap((name) => {
      const path = `${folder}/${name}`;
      const stats = lstatSync(path);
      if (stats.isDirectory()) return Object.entries(treeOf(path, `${prefix}${name}/`));
      const state = stats.isFile()
        ? `${(stats.mode & 0o777).toString(8)} ${readFileSync(path, "latin1")}`
        : `-> ${readlinkSync(path)}`;
      return [[prefix + name, state]];
    });
  return Object.fromEntries(entries);
}

export const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => lstatSync(`${folder}/${name}`))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
