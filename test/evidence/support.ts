import { chmodSync } from "node:fs";
import { agentIn } from "../support/agent.ts";
import { scratch } from "../support/scratch.ts";

export const TESTS_BEFORE_COMMIT = { severity: "critical", when: { run: "git commit" }, require: { ran: "npm test" } };
export const COMMIT = "git commit --allow-empty -m fix";

/** A project whose `npm` is a stand-in that runs `suite.sh`, which fails while a file called `broken` exists beside the project. */
export function tested({ rules = { tests: TESTS_BEFORE_COMMIT }, files = {}, ...options } = {}) {
  const suite = {
    "suite.sh": "test ! -e ../broken\n",
    "src/cart.ts": "export const total = 1;\n",
    "README.md": "Run npm test.\n",
  };
  const project = scratch({ rules, files: { ...suite, ...files }, ...options });
  project.write({ "../bin/npm": "#!/bin/sh\nexec sh suite.sh\n" });
  chmodSync(project.path("../bin/npm"), 0o755);
  return { project, agent: agentIn(project) };
}
