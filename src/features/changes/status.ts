import { runGit } from "../../facts/git/git.ts";
import type { Version } from "./records.ts";

/** A path that differs from the commit. */
export interface StatusEntry {
  path: string;
  kind: "tracked" | "untracked" | "ignored";
  /** A whole folder that is untracked or ignored, or a submodule. */
  folder: boolean;
  committed?: Version;
}

const SUBMODULE = "160000";

function committedVersion(mode = "", id = ""): Version | undefined {
  return /^0*$/.test(id) || mode === SUBMODULE ? undefined : { id, mode: Number.parseInt(mode, 8), source: "git" };
}

function entryOf(root: string, record: string): StatusEntry[] {
  const [type] = record;
  if (type === "?" || type === "!") {
    const path = `${root}/${record.slice(2).replace(/\/$/, "")}`;
    return [{ path, kind: type === "?" ? "untracked" : "ignored", folder: record.endsWith("/") }];
  }
  if (type !== "1" && type !== "u") return [];
  const fields = record.split(" ");
  const [mode, id, name] = type === "1" ? [3, 6, 8] : [4, 8, 10];
  const path = `${root}/${fields.slice(name).join(" ")}`;
  return [
    { path, kind: "tracked", folder: fields[2]?.[0] === "S", committed: committedVersion(fields[mode], fields[id]) },
  ];
}

export async function statusOf(root: string, home: string): Promise<{ head?: string; entries: StatusEntry[] }> {
  const options = "--porcelain=v2 -z --branch --no-ahead-behind --no-renames -unormal --ignored=matching";
  const output = await runGit(root, ["status", ...options.split(" "), "--ignore-submodules=dirty"], home);
  return {
    head: /^# branch\.oid (\w+)/.exec(output)?.[1],
    entries: output.split("\0").flatMap((record) => entryOf(root, record)),
  };
}

/** Each path that differs between two commits, with its version in each. A new repository has no commit. */
export async function betweenCommits(
  root: string,
  home: string,
  from: string | undefined,
  to: string | undefined,
): Promise<Map<string, [Version | undefined, Version | undefined]>> {
  if (from === to) return new Map();
  const empty = from && to ? "" : (await runGit(root, ["hash-object", "-t", "tree", "--stdin"], home, "")).trim();
  const output = await runGit(root, ["diff-tree", "-r", "-z", "--no-renames", from ?? empty, to ?? empty], home);
  return new Map(
    [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g)].map(([, oldMode, mode, oldId, id, path]) => [
      `${root}/${path}`,
      [committedVersion(oldMode, oldId), committedVersion(mode, id)],
    ]),
  );
}
