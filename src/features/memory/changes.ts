import { excerpt } from "../../core/secrets/redact.ts";
import { optionsFor } from "./remembered.ts";
import type { StoredEntry } from "./store/memories.ts";

const MOST_SHOWN = 10;

/** What the person is shown of an agent's saves and deletions. */
export function describeChanges(changes: StoredEntry[]): string {
  const lines = changes
    .slice(0, MOST_SHOWN)
    .map(({ scope, key, value }) =>
      value === null
        ? `the agent forgot ${excerpt(key)} (${excerpt(scope)}). To undo: constraints memory restore ${optionsFor(scope, key)}`
        : `the agent remembered ${excerpt(key)} (${excerpt(scope)}): ${excerpt(value)}`,
    );
  if (changes.length > MOST_SHOWN) lines.push(`and ${changes.length - MOST_SHOWN} more: constraints memory list`);
  return lines.join("\n");
}
