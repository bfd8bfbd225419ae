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
 * The client sends its token and waits for ours. Then, for one call after another, it sends its fields; each ends with
 * a NUL. The answer is one line: its size in bytes, `=` and the hook's output.
 * Returns a function that closes the connection, once any call in progress has been answered.
 */
export function serveConnection(socket: Socket, { clientToken, daemonToken }: Address, handle: Handler): () => void {
  const expected = Buffer.from(`${clientToken}\0`);
  let chunks: Buffer[] = [];
  let [size, ends, trusted, answering, closing] = [0, 0, false, false, false];

  const reply = (answer: string | undefined): unknown => {
    answering = false;
    if (answer === undefined) return socket.destroy();
    socket.write(`${Buffer.byteLength(answer)}=${answer}\n`);
    return closing && socket.end();
  };

  const receive = (chunk: Buffer): unknown => {
    if (answering) return socket.destroy();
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
    const fields = Buffer.concat(chunks).toString().split("\0");
    [chunks, size, ends, answering] = [[], 0, 0, true];
    return handle(fields).then(reply, () => socket.destroy());
  };

  socket.setTimeout(PATIENCE_MS, () => socket.destroy());
  socket.on("error", () => {}).on("data", receive);
  return () => {
    closing = true;
    if (!answering) socket.destroy();
  };
}
