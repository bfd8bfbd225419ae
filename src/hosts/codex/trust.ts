import { createHash } from "node:crypto";
import { CLIENT } from "../hook-command.ts";
import { type Fields, fieldsOf } from "../payload.ts";

const listOf = (value: unknown) => [value ?? []].flat().map(fieldsOf);

/** Codex approves a hook by the hash of this JSON, whose keys are in order. */
function hashOf(event_name: string, { command, timeout, type }: Fields): string {
  const text = JSON.stringify({ event_name, hooks: [{ async: false, command, timeout, type }] });
  return `sha256:${createHash("sha256").update(text).digest("hex")}`;
}

/** Our handlers in a hooks file, each with the key and the hash under which Codex keeps its approval. */
export function handlersIn(file: string, settings: Fields): { key: string; hash: string }[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listOf(groups).flatMap((group, groupIndex) =>
      listOf(group.hooks).flatMap((handler, index) =>
        String(handler.command).includes(CLIENT)
          ? { key: `${file}:${name}:${groupIndex}:${index}`, hash: hashOf(name, handler) }
          : [],
      ),
    );
  });
}

export function trustsProject(config: Fields, folders: string[]): boolean {
  const levels = folders.map((folder) => fieldsOf(fieldsOf(config.projects)[folder]).trust_level);
  return levels.find((level) => level !== undefined) === "trusted";
}
