import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../core/errors.ts";

export const PACKAGE = "constraint-engine";

/** The running copy of this package, as a tarball that npm installs. The same copy gives the same bytes. */
export function packedCopy(): Buffer {
  const manifest = require.resolve(`${PACKAGE}/package.json`);
  // npm would run the build script, which an installed copy has no source for.
  const { scripts: _, devDependencies: __, ...fields } = JSON.parse(readFileSync(manifest, "utf8"));
  const stage = mkdtempSync(join(tmpdir(), "constraints-pack-"));
  try {
    for (const name of ["dist", "packs", "skills", "schema", "LICENSE"]) {
      const from = join(dirname(manifest), name);
      if (existsSync(from)) cpSync(from, join(stage, name), { recursive: true });
    }
    writeFileSync(join(stage, "package.json"), JSON.stringify(fields, null, 2));
    execSync("npm pack --offline --cache=.cache", { cwd: stage, stdio: "pipe" });
    return readFileSync(join(stage, `${PACKAGE}-${fields.version}.tgz`));
  } catch (error) {
    throw new InputError(`No workflow was written, as npm couldn't pack this package for it: ${messageOf(error)}`);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
