import { readFileSync } from "node:fs";
import { InputError, messageOf } from "../core/errors.ts";

/** The text of a file that a command was given; `-` is standard input. */
export function readInput(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file === "-" ? 0 : file));
  } catch (error) {
    throw new InputError(`${file} can't be read as UTF-8 text: ${messageOf(error)}`);
  }
}
