import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const manifest = require.resolve("cc-safety-net/package.json");
const bin = join(dirname(manifest), "dist/bin/cc-safety-net.js");

export const PEER_NAME = `cc-safety-net ${require(manifest).version}`;
export const PEER_API = import.meta.resolve("cc-safety-net/api");
export const PEER_HOOK = `node '${bin.replaceAll("'", "'\\''")}' hook --coding-cli`;
