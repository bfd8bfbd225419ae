import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { InputError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { type Constraint, describeProblem, STATES, type State } from "../../core/rule/constraint.ts";
import { type Bump, bumped, checkMove, FIRST_VERSION, versionParts } from "../../core/rule/lifecycle.ts";
import { excerpt } from "../../core/secrets/redact.ts";
import { dateOf } from "../../core/time.ts";
import { type ExampleResult, runExamples } from "../../enforce/examples.ts";
import { attempt } from "../../facts/disk.ts";
import { runGit } from "../../facts/git/git.ts";
import { writeAtomically } from "../../files/text.ts";
import { setFrontMatter } from "../../files/yaml-edit.ts";
import type { Project } from "../../project/project.ts";
import { parseConstraint } from "../../rules/format/constraint.ts";

export interface Move {
  id: string;
  from: State;
  to: State;
  file: string;
  /** The examples that keep the rule from being activated. Nothing was changed if there are any. */
  failures: ExampleResult[];
}

export interface Revision {
  id: string;
  from: string;
  to: string;
  failures: ExampleResult[];
}

interface Current {
  file: string;
  text: string;
  rule: Constraint;
  /** The text can't be read as a rule, so `rule` is the last one that loaded. */
  isBroken?: true;
}

const canonical = (version = FIRST_VERSION) => versionParts(version).join(".");
const byVersion = new Intl.Collator("en", { numeric: true }).compare;

/** Changes one rule's file. Each change reads the file again under the store's lock, so two at once lose nothing. */
export class RuleFile {
  private readonly project: Project;
  private readonly loaded: Constraint;
  private readonly directory: string;
  /** Its path under its state's folder. */
  private readonly name: string;

  constructor(project: Project, constraint: Constraint) {
    const { id, origin, file } = constraint;
    if (origin === "pack")
      throw new InputError(
        `${id} is built in, so it has no file to change. To turn it off, list it under "disable:" in the config.`,
      );
    if (constraint.format)
      throw new InputError(
        `${id} is read in place from ${basename(file)}, which has no states or versions. Edit it there.`,
      );
    const { revision, directory } = project.rules.folderOf(constraint)?.rules ?? project.rules.own;
    if (origin === "project" && revision && !isWithin(directory, file))
      throw new InputError(
        `${id} comes from ${revision}, because this checkout has no rules folder. Check the folder out first.`,
      );
    this.project = project;
    this.loaded = constraint;
    this.directory =
      origin === "team" ? dirname(dirname(file)) : origin === "project" ? directory : project.rules.personal.directory;
    const [folder = "", ...rest] = relative(this.directory, file).split(sep);
    this.name = (STATES as readonly string[]).includes(folder.toLowerCase()) ? join(...rest) : basename(file);
  }

  /** Oldest first. */
  versions(): string[] {
    const folder = dirname(this.versionFile(FIRST_VERSION));
    const saved = existsSync(folder)
      ? readdirSync(folder).flatMap((name) => /^(\d+\.\d+\.\d+)\.md$/.exec(name)?.[1] ?? [])
      : [];
    return saved.sort(byVersion);
  }

  readVersion(version: string): Current {
    const file = this.versionFile(version);
    if (existsSync(file)) return this.parse(file, this.loaded.state);
    if (canonical(version) === canonical(this.loaded.version)) return this.read();
    const known = [...new Set([...this.versions(), canonical(this.loaded.version)])];
    throw new InputError(`${this.loaded.id} has no version ${version}. Its versions are: ${known.join(", ")}.`);
  }

  /** The texts that can be restored, oldest first. For a broken file, that includes the one in git. */
  async restorable(): Promise<{ version: string; text: string }[]> {
    const saved = this.versions().flatMap(
      (version) => attempt(() => ({ version, text: this.readVersion(version).text })) ?? [],
    );
    const version = canonical(this.loaded.version);
    if (existsSync(this.versionFile(version)) || !attempt(() => this.read(true).isBroken)) return saved;
    const text = await this.committedText(version);
    return text === undefined ? saved : [...saved, { version, text }];
  }

  async move(to: State, { reason, reviewed }: { reason?: string; reviewed?: boolean }): Promise<Move> {
    const { rule: before } = this.read();
    checkMove(before.state, to);
    const failures = to === "active" && before.state !== to ? await failing(before) : [];
    if (failures.length > 0 || (before.state === to && !reviewed))
      return { id: before.id, from: before.state, to, file: before.file, failures };
    return this.change(reason, ({ file, text, rule }) => {
      checkMove(rule.state, to);
      const target = rule.state === to ? file : join(this.directory, to === "retiring" ? "active" : to, this.name);
      if (target !== file && existsSync(target))
        throw new InputError(`${target} already exists. Rename one of the two files, then run this again.`);
      const next = setFrontMatter(
        text,
        { status: to, ...((reviewed || to === "active") && { reviewed: dateOf(this.project.runtime.now()) }) },
        file,
      );
      // An edit may come before any commit, and would then leave nothing to restore.
      const kept = this.versionFile(canonical(rule.version));
      if (to === "active" && !existsSync(kept)) writeAtomically(kept, next);
      // The folder gives the state, so this one rename is the whole move; the text only follows it.
      mkdirSync(dirname(target), { recursive: true });
      renameSync(file, target);
      try {
        writeAtomically(target, next);
      } catch (error) {
        renameSync(target, file);
        throw error;
      }
      return [`${rule.state} → ${to}`, { id: rule.id, from: rule.state, to, file: target, failures: [] }];
    });
  }

  /** Starts a new version, from the text as it is or from an earlier version's. Every text stays readable. */
  async revise(bump: Bump, restore?: string): Promise<Revision> {
    const isRestoring = restore !== undefined;
    const { rule: before, isBroken: wasBroken } = this.read(isRestoring);
    const was = canonical(before.version);
    const committed = await this.committedText(was);
    const isOnlyInGit = wasBroken && committed && canonical(restore) === was && !existsSync(this.versionFile(was));
    const restored = isOnlyInGit
      ? this.parse(this.loaded.file, this.loaded.state, committed)
      : isRestoring
        ? this.readVersion(restore)
        : undefined;
    const failures = restored && this.loaded.state === "active" ? await failing(restored.rule) : [];
    if (failures.length > 0) return { id: this.loaded.id, from: was, to: was, failures };
    const edit = ({ file, text, rule, isBroken }: Current): [string, Revision] => {
      const from = canonical(rule.version);
      const next = () => bumped([...this.versions(), from].sort(byVersion).at(-1) ?? from, bump);
      // A broken text is kept as it is, since its front matter may be what is broken.
      const stamp = (content: string, version: string) =>
        isBroken && content === text ? content : setFrontMatter(content, { version }, file);
      const save = (content: string, version: string) => {
        const stamped = stamp(content, version);
        writeAtomically(this.versionFile(version), stamped);
        return stamped;
      };
      // People edit first and bump after, and then the outgoing version is the one in git.
      if (!existsSync(this.versionFile(from))) save((from === was && committed) || text, from);
      if (restored && stamp(readFileSync(this.versionFile(from), "utf8"), from) !== stamp(text, from))
        save(text, next());
      const to = next();
      writeAtomically(
        file,
        save(
          restored
            ? setFrontMatter(
                restored.text,
                { status: rule.state, ...(rule.reviewed && { reviewed: rule.reviewed }) },
                file,
              )
            : text,
          to,
        ),
      );
      return [
        `version ${from} → ${to}${restore ? `, restoring ${restore}` : ""}`,
        { id: rule.id, from, to, failures: [] },
      ];
    };
    return this.change(undefined, edit, isRestoring);
  }

  private async committedText(version: string): Promise<string | undefined> {
    const { file, state, origin } = this.loaded;
    const text = await runGit(dirname(file), ["show", `HEAD:./${basename(file)}`], this.project.environment.home).catch(
      () => "",
    );
    const old = parseConstraint(text, { file, state, origin }).value;
    return old && (old.version ?? FIRST_VERSION) === version ? text : undefined;
  }

  private change<Result>(
    reason: string | undefined,
    edit: (current: Current) => [what: string, Result],
    mayBeBroken = false,
  ): Promise<Result> {
    if (this.loaded.origin === "team")
      throw new InputError(
        `${this.loaded.id} is your organisation's rule. An admin changes it with: constraints team rules publish`,
      );
    return this.project.history.audited(this.loaded.id, reason && excerpt(reason, 500), () =>
      edit(this.read(mayBeBroken)),
    );
  }

  private versionFile(version: string): string {
    return join(
      this.directory,
      "versions",
      encodeURIComponent(this.loaded.id).replace(/^\./, "%2E"),
      `${canonical(version)}.md`,
    );
  }

  /** Another process may have moved the file since the rules were loaded. */
  private read(mayBeBroken = false): Current {
    const { file, state, id } = this.loaded;
    const places = [
      { file, state: state === "retiring" && !file.includes(`${sep}retiring${sep}`) ? "active" : state },
      ...STATES.map((each) => ({ file: join(this.directory, each, this.name), state: each })),
    ] as const;
    const place = places.find((each) => existsSync(each.file));
    if (!place) throw new InputError(`The file of ${id} is gone: ${file}`);
    const text = readFileSync(place.file, "utf8");
    const parse = () => this.parse(place.file, place.state, text);
    return mayBeBroken ? (attempt(parse) ?? { file: place.file, text, rule: this.loaded, isBroken: true }) : parse();
  }

  private parse(file: string, state: State, text = readFileSync(file, "utf8")): Current {
    const { value, problems } = parseConstraint(text.replace(/^\ufeff/, ""), {
      file,
      state,
      origin: this.loaded.origin,
    });
    if (!value) throw new InputError(`${problems.map(describeProblem).join("\n")}\nFix it, then run this again.`);
    return { file, text, rule: { ...value, id: this.loaded.id } };
  }
}

async function failing(rule: Constraint): Promise<ExampleResult[]> {
  return (await runExamples(rule)).filter(({ passed }) => !passed);
}
