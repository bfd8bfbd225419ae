import { type FileEffect, isFileEffect } from "../effect.ts";
import { basesOf, type MatchContext } from "../match/context.ts";
import { matchesGlobs } from "../match/glob.ts";
import { type Versions, versionsIn } from "../match/text-match.ts";
import type { Condition, Constraint } from "../rule/constraint.ts";

/** Lines that have left one file and may turn up in another, each as often as it left. Indentation doesn't count. */
export class LinePool {
  private readonly counts = new Map<string, number>();

  /** Adds the lines that `text` has more of than `other`. */
  addSurplus(text: string, other: string): void {
    const kept = new LinePool();
    for (const line of other.split("\n")) kept.add(line);
    for (const line of text.split("\n")) if (!kept.take(line)) this.add(line);
  }

  add(line: string): void {
    this.counts.set(line.trim(), (this.counts.get(line.trim()) ?? 0) + 1);
  }

  take(line: string): boolean {
    const count = this.counts.get(line.trim()) ?? 0;
    if (count > 0) this.counts.set(line.trim(), count - 1);
    return count > 0;
  }
}

const globsOf = ({ write, create, edit, delete: deleted }: Condition) => write ?? create ?? edit ?? deleted;

/** Whether a rule speaks of the file. Text that comes from any other file is new to the rule. */
export function governsFile(
  { when, unless }: Constraint,
  path: string,
  context: Pick<MatchContext, "area" | "facts">,
): boolean {
  const bases = basesOf(path, context as MatchContext);
  const names = (globs?: string[]) => globs !== undefined && matchesGlobs(globs, path, bases);
  const isPicked = (each: Condition) =>
    names(globsOf(each) ?? (each.pattern && ["**"])) && (!each.in || names(each.in));
  return when.some(isPicked) && !unless.some((each) => names(globsOf(each)) || names(each.in));
}

/** What git ignores or can't see has never met a reviewer, so its text is new to the project. */
function isInProject(path: string, root: string | undefined, { facts }: MatchContext): boolean {
  if (facts.checkout(path) !== root) return false;
  return root === undefined || !facts.repository?.ignored(root, [path]).has(path);
}

/** Whether the effect is the arriving end of a move whose text was in the project before. */
export function isPlainMove(rule: Constraint, effect: FileEffect, context: MatchContext): boolean {
  const { kind, moved, from, path, change } = effect;
  if (!moved || kind === "delete" || from === undefined || change) return false;
  const root = context.facts.checkout(path);
  if (context.facts.checkout(from) !== root) return false;
  return context.facts.committed(from) || (governsFile(rule, from, context) && isInProject(from, root, context));
}

/** The numbers of the lines that `text` has more of than `other`, and that the pool accounts for. */
function accountedFor(text: string, other: string, pool: LinePool): number[] {
  const kept = new LinePool();
  kept.addSurplus(other, "");
  return text.split("\n").flatMap((line, index) => (!kept.take(line) && pool.take(line) ? index + 1 : []));
}

/** For each text that one action writes or replaces, the lines that it only carries from one file to another. */
export function carriedLines(rule: Constraint, path: string, context: MatchContext): Map<string, number[]> {
  const { analysis, facts } = context;
  const writes = analysis.effects
    .filter(isFileEffect)
    .filter((each) => each.kind !== "read" && !each.tree && !each.incidental && governsFile(rule, each.path, context));
  const carried = new Map<string, number[]>();
  const root = facts.checkout(path);
  const inCheckout = writes.filter((each) => facts.checkout(each.path) === root);
  if (new Set(inCheckout.map((each) => each.path)).size < 2) return carried;
  const paths = inCheckout.map((each) => each.path);
  const ignored = root === undefined ? undefined : facts.repository?.ignored(root, paths);
  const changes: Versions[] = inCheckout.filter((each) => !ignored?.has(each.path)).map(versionsIn(facts));
  const [lost, gained] = [new LinePool(), new LinePool()];
  for (const { before, after } of changes) {
    lost.addSurplus(before, after);
    gained.addSurplus(after, before);
  }
  // A rule is about added or about removed lines. Exempting both ends of a move would hide one new line for each.
  const findsRemoved = rule.when.every(({ removes }) => removes);
  for (const { before, after } of changes)
    if (findsRemoved) carried.set(before, accountedFor(before, after, gained));
    else carried.set(after, accountedFor(after, before, lost));
  return carried;
}
