import type { RunEffect } from "./effect.ts";

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Programs that change no file, or none but those that we see as file effects or as commands that they run. */
const PROGRAMS = words(`
  : [ awk base64 basename cat cd cmp column comm cp cut date declare df diff dirname du echo egrep exit export false
  fgrep file find grep head hostname id jq less ln local ls md5sum mkdir mktemp mv nl popd printf pushd pwd read
  readlink realpath return rg rm rmdir sed seq set sha256sum shasum sleep sort stat tail tee test touch tr tree true type
  uname uniq unset wait wc which whoami
  bash sh zsh dash command env eval nice nohup sudo time timeout xargs npx pnpx bunx uvx constraints ce`);

const GIT = words(`
  add blame branch commit config describe diff fetch grep log ls-files ls-remote merge-base push remote rev-list
  rev-parse shortlog show status tag`);

/** Whether a run is known to leave the working files alone, apart from the effects that were recorded for it. */
export function isInert({ names, forms, inner, path }: RunEffect): boolean {
  const name = names.at(-1) ?? "";
  const [form] = forms;
  const [command = "", second] = form?.commands.map(([first]) => first) ?? [];
  if (name === "gh") return second !== "checkout" && second !== "merge" && second !== "download";
  if (name !== "git")
    return (
      (PROGRAMS.has(name) && (!path || /\/s?bin\/[^/]+$/.test(path))) ||
      (inner.length > 0 && /^(run|exec)$/.test(command) && !/pm$|^yarn$|^bun$/.test(name))
    );
  const branchesHere =
    form?.operands.length === 0 && form.options.some((option) => /^-[bc]$/.test(option.names[0] ?? ""));
  return GIT.has(command) || (/^(checkout|switch)$/.test(command) && branchesHere === true);
}
