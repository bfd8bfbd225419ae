import { build } from "esbuild";

/** The dashboard's page, as files that need only to be served. */
export function buildApp() {
  return build({
    entryPoints: ["src/apps/web/app/app.tsx", "src/apps/web/app/index.html", "src/apps/web/app/icon.svg"],
    outdir: "dist/app",
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    splitting: true,
    format: "esm",
    minify: true,
    target: "es2022",
    legalComments: "none",
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "warning",
    metafile: true,
  });
}
