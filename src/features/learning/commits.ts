import { keyOf, type Occurrence } from "../../core/events/observation.ts";
import { DAY } from "../../core/time.ts";
import { runGit } from "../../facts/git/git.ts";
import type { Project } from "../../project/project.ts";
import { scrubbed } from "./detect/privacy.ts";
import { mistakesFixed } from "./detect/repairs.ts";
import { keep } from "./findings.ts";
import { digest } from "./observation-log.ts";
import type { Learned } from "./types.ts";

const MOST_COMMITS = 1000;
/** A repair this soon after a mistake that a session shows is taken to be of that mistake. */
const SAME_MISTAKE = DAY / 12;

type CommitTally = Pick<Learned, "commits" | "shallow" | "occurrences">;

/** Stores an occurrence for each recent commit that only repairs a check, or that reverts a file. */
export async function learnFromCommits(project: Project): Promise<CommitTally> {
  const { root, environment, history } = project;
  const git = (...args: string[]) => runGit(root, args, environment.home);
  const log = (...args: string[]) => git("log", "--no-show-signature", ...args, "--");
  // Git fails where there is no repository or no commit, and the report then says that none was read.
  const text = await log(`-${MOST_COMMITS}`, "--no-merges", "--format=%H %at %s", "HEAD").catch(() => "");
  const commits = [...text.matchAll(/^(\w+) (\d+) (.*)/gm)].map(([, hash = "", seconds, subject = ""]) => ({
    hash,
    time: Number(seconds) * 1000,
    subject: subject.slice(0, 300),
  }));
  if (commits.length === 0) return { commits: 0, shallow: false, occurrences: 0 };
  const reverts = commits.filter(({ subject }) => /^revert\b/i.test(subject)).map(({ hash }) => hash);
  const listing = reverts.length > 0 ? await log("--no-walk", "--name-only", "-z", "--format=%x01%H", ...reverts) : "";
  const files = new Map(
    listing.split("\x01").map((entry) => {
      const [hash, ...paths] = entry.split(/\0\n?/).filter(Boolean);
      return [hash, paths];
    }),
  );
  const inSessions = (await history.events({ kind: "occurrence" }))
    .map(({ data }) => data)
    .filter(({ source }) => source.startsWith("session "));
  const clean = (each: string) => scrubbed(each, { cwd: root, home: environment.home });
  let occurrences = 0;
  let previous: string[] = [];
  for (const { hash, time, subject } of commits.reverse()) {
    const mistakes = mistakesFixed(subject, files.get(hash) ?? []);
    for (const mistake of mistakes) {
      const key = keyOf(mistake);
      const isSeen = (each: Occurrence) => keyOf(each) === key && each.time <= time && time - each.time < SAME_MISTAKE;
      // Several repair commits in a row count as one mistake.
      if (previous.includes(key) || inSessions.some(isSeen)) continue;
      // A rebase changes the hash, but keeps the author's time and the subject.
      const id = digest(`${time} ${subject} ${key}`);
      const source = `commit ${hash.slice(0, 10)}`;
      const occurrence = { ...mistake, subject: clean(mistake.subject), id, time, source, said: clean(subject) };
      if (await keep(project, occurrence)) occurrences++;
    }
    previous = mistakes.map(keyOf);
  }
  const shallow = (await git("rev-parse", "--is-shallow-repository")).trim() === "true";
  return { commits: commits.length, shallow, occurrences };
}
