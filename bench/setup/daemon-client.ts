import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { CALLER_VARIABLES } from "../../src/project/environment.ts";
import type { Daemon } from "./daemon.ts";
import type { Sandbox } from "./sandbox.ts";

/** Resolves to the reply, or to nothing when the daemon hands the call over to Node. */
export type Ask = (payload: string) => Promise<string | undefined>;

/** Speaks the bash client's protocol, without the cost of a process for each call. */
export function daemonClient({ project, env }: Sandbox, daemon: Daemon): Ask {
  const [port, clientToken, daemonToken] = readFileSync(daemon.file, "utf8").trim().split(" ");
  const variables = CALLER_VARIABLES.map((name) => env[name]);
  return (payload) =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true, timeout: 30_000 });
      let received = "";
      let sent = false;
      socket.setEncoding("utf8").write(`${clientToken}\0`);
      socket.on("data", (chunk: string) => {
        received += chunk;
        const [token, answer] = received.split("\n").slice(0, -1);
        if (token === undefined) return;
        if (token !== daemonToken) socket.destroy(new Error("The daemon answered with the wrong token."));
        else if (!sent)
          socket.write(["claude", project, payload, ...variables].map((field) => `${field ?? ""}\0`).join(""));
        else if (answer !== undefined) {
          resolve(/^ *\d+=(.*)/s.exec(answer)?.[1]);
          socket.destroy();
        }
        sent = true;
      });
      socket.on("timeout", () => socket.destroy(new Error("The daemon didn't answer.")));
      socket.on("error", reject);
      socket.on("close", () => resolve(undefined));
    });
}
