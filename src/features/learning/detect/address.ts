import { basename } from "../../../core/paths.ts";
import type { Run } from "./runs.ts";

export const ASKS_ADDRESS = /\b(api|curl|wget)\s[^/\n]{0,200}\/\S*/;

const CLIENT = /^(gh api|glab api|curl|wget)\b/;
const IDENTIFIER = /^(\d+|(?=.*\d)[\da-f-]{7,}|.*\$.*|\[redacted\])$/i;

/** The client and the address that a command asks for, with `N` for each id: `gh api repos/OWNER/REPO/pulls/N`. */
export function addressOf({ head, words, operands }: Run): string | undefined {
  const client = CLIENT.exec(head)?.[0];
  const address = client?.endsWith("api") ? operands[0] : words.find((word) => /^https?:\/\//.test(word));
  if (!client || !address || !/^\/?\w\S*$/.test(address)) return undefined;
  const path = address
    .replace(/^https?:\/\/([^/@]*@)?|^\/|\/?([?#].*)?$/g, "")
    .replace(
      /(^|\/)repos\/((?:\$[^/]*|\[redacted\])(?=\/(pulls|issues|commits|actions)\b)|[^/]+\/[^/]+)/,
      "$1repos/OWNER/REPO",
    );
  const segments = path.split("/").map((segment) => (IDENTIFIER.test(segment) ? "N" : segment));
  return `${client} ${segments.join("/")}`;
}

/** Whether two addresses are made of the same names, and ask for the same kind of thing. */
export function isRearranged(one: string, other: string): boolean {
  const names = (address: string) => [...new Set(address.split(/[ /]/))].sort().join();
  return one !== other && names(one) === names(other) && basename(one) === basename(other);
}
