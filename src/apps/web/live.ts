import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { type Access, refusalOf } from "../http/access.ts";
import { TooMany } from "../http/rates.ts";
import type { Authenticator } from "./authentication.ts";
import type { Backend, StoreChange } from "./route.ts";

const CHECK_MS = 30_000;

/** Tells open pages that something changed. They fetch what they show, so no project's content passes through here. */
export class Live {
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  private readonly backend: Backend;
  private readonly authenticator: Authenticator;
  private unsubscribe?: () => void;

  constructor(backend: Backend, authenticator: Authenticator) {
    this.authenticator = authenticator;
    this.backend = backend;
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, access: Access): Promise<void> {
    socket.on("error", () => socket.destroy());
    const [status, headers = {}] = await this.refusal(request, access);
    const lines = Object.entries({ ...headers, Connection: "close" }).map(([name, value]) => `${name}: ${value}\r\n`);
    if (status) socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join("")}\r\n`);
    else this.sockets.handleUpgrade(request, socket, head, (client) => this.welcome(client, request));
  }

  send(change: StoreChange): void {
    const message = JSON.stringify({ type: "change", ...change });
    for (const client of this.sockets.clients) client.send(message);
  }

  close(): void {
    for (const client of this.sockets.clients) client.terminate();
  }

  private async refusal(request: IncomingMessage, access: Access): Promise<[status?: number, headers?: object]> {
    const status = refusalOf(request, access)?.status ?? (request.url?.split("?")[0] === "/api/live" ? undefined : 404);
    if (status) return [status];
    return this.authenticator.admit(request).then(
      (principal) => (principal ? [] : [401]),
      (error) => (error instanceof TooMany ? [429, error.headers] : [401]),
    );
  }

  private admits(request: IncomingMessage): Promise<boolean> {
    return this.authenticator.holder(request).then(Boolean, () => false);
  }

  private welcome(client: WebSocket, request: IncomingMessage): void {
    this.unsubscribe ??= this.backend.subscribe((change) => this.send(change));
    // A token may be revoked while its page is open, and a proxy drops a silent connection.
    const check = setInterval(async () => ((await this.admits(request)) ? client.ping() : client.close()), CHECK_MS);
    client.on("error", () => client.terminate());
    client.on("close", () => {
      clearInterval(check);
      if (this.sockets.clients.size > 0) return;
      this.unsubscribe?.();
      this.unsubscribe = undefined;
    });
    client.send(JSON.stringify({ type: "ready" }));
  }
}
