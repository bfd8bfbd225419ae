import { connect, type Socket } from "node:net";
import type { Variables } from "../../core/variables.ts";
import { PACKED_GIT_CONFIG, packGitConfig } from "../../facts/git/environment.ts";
import { CALLER_VARIABLES } from "../../project/environment.ts";
import type { Address } from "./address.ts";

/** In milliseconds, as in `constraints-hook`. */
const WAIT = { proof: 1_000, answer: 12_000 };

/** A connection to the daemon, for one call at a time. It keeps no process alive between calls. */
export class DaemonClient {
  private readonly socket: Socket;
  private received = "";
  private onLine?: (line?: string) => void;

  private constructor(port: number) {
    this.socket = connect({ port, host: "127.0.0.1", noDelay: true }).setEncoding("utf8").unref();
    this.socket.on("error", () => {}).on("close", () => this.onLine?.());
    this.socket.on("data", (text: string) => {
      this.received += text;
      if (text.endsWith("\n")) this.onLine?.(this.received.slice(0, -1));
    });
  }

  /** Undefined if the daemon is gone, or if something else has its port. */
  static async connect({ port, clientToken, daemonToken }: Address): Promise<DaemonClient | undefined> {
    const client = new DaemonClient(port);
    if ((await client.exchange([clientToken], WAIT.proof)) === daemonToken) return client;
    client.close();
    return undefined;
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  /** The hook's output. Undefined if the daemon hands the call back, or dies. */
  async call(route: string, cwd = "", payload = "", variables: Variables = {}): Promise<string | undefined> {
    const values = CALLER_VARIABLES.map((name) =>
      name === PACKED_GIT_CONFIG ? packGitConfig(variables) : (variables[name] ?? ""),
    );
    return (await this.exchange([route, cwd, payload, ...values], WAIT.answer))?.replace(/^ *\d+=/, "");
  }

  close(): void {
    this.socket.destroy();
  }

  private exchange(fields: string[], milliseconds: number): Promise<string | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.close(), milliseconds);
      this.received = "";
      this.onLine = (line) => {
        clearTimeout(timer);
        resolve(line);
      };
      this.socket.write(`${fields.join("\0")}\0`);
    });
  }
}
