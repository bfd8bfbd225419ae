import { attempt } from "../../facts/disk.ts";
import { readText } from "../../files/text.ts";
import type { Project } from "../../project/project.ts";
import { teamFolder } from "../../rules/team/load.ts";
import type { Cursor } from "./store/outbox.ts";

export const CHANNELS = ["hub", "export"] as const;
export type SyncChannel = (typeof CHANNELS)[number];

/** How far one repository's events have got on their way to one destination. */
export interface SyncProgress {
  cursor?: Cursor;
  /** The ids of the items that were sent, for those that have no position in the history. */
  named?: string[];
  sent: number;
  /** Events that could never be sent. They stay in the local history. */
  refused: number;
  last_refusal?: string;
  last_sync?: string;
  /** Why the last attempt failed, if it did. */
  error?: string;
  /** When the attempts began to fail. */
  failing_since?: string;
  /** The failure won't pass by itself, or hasn't for hours. */
  stalled?: true;
  /** The destination asked for no requests before this time. */
  paused_until?: string;
}

export function progressFile(project: Project, channel: SyncChannel): string {
  return `${teamFolder(project.runtime.stateFolder, project.repository)}/${channel}.json`;
}

export function progressOf(project: Project, channel: SyncChannel): SyncProgress {
  return { sent: 0, refused: 0, ...attempt(() => JSON.parse(readText(progressFile(project, channel)))) };
}
