import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeEach } from "vitest";
import { isolationProblem } from "./isolation.ts";

export function clientPath(name) {
  return fileURLToPath(new URL(`../../clients/node_modules/.bin/${name}`, import.meta.url));
}

/** Says whether the client can run here. If not, the file's tests are skipped with the reason, or fail in CI. */
export function requireClient(name) {
  const problem = existsSync(clientPath(name))
    ? isolationProblem()
    : `The ${name} client isn't installed. Install it with: npm ci --prefix test/clients`;
  if (!problem) return true;
  if (process.env.CI === "true") throw new Error(problem);
  // The default reporter shows neither the notes of skipped tests nor their console output.
  process.stderr.write(`Skipping the ${name} tests. ${problem}\n`);
  beforeEach(({ skip }) => skip(problem));
  return false;
}
