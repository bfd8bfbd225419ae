import { readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../facts/disk.ts";
import { writeAtomically } from "../../files/text.ts";
import { stateFolderOf } from "../../project/own-folders.ts";
import { newToken } from "../http/access.ts";

// Any user of the machine can reach a loopback port, so the server always has a token. Only its owner can read this one.

const file = () => join(stateFolderOf(process.env), "mcp-token");

export function savedToken(): string | undefined {
  return attempt(() => readFileSync(file(), "utf8").trim()) || undefined;
}

/** It is made once, so that a client's settings outlast a restart. */
export function ownToken(): string {
  const saved = savedToken();
  if (saved) return saved;
  const token = newToken();
  writeAtomically(file(), `${token}\n`, 0o600);
  return token;
}
