import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError, messageOf } from "../../core/errors.ts";
import { debug } from "../../project/debug.ts";

export interface ListenAddress {
  port: number;
  /** Defaults to loopback. */
  host?: string;
  /** How a person chooses another port, such as `--port or CONSTRAINT_API_PORT`. */
  setting: string;
}

/** Starts listening, and returns the port and a URL, with no closing slash, that reaches it from this machine. */
export async function listen(
  server: Server,
  { port, host = "127.0.0.1", setting }: ListenAddress,
): Promise<{ port: number; url: string }> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const messages: Record<string, string> = {
      EADDRINUSE: `Port ${port} is already in use on ${host}. Stop what is using it, or choose another with ${setting}.`,
      EACCES: `This user may not listen on port ${port}. Choose another with ${setting}.`,
      EADDRNOTAVAIL: `${host} is not an address of this machine.`,
    };
    const { code = "" } = error as NodeJS.ErrnoException;
    throw new InputError(messages[code] ?? `Can't listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  const bound = (server.address() as AddressInfo).port;
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host.includes(":") ? `[${host}]` : host;
  debug("listening", { host, port: bound });
  return { port: bound, url: `http://${name}:${bound}` };
}
