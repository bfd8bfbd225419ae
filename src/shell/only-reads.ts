import { hasOption, type RunEffect } from "../core/effect.ts";

const words = (text: string) => new Set(text.split(/\s+/));

/** These write no file, unless the command's analysis says so, as it does for `sort -o` and `find -delete`. */
const READERS = words(
  `: [ [[ true false test echo printf pwd cd pushd popd export unset set read exit return sleep wait date which type
  command whoami id uname hostname printenv ls cat head tail tac nl wc grep egrep fgrep rg ag cut tr sort uniq paste
  column comm cmp diff jq stat file du df basename dirname realpath readlink seq ps od hexdump strings md5sum sha1sum
  sha256sum shasum cksum find`,
);
/** These do only what the commands that they wrap do. */
const WRAPPERS = words("env time timeout nice xargs bash sh zsh");
const GIT_READERS = words(
  "status diff log show blame grep ls-files ls-tree ls-remote rev-parse rev-list cat-file describe shortlog merge-base branch remote fetch",
);
const GH_READERS = words("view list diff checks status");
/** A `sed` script that prints ranges of lines, given by numbers or regexes. */
const SED_PRINTS = /^(([\d$+~]+|\/([^/\\[]|\\.)*\/)?[,p;])+$/;

export function onlyReads(run: RunEffect): boolean {
  const [name = ""] = run.names;
  if (run.path !== undefined && !/^(\/usr)?\/bin\//.test(run.path)) return false;
  const [command = "", second = ""] = run.forms[0]?.commands.map(([word]) => word) ?? [];
  if (name === "git") return GIT_READERS.has(command) && !hasOption(run, "--output");
  if (name === "gh") return command === "api" || GH_READERS.has(second);
  if (name === "sed") return run.args[0] === "-n" && SED_PRINTS.test(run.args[1] ?? "") && !hasOption(run, "-i", "-e");
  if (run.args.some((arg) => /^(-f(print|ls)|--pre\b)/.test(arg))) return false;
  return READERS.has(name) || (WRAPPERS.has(name) && run.inner.length > 0);
}
