import { existsSync } from "node:fs";
import { build } from "esbuild";
import { HOSTS } from "../src/hosts/index.ts";
import { MARK } from "../src/hosts/mark.ts";

async function bundle(host: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`src/hosts/${host}/plugin.ts`],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    minify: true,
    banner: { js: `// Constraint Engine's plugin. ${MARK}, which overwrites edits.` },
  });
  return outputFiles[0]?.text ?? "";
}

/** Each plugin as one small file that needs nothing installed, so it still loads when the package is gone. */
export async function bundlePlugins(): Promise<Record<string, string>> {
  const hosts = HOSTS.filter(({ name }) => existsSync(`src/hosts/${name}/plugin.ts`));
  return Object.fromEntries(await Promise.all(hosts.map(async ({ name }) => [name, await bundle(name)])));
}
