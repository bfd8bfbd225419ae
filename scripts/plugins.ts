import { build } from "esbuild";
import { pluginHooks } from "../src/hosts/claude/setup.ts";
import { MARK } from "../src/hosts/mark.ts";
import { MANIFEST } from "../src/hosts/openclaw/manifest.ts";

async function bundle(host: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`src/hosts/${host}/plugin.ts`],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    banner: { js: `// Constraint Engine's plugin. ${MARK}, which overwrites edits.` },
  });
  return outputFiles[0]?.text ?? "";
}

/** Each plugin as one readable file that needs nothing installed, so it still loads when the package is gone. */
export async function bundlePlugins(): Promise<{ opencode: string; openclaw: string }> {
  return { opencode: await bundle("opencode"), openclaw: await bundle("openclaw") };
}

/** The files that make this package itself a plugin for Claude Code and for OpenClaw. */
export function manifests(): [file: string, text: string][] {
  const files = { "hooks/hooks.json": pluginHooks(), "openclaw.plugin.json": MANIFEST };
  return Object.entries(files).map(([file, value]) => [file, `${JSON.stringify(value, null, 2)}\n`]);
}
