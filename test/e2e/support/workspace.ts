import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const OUR_BINS = ["constraints", "ce", "constraints-hook"];

/** A temporary folder outside the checkout, for everything that one test file makes. */
export function createWorkspace() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ce-e2e-")));
  const folder = (name) => mkdtempSync(join(root, `${name}-`));
  const systemBin = linkSystemPrograms(folder("bin"));
  return {
    folder,
    /** The whole environment of a new user, who has installed global packages under `prefix`, if given. */
    newUser: (prefix) => ({
      PATH: prefix ? `${join(prefix, "bin")}:${systemBin}` : systemBin,
      HOME: folder("home"),
      TMPDIR: folder("tmp"),
      GIT_CONFIG_NOSYSTEM: "1",
      CONSTRAINT_ENGINE_DAEMON: "off",
    }),
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}

// A developer's own global install sits beside node, and must not stand in for the one under test.
function linkSystemPrograms(bin) {
  const taken = new Set(OUR_BINS);
  for (const source of [dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].filter(existsSync)) {
    for (const name of readdirSync(source)) {
      if (!taken.has(name)) symlinkSync(join(source, name), join(bin, name));
      taken.add(name);
    }
  }
  return bin;
}
