import { DAY } from "../../src/core/time.ts";
import { agentIn } from "../support/agent.ts";
import { ruleText, scratch } from "../support/scratch.ts";

const MONITOR = `constraints:
  - { id: no-eval, pattern: 'eval\\(', message: Don't use eval, severity: critical, suggestion: Parse it instead. }
  - { id: no-var, pattern: '\\bvar ', message: Use let or const, severity: warning }
`;
const STOPPED = [
  "npm install zod",
  "git commit -m wip",
  "git push --force",
  "npm i left-pad",
  "cat .env",
  "git commit -am fix",
  "npm install",
];

/** A project with a month of history, a draft, an observation, an open circuit, a memory and a worker. */
export async function busyProject() {
  const project = scratch({ files: { ".constraint-monitor.yaml": MONITOR, ".env": "A=1", "src/app.ts": "" } });
  const { engine } = project;
  await engine.init({ hosts: ["claude"] });
  const commit = { severity: "critical", when: { run: "git commit" }, require: { ran: "npm test" } };
  project.rule("tests-first", commit, "Always run tests before commit", "Run `npm test`, then commit.");
  const npm = { when: { run: "npm install" }, reviewed: "2020-01-01" };
  project.rule("use-pnpm", npm, "Use pnpm, not npm, to install", "Run `pnpm add` instead.");
  const logging = { severity: "minor", when: { write: "src/**", text: "console\\.log\\(" } };
  project.rule("no-console", logging, "No console.log in src", "Use the logger.");
  project.commit();
  await engine.version("use-pnpm");
  project.rule(
    "use-pnpm",
    { ...npm, version: "1.1.0", unless: { in: "legacy" } },
    "Use pnpm, not npm, to install",
    "Run `pnpm add` instead.",
  );
  const examples = { stop: ["terraform apply"], pass: ["terraform plan"] };
  const draft = ruleText(
    { when: { run: "terraform apply" }, examples },
    "Leave terraform apply to CI",
    "Open a pull request.",
  );
  project.write({ "output/constraints/draft/no-apply.md": draft });

  project.wait(-30 * DAY);
  for (let day = 0; day < 29; day++) {
    project.wait(DAY);
    const agent = agentIn(project);
    for (let nth = 0; nth < 1 + ((day * 7) % 5) + (29 - day) / 6; nth++)
      await agent.attempt(STOPPED[(day + nth) % STOPPED.length]);
    if (day % 3 === 0) await agent.write("src/app.ts", `console.log(${day})`);
  }
  project.wait(DAY - 3_600_000);
  for (let nth = 0; nth < 3; nth++) await engine.check({ kind: "shell", command: "git commit -m wip" });
  project.wait(3_300_000);
  const agent = agentIn(project);
  await agent.write("src/user.ts", "const user = load();\nconsole.log(user);\n");
  await agent.attempt("cd web && npm install date-fns && npm run build");
  await agent.pretend("cd web && pnpm add date-fns && npm run build");
  await agent.pretend("git fetch && git push --force origin feature", { approve: true });
  project.wait(300_000);

  for (const source of ["monday", "tuesday", "friday"])
    await engine.learning.record("Never run docker system prune", source);
  await engine.memory.save("global", "reply_style", "Keep replies concise");
  await engine.workers.create({ name: "reviewer", constraints: "Be brief, and cite the line." });
  return project;
}
