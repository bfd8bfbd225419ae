import { symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { checkout, copyCheckout } from "./checkout.ts";
import { mustRun } from "./run.ts";

const REGISTRY_SETTING =
  /^(npm_config_(registry|userconfig|globalconfig|cafile|(https_|no)?proxy)|(https?|no)_proxy|node_extra_ca_certs)$/i;

/** npm with the caller's registry settings, but a cache and a home folder in the workspace. */
export function createNpm(workspace) {
  const settings = Object.entries(process.env).filter(([name]) => REGISTRY_SETTING.test(name));
  const env = {
    ...workspace.newUser(),
    npm_config_userconfig: join(homedir(), ".npmrc"),
    ...Object.fromEntries(settings),
    npm_config_cache: workspace.folder("cache"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };

  /** Runs a shell line, as typed from the README. Resolves to the new prefix that holds its global installs. */
  async function installWith(line, ...args) {
    const prefix = workspace.folder("prefix");
    const options = { cwd: workspace.folder("cwd"), env: { ...env, npm_config_prefix: prefix }, timeout: 280_000 };
    await mustRun(["sh", "-c", line, "sh", ...args], options);
    return prefix;
  }

  // Other tests are using dist/, so it must not be rebuilt, and npm 10 runs `prepare` despite --ignore-scripts.
  async function folderToPack() {
    if (Number.parseInt(await mustRun(["npm", "--version"], { cwd: checkout, env }), 10) >= 11) return checkout;
    const copy = workspace.folder("copy");
    await copyCheckout(copy, env);
    symlinkSync(join(checkout, "node_modules"), join(copy, "node_modules"));
    return copy;
  }

  return {
    installWith,
    installGlobally: (tarball) => installWith('npm install -g "$1"', tarball),
    run: (cwd, ...args) => mustRun(["npm", ...args], { cwd, env }),
    async pack() {
      const destination = workspace.folder("pack");
      const command = ["npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", destination];
      return join(destination, (await mustRun(command, { cwd: await folderToPack(), env })).trim());
    },
  };
}

/** Packs this checkout and installs it as a person would. Resolves to the prefix that holds it. */
export async function installPacked(workspace) {
  const npm = createNpm(workspace);
  return npm.installGlobally(await npm.pack());
}
