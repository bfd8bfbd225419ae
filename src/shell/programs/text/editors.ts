import type { Behaviour, Call, Programs } from "../../call.ts";
import { isKnown } from "../../expansion/holes.ts";
import { LIMITS } from "../../limits.ts";
import { applyPatch } from "./patches.ts";
import { filesWritten, replacementsOf } from "./sed-script.ts";

const MOST_READ = 20;

export function editInPlace(call: Call, words: string[], script: string, extended = true): void {
  const { files, line } = call;
  const backup = /^[.~][\w.-]*$/.exec(call.value("-i") ?? "")?.[0];
  for (const word of words) {
    // Reading hundreds of files would hold up the call, and the script's own text says nearly as much.
    const path = words.length <= MOST_READ ? files.path(word) : undefined;
    const content = path && line.disk.unedited(path, LIMITS.length)();
    const replacements = replacementsOf(line.holes.strip(script), {
      content,
      extended,
      dollars: !call.name.endsWith("sed"),
    });
    if (backup && isKnown(word)) files.write(word + backup);
    files.write(word, { inPlace: { kind: "replacements", replacements } });
  }
}

/** BSD's `sed -i '' …` and `sed -i .bak …` give the backup suffix a word of its own. */
function startsWithSuffix(call: Call): boolean {
  const [first = "-", ...rest] = call.operands;
  const needed = call.has("-e", "-f") ? 1 : 2;
  if (!call.has("-i") || rest.length < needed) return false;
  return first === "" || (/^\.\w+$/.test(first) && call.files.kind(first) === undefined);
}

const sed: Behaviour = (call) => {
  const operands = call.paths().slice(startsWithSuffix(call) ? 1 : 0);
  const scripts = call.has("-e", "-f") ? call.values("-e") : operands.splice(0, 1);
  for (const word of scripts.flatMap(filesWritten)) call.files.write(word);
  if (call.has("-i")) editInPlace(call, operands, scripts.join("\n"), call.has("-E"));
  else for (const word of operands) call.files.read(word);
};

const patch: Behaviour = (call) => {
  call.moveTo(call.value("-d"));
  const [original, diff = call.value("-i") ?? "-"] = call.paths();
  if (call.has("--dry-run")) return;
  if (original !== undefined) call.files.write(original, { inPlace: true });
  else
    applyPatch(
      call,
      call.files.reader(diff)() ?? "",
      call.has("-p") ? Number(call.value("-p")) : undefined,
      call.has("-R"),
    );
};

const yq: Behaviour = (call) => {
  const operands = call.paths().filter((word) => !/^(e|eval|ea|eval-all)$/.test(word));
  for (const word of operands.slice(operands.length > 1 ? 1 : 0)) {
    if (call.has("-i")) call.files.write(word, { inPlace: true });
    else call.files.read(word);
  }
};

export const editors: Programs = {
  "sed gsed": {
    options: "-i,-I,--in-place? -e,--expression= -f,--file= -n,--quiet,--silent -E,-r,--regexp-extended",
    run: sed,
  },
  sd: {
    options: "-F,-s,--fixed-strings -f,--flags= -p,--preview",
    run(call) {
      const [old = "", next = "", ...words] = call.paths();
      if (call.has("-p")) return;
      for (const word of words)
        call.files.write(word, { inPlace: { kind: "replacements", replacements: [{ old, new: next, all: true }] } });
    },
  },
  patch: { options: "-p,--strip= -i,--input= -d,--directory= -R,--reverse --dry-run", run: patch },
  yq: { options: "-i,--inplace,--in-place -o,--output-format= -p=", run: yq },
  "ed ex vi vim nvim nano emacs dos2unix unix2dos": {
    options: "-c= -u= -S= --cmd= --eval=",
    run(call) {
      for (const word of call.paths()) if (word[0] !== "+") call.files.write(word, { inPlace: true });
    },
  },
};
