import { type Form, hasOption, type RunEffect } from "../effect.ts";

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Programs whose changes to files, if any, are all known to the shell analyser. */
const PROGRAMS = words(`
  : [ awk base64 basename cat cd chmod cmp column comm cp cut date declare df diff dirname du echo egrep exit export false
  fgrep file find grep head hostname id jq less ln local ls md5sum mkdir mktemp mv nl popd printf pushd pwd read
  readlink realpath return rg rm rmdir sed seq set sha256sum shasum sleep sort stat tail tee test touch tr tree true type
  uname uniq unset wait wc which whoami
  bash sh zsh dash command env eval nice nohup sudo time timeout xargs npx pnpx bunx uvx constraints ce`);

const GIT = words(`
  add blame branch commit config describe diff fetch grep log ls-files ls-remote merge-base push remote rev-list
  rev-parse shortlog show status tag`);

/** For git's other sub-commands: whether, with these arguments, they change only refs and the index. */
const GIT_WHEN: Record<string, (has: (...names: string[]) => boolean, form: Form) => boolean> = {
  checkout: (has, { operands }) => has("-b") && operands.length === 0,
  switch: (has, { operands }) => has("-c") && operands.length === 0,
  reset: (has) => !has("--hard", "--merge", "--keep"),
  restore: (has) => has("--staged") && !has("--worktree"),
  rm: (has) => has("--cached"),
  stash: (_, { commands }) => /^(list|show)$/.test(commands[1]?.[0] ?? ""),
};

/** Whether a run is known to leave the working files alone, apart from the effects that were recorded for it. */
export function isInert(run: RunEffect): boolean {
  const { names, forms, inner, path } = run;
  const name = names.at(-1) ?? "";
  const [form = { commands: [], options: [], operands: [] }] = forms;
  const [command = "", second = ""] = form.commands.map(([first]) => first);
  if (run.isAccountedFor) return true;
  if (name === "gh") return !/^(checkout|merge|download)$/.test(second);
  if (name === "git")
    return (
      GIT.has(command) ||
      (Object.hasOwn(GIT_WHEN, command) && GIT_WHEN[command]?.((...names) => hasOption(run, ...names), form) === true)
    );
  // `uv run` and similar commands only start another program, but a package manager's `run` may start a script.
  const onlyWraps = inner.length > 0 && /^(run|exec)$/.test(command) && !/pm$|^yarn$|^bun$/.test(name);
  return onlyWraps || (PROGRAMS.has(name) && (!path || /\/s?bin\/[^/]+$/.test(path)));
}

/** Whether a run replaces files, so that a path in it which can't be worked out may be a working file. */
export function isRewriter(run: RunEffect): boolean {
  const name = run.names.at(-1);
  return name === "cp" || name === "mv" || (name === "sed" && hasOption(run, "-i"));
}
