import type { ArchiveFormat } from "../../core/facts.ts";
import { wildcard } from "../../core/match/wildcard.ts";
import { join } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";
import { isKnown } from "../expansion/holes.ts";
import { LIMITS } from "../limits.ts";
import { atAnyDepth, tarSkips, zipSkips } from "./copies.ts";

interface Extraction {
  archive: string;
  folder?: string;
  /** The names or globs that are asked for. With none, everything is. */
  members: string[];
  excluded: string[];
  /** How many leading folders are dropped from each name. */
  strip?: number;
  /** Files that exist are left as they are. */
  keeps: boolean;
}

/** Writes each file that comes out of the archive. If it can't be listed, just the members that are named are known. */
function extract(call: Call, format: ArchiveFormat, how: Extraction): void {
  const { files, line } = call;
  const { archive, folder = ".", members, excluded, strip = 0, keeps } = how;
  const path = files.path(archive);
  const listed = path === undefined || line.disk.entry(path) ? undefined : line.facts.archived?.(format, path);
  const plain = (name: string) => name.replace(/^(\.?\/)+|\/$/g, "");
  const anyOf = (globs: string[], above: string) => {
    const tests = globs
      .flatMap((glob) => [plain(glob), `${plain(glob)}/*`])
      .flatMap((glob) => [glob, above + glob])
      .map(wildcard);
    return (name: string) => tests.some((test) => test(name));
  };
  const [isAsked, isExcluded] = [anyOf(members, ""), anyOf(excluded, "*/")];
  const words = (listed?.names.filter((name) => !name.endsWith("/")) ?? members)
    .map(plain)
    .filter((name) => (members.length === 0 || isAsked(name)) && !isExcluded(name) && !name.split("/").includes(".."))
    .flatMap((name) => name.split("/").slice(strip).join("/") || [])
    .map((name) => join(folder, name));
  const top = (word: string) => join(folder, word.slice(join(folder, "x").length - 1).split("/")[0] ?? "");
  const existing = new Set(words.filter((word) => files.kind(top(word)) && files.kind(word)));
  const added = words.filter((word) => !existing.has(word));
  for (const word of [...(keeps ? [] : existing), ...added.slice(0, LIMITS.extracted)]) files.write(word);
  const unlisted = listed?.complete === false && members.length === 0;
  if (!unlisted && added.length <= LIMITS.extracted) return;
  // Most large archives hold one folder, which is taken to hold the rest too.
  const [only = folder, another] = new Set(words.map(top));
  files.createAll(another === undefined ? only : folder, added.slice(LIMITS.extracted), unlisted);
}

const tar: Behaviour = (call) => {
  const [first = "", ...rest] = call.args;
  // The old form, `tar czf out.tgz src`, has no dash.
  if (/^[A-Za-z]+$/.test(first)) return call.exec(["tar", `-${first.replace(/f(.+)/, "$1f")}`, ...rest]);
  const archive = call.value("-f") ?? "-";
  const folder = call.value("-C");
  if (!call.has("-c", "-r", "-u")) {
    call.files.read(archive);
    if (!call.has("-x") || call.has("-O", "--to-stdout")) return undefined;
    const strip = Number(call.value("--strip-components", "--strip") ?? 0);
    const keeps = call.has("-k", "--keep-old-files", "--skip-old-files");
    extract(call, "tar", { archive, folder, members: call.operands, excluded: call.values("--exclude"), strip, keeps });
    if (folder !== undefined) call.files.write(folder, { inPlace: true });
    return undefined;
  }
  if (archive !== "-") call.files.write(archive, { append: !call.has("-c") });
  call.moveTo(folder);
  for (const word of call.paths()) {
    call.files.send(word, tarSkips(call, word));
    if (call.has("--remove-files")) call.files.remove(word, { recursive: true, recoverable: true });
  }
  return undefined;
};

const compress: Behaviour = (call) => {
  for (const word of call.paths()) {
    call.files.read(word);
    if (call.has("-c", "-t", "-l")) continue;
    const unpacks = call.name.includes("un") || call.has("-d");
    const suffix = call.name.includes("zip2") ? ".bz2" : call.name.includes("xz") ? ".xz" : ".gz";
    if (isKnown(word) && unpacks === word.endsWith(suffix))
      call.files.write(unpacks ? word.slice(0, -suffix.length) : word + suffix, { append: !call.has("-f") });
    if (!call.has("-k")) call.files.remove(word, { recoverable: true });
  }
};

/** The words that follow an option, up to the next option. */
function listAfter({ args }: Call, option: RegExp): string[] {
  let isInList = false;
  return args.flatMap((arg) => {
    if (arg[0] !== "-") return isInList ? arg : [];
    const [found, attached] = option.exec(arg) ?? [];
    isInList = found !== undefined && !attached;
    return attached || [];
  });
}

const zip: Behaviour = (call) => {
  const [excluded, included] = [listAfter(call, /^(?:-x|--exclude)=?(.*)/), listAfter(call, /^(?:-i|--include)=?(.*)/)];
  const operands = [...call.paths()];
  for (const glob of [...excluded, ...included])
    if (operands.includes(glob)) operands.splice(operands.lastIndexOf(glob), 1);
  const [archive = "", ...words] = operands;
  if (archive !== "-") call.files.write(archive, { append: true });
  for (const word of words) {
    // Without `-r`, only a folder's name is stored.
    if (call.has("-r", "-R") || call.files.kind(word) !== "folder")
      call.files.send(word, zipSkips(call, word, excluded, included));
    if (call.has("-m")) call.files.remove(word, { recursive: true, recoverable: true });
  }
};

export const archivers: Programs = {
  tar: { run: tar },
  "gzip gunzip bzip2 bunzip2 xz unxz": {
    options: "-c,--stdout -d,--decompress -f,--force -k,--keep -t,--test -l,--list",
    run: compress,
  },
  zip: { options: "-P= -r,--recurse-paths -m,--move", run: zip },
  "7z 7za 7zz": {
    options: "",
    run(call) {
      const [command, archive = "", ...words] = call.args.filter((arg) => arg[0] !== "-");
      if (command !== "a" && command !== "u") return;
      const excluded = call.args.flatMap((arg) => /^-xr?0?!(.+)/.exec(arg)?.[1] ?? []);
      const globs = excluded.flatMap(atAnyDepth);
      call.files.write(archive, { append: true });
      for (const word of words.length > 0 ? words : ["."]) call.files.send(word, zipSkips(call, word, globs, []));
    },
  },
  unzip: {
    options: "-d= -P= -x=",
    run(call) {
      const [archive = "", ...members] = call.paths();
      call.files.read(archive);
      if (call.has("-l", "-t", "-p", "-c", "-v", "-Z")) return;
      // Without `-o`, it asks before it overwrites a file.
      extract(call, "zip", {
        archive,
        folder: call.value("-d"),
        members,
        excluded: call.values("-x"),
        keeps: !call.has("-o"),
      });
      for (const word of call.values("-d")) call.files.write(word, { inPlace: true });
    },
  },
};
