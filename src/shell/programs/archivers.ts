import type { Behaviour, Programs } from "../call.ts";
import { isKnown } from "../expansion/holes.ts";

const tar: Behaviour = (call) => {
  const [first = "", ...rest] = call.args;
  // The old form, `tar czf out.tgz src`, has no dash.
  if (/^[A-Za-z]+$/.test(first)) return call.exec(["tar", `-${first.replace(/f(.+)/, "$1f")}`, ...rest]);
  const archive = call.value("-f") ?? "-";
  const folder = call.value("-C");
  if (!call.has("-c", "-r", "-u")) {
    call.files.read(archive);
    if (call.has("-x") && folder !== undefined) call.files.write(folder, { inPlace: true });
    return undefined;
  }
  if (archive !== "-") call.files.write(archive, { append: !call.has("-c") });
  call.moveTo(folder);
  for (const word of call.paths()) {
    call.files.read(word, {});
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

export const archivers: Programs = {
  tar: { run: tar },
  "gzip gunzip bzip2 bunzip2 xz unxz": {
    options: "-c,--stdout -d,--decompress -f,--force -k,--keep -t,--test -l,--list",
    run: compress,
  },
  zip: {
    options: "-x= -P=",
    run(call) {
      const [archive = "", ...words] = call.paths();
      call.files.write(archive, { append: true });
      for (const word of words) call.files.read(word, {});
    },
  },
  unzip: {
    options: "-d= -P=",
    run(call) {
      call.files.read(call.paths()[0] ?? "");
      for (const word of call.values("-d")) call.files.write(word, { inPlace: true });
    },
  },
};
