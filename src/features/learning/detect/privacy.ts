import { escapeRegex } from "../../../core/match/regex.ts";
import { excerpt } from "../../../core/secrets/redact.ts";

const HOMES =
  /(?<![\w.~/-])(?:(?:file:\/\/)?\/(?:var\/|mnt\/c\/|c\/)?(?:Users|home)\/[^/\s"'`:;]+|\/root\b|[a-z]:[\\/]+Users[\\/]+[^\\/\s"']+)/gi;
/** Claude Code names a project's folders after its path. */
const DASHED_HOME = /(?<=\/)-(?:Users|home)-[^-/\s]+/g;

/** One line that is fit to commit: no secrets, and no path that tells whose machine it was. */
export function scrubbed(text: string, { cwd, home }: { cwd: string; home: string }, length = 400): string {
  const relative = (whole: string, folder: string, sign: string) =>
    folder.length > 1 && folder !== "/tmp"
      ? whole.replace(new RegExp(`(?<![\\w.~-])${escapeRegex(folder)}(?![\\w.-])`, "g"), sign)
      : whole;
  const plain = text.slice(0, length * 10).replace(/\p{Cc}\[[\d;]*m/gu, "");
  return excerpt(
    relative(relative(plain, cwd, "."), home, "~")
      .replace(HOMES, "~")
      .replace(DASHED_HOME, "~"),
    length,
  );
}
