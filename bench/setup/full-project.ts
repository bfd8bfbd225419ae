import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { formatMemberships } from "../../src/rules/team/memberships-file.ts";
import { count } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll, settleIndex } from "./checkout.ts";
import type { Data } from "./data.ts";
import { seedHistory } from "./history.ts";
import { install } from "./install.ts";
import { freePort } from "./postgres.ts";
import { constraints, inSandbox, put, run, type Sandbox } from "./sandbox.ts";

export interface Size {
  files: number;
  rules: number;
  events: number;
}

export const USUAL: Size = { files: 1_000, rules: 100, events: 10_000 };
export const TEN_TIMES: Size = { files: 10_000, rules: 1_000, events: 100_000 };
export const LARGE: Size = { files: 100_000, rules: 1_000, events: 1_000_000 };

export const describeSize = ({ files, rules, events }: Size): string =>
  `${count(files)} files, ${count(rules)} rules, ${count(events)} events`;

const rule = (front: string, statement: string) => `---\n${front}\n---\n# ${statement}\n`;

/** One of each kind of rule and file, beside the generated rules. */
const FEATURES: Record<string, string> = {
  "output/constraints/active/gate.md": rule(
    "when: { run: git commit }\nrequire: { ran: git fsck }",
    "Check before commit",
  ),
  "output/constraints/active/finish.md": rule(
    "when: { finish: true, changed: '*.proto' }\nrequire: { ran: make gen }",
    "Generate",
  ),
  "output/constraints/active/read.md": rule(
    "when: { run: gh pr create }\nrequire: { did: { read: README.md } }",
    "Read first",
  ),
  "output/constraints/active/review.md": rule(
    "when: { run: npm publish }\nrequire: { approval: review }",
    "Get a review",
  ),
  "output/constraints/active/judged.md": rule("when: { write: api/ }\nrequire: { judge: true }", "Keep handlers thin"),
  "output/constraints/active/deploys.md": rule(
    "when: { run: npm run deploy }\nrequire: { invariant: deploys.js }",
    "Deploy with care",
  ),
  "deploys.js": 'module.exports = (c) => c.times().map((t) => c.getAt(t, "action", "outcome") === "failed" && {});',
  "HARNESS.md":
    "# Harness\n\n## Constraints\n\n### Has a readme\n\n- **Rule**: README.md exists\n- **Enforcement**: deterministic\n- **Tool**: `test -f README.md`\n- **Scope**: pr\n\n### Small functions\n\n- **Rule**: Functions are small\n- **Enforcement**: unverified\n- **Tool**: none yet\n- **Scope**: manual\n",
  ".constraint-monitor.yaml":
    "constraints:\n  - { id: no-eval, pattern: '\\beval\\(', message: Parse it, severity: error, tool_filter: [Write, Edit] }\n",
  "CLAUDE.md": "# Rules\n\n- Never push to main\n- Use pnpm, not npm\n- Keep functions small\n",
};

export interface FullProject extends Sandbox {
  hookCommand: string;
  observation: string;
}

/** A project with every feature on: each kind of rule, memory, a worker, observations, and a hub that is down. */
async function fullProject(sandbox: Sandbox, { files, rules, events }: Size, { folder }: Data): Promise<FullProject> {
  const { project, root, env } = sandbox;
  const hookCommand = install(sandbox, projectRules(rules));
  await seedHistory(sandbox, events);
  for (let index = 0; index < files; index++)
    put(join(project, `src/${Math.floor(index / 100)}/${index}.ts`), `export const value = ${index % 100};\n`);
  for (const [name, text] of Object.entries(FEATURES)) put(join(project, name), text);
  cpSync(join(import.meta.dirname, "../../examples/ester-plant"), join(project, "plant"), { recursive: true });
  const session = readFileSync(join(folder, "data/transcripts/claude-push-before-tests.jsonl"), "utf8");
  put(
    join(root, "home/.claude/projects", project.replace(/[^a-z\d]/gi, "-"), "past.jsonl"),
    session.replace(/"cwd": ?"[^"]*"/g, `"cwd":"${project}"`),
  );
  const entries = Array.from({ length: rules }, (_, at) => ({
    key: `note_${at}`,
    value: `Prefer way ${at} for topic ${at % 17}`,
  }));
  const cli = (...args: string[]) => run(sandbox, constraints(...args));
  cli("memory", "import", put(join(root, "entries.json"), JSON.stringify(entries)), "--scope", "project");
  cli("worker", "create", "--name", "reviewer", "--constraints", "Quote each line.");
  const records = ["a", "b", "c"].map((source) =>
    cli("observations", "record", "Never run `make wipe`", "--source", source, "--json"),
  );
  cli("statusline", "install");
  cli("trust");
  commitAll(sandbox);
  await settleIndex(sandbox);
  // The first reader tallies the history, which the dashboard's rows time.
  cli("status");
  const hub = { url: `http://127.0.0.1:${await freePort()}`, token: "unused", since: new Date().toISOString() };
  put(
    join(env.HOME ?? "", ".config/constraint-engine/team.yaml"),
    formatMemberships({ [join(project, ".git")]: { name: "bench", hub } }),
  );
  return { ...sandbox, hookCommand, observation: JSON.parse(records.at(-1) ?? "{}").id };
}

export function withFullProject<Result>(
  size: Size,
  data: Data,
  work: (project: FullProject) => Promise<Result>,
): Promise<Result> {
  return inSandbox(async (sandbox) =>
    work(await fullProject(sandbox, size, data)).finally(() => {
      // A daemon that stops starts one last sync, in a process of its own, which would write into a removed folder.
      run(sandbox, constraints("daemon", "stop"));
      return setTimeout(3_000);
    }),
  );
}
