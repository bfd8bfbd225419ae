import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeEach } from "vitest";
import { isolationProblem } from "./isolation.ts";

const inClients = (path) => fileURLToPath(new URL(`../../clients/${path}`, import.meta.url));

export const OPENCLAW_NODE = inClients("openclaw/runtime/bin/node");

export function clientPath(name) {
  return inClients(`${name === "openclaw" ? "openclaw/" : ""}node_modules/.bin/${name}`);
}

/** Says whether the client can run here. If not, the file's tests are skipped with the reason, or fail in CI. */
export function requireClient(name) {
  const install = name === "openclaw" ? "test/clients/openclaw/install" : "npm ci --prefix test/clients";
  const problem = existsSync(clientPath(name))
    ? isolationProblem()
    : `The ${name} client isn't installed. Install it with: ${install}`;
  if (!problem) return true;
  if (process.env.CI === "true") throw new Error(problem);
  // The default reporter shows neither the notes of skipped tests nor their console output.
  process.stderr.write(`Skipping the ${name} tests. ${problem}\n`);
  beforeEach(({ skip }) => skip(problem));
  return false;
}
