import { timingSafeEqual } from "node:crypto";
import type { Socket } from "node:net";
import { CALLER_VARIABLES } from "../../project/environment.ts";
import type { Address } from "./address.ts";

/** The host or a control word, the caller's directory, the payload, and the caller's variables. */
const FIELDS = 3 + CALLER_VARIABLES.length;
/** A larger payload would hold up other callers, so its own process deals with it. */
const MOST_BYTES = 4_000_000;
const PATIENCE_MS = 30_000;

/** Answers with the hook's output, or with undefined to hand the call back to the client. */
export type Handler = (fields: string[]) => Promise<string | undefined>;

/**
 * Serves one call. The client sends its token and waits for ours, then sends its fields; each ends with a NUL.
 * The answer is one line: its size in bytes, `=` and the hook's output.
 */
export function serveConnection(socket: Socket, { clientToken, daemonToken }: Address, handle: Handler): void {
  const expected = Buffer.from(`${clientToken}\0`);
  let chunks: Buffer[] = [];
  let [size, ends, trusted] = [0, 0, false];

  const receive = (chunk: Buffer): unknown => {
    chunks.push(chunk);
    size += chunk.length;
    if (!trusted) {
      if (size < expected.length) return;
      const all = Buffer.concat(chunks);
      if (!timingSafeEqual(all.subarray(0, expected.length), expected)) return socket.destroy();
      [chunks, size, trusted] = [[], 0, true];
      socket.write(`${daemonToken}\n`);
      return all.length > expected.length && receive(all.subarray(expected.length));
    }
    if (size > MOST_BYTES) return socket.destroy();
    for (let at = chunk.indexOf(0); at >= 0; at = chunk.indexOf(0, at + 1)) ends++;
    // Bash waits for each piece that it sends to be acknowledged. Replying with a byte avoids TCP's 40 ms delay.
    if (ends < FIELDS) return socket.write(" ");
    socket.off("data", receive);
    const fields = Buffer.concat(chunks).toString().split("\0");
    chunks = [];
    handle(fields).then(
      (answer) => (answer === undefined ? socket.destroy() : socket.end(`${Buffer.byteLength(answer)}=${answer}\n`)),
      () => socket.destroy(),
    );
  };

  socket.setTimeout(PATIENCE_MS, () => socket.destroy());
  socket.on("error", () => {}).on("data", receive);
}
