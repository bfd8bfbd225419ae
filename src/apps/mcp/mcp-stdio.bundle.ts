import type { Engine } from "../../api/engine.ts";
import { overStdio } from "./stdio.ts";
import { serverFor } from "./tools.ts";

// An agent starts this with every session, so it is built apart from the much larger code for HTTP.

export function serveStdio(engine: Engine): Promise<void> {
  return overStdio(serverFor(engine).server);
}
