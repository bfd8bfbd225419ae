import { createReadStream } from "node:fs";
import { InputError, messageOf } from "../../core/errors.ts";
import { MOST_PAYLOAD } from "../../hosts/payload.ts";

/** The bytes of a file that a command was given; `-` is standard input. An endless one is refused, not waited for. */
export async function readBytes(file: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > MOST_PAYLOAD) throw new InputError(`${file === "-" ? "standard input" : file} is larger than 64 MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readInput(file: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readBytes(file));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${file} can't be read as UTF-8 text: ${messageOf(error)}`);
  }
}
