import { basename, dirname } from "../../core/paths.ts";
import type { Behaviour, Call, Programs } from "../call.ts";

const TARGET = "-t,--target-directory= -T,--no-target-directory -S,--suffix=";
const BACKUP = ["-b", "--backup"];
const RECURSIVE = "-r,-R,--recursive";

function transfer(call: Call, move: boolean): void {
  const folder = call.value("-t");
  const operands = call.paths();
  const destination = folder ?? operands.at(-1);
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  if (move && destination === "/dev/null") for (const word of sources) call.files.remove(word, { recursive: true });
  else if (destination !== undefined && call.has("--parents"))
    for (const word of sources) call.files.transfer([word], `${destination}/${word}`, { into: false });
  else if (destination !== undefined) {
    const into = folder !== undefined || (call.has("-T") ? false : undefined);
    const keepsExisting = call.has("-n", "-i", ...BACKUP) || call.args.includes("--update=none");
    call.files.transfer(sources, destination, { move, into, mayKeep: call.has("-n", "-u", "-i"), keepsExisting });
  }
}

const link: Behaviour = (call) => {
  const operands = call.paths();
  const folder = call.value("-t");
  const name = folder ?? (operands.length > 1 ? (operands.at(-1) ?? "") : ".");
  const inFolder = name.endsWith("/") || (call.files.kind(name) === "folder" && !call.has("-n", "-T"));
  for (const target of folder === undefined && operands.length > 1 ? operands.slice(0, -1) : operands) {
    // The new name is another way to write to the target.
    call.files.affect(target);
    const made = inFolder || folder ? `${name}/${basename(target)}` : name;
    const fromLink = call.has("-s") && !call.has("-r") && target[0] !== "/";
    const to = call.files.path(fromLink ? `${dirname(made)}/${target}` : target);
    call.files.link(made, to, !call.has("-f") || call.has(...BACKUP));
  }
};

const dd: Behaviour = ({ operands, files }) => {
  const keepsExisting = operands.some((operand) => /^conv=.*\b(notrunc|excl)\b/.test(operand));
  for (const operand of operands) {
    if (operand.startsWith("if=")) files.read(operand.slice(3));
    if (operand.startsWith("of=")) files.write(operand.slice(3), { keepsExisting });
  }
};

/** A row for a program that does the same to each of its operands. */
const each =
  (act: (call: Call, word: string) => void): Behaviour =>
  (call) => {
    for (const word of call.paths()) act(call, word);
    return "";
  };

export const writers: Programs = {
  rm: {
    options: `${RECURSIVE} -f,--force -d,--dir -v,--verbose -i --interactive? --no-preserve-root --preserve-root?`,
    run: each((call, word) => call.files.remove(word, { recursive: call.has("-r") })),
  },
  "rimraf del-cli": { options: "", run: each(({ files }, word) => files.remove(word, { recursive: true })) },
  unlink: { options: "", run: each(({ files }, word) => files.remove(word)) },
  rmdir: { options: "-p,--parents", run: each(({ files }, word) => files.remove(word, { recoverable: true })) },
  "trash trash-put": {
    options: "",
    run: each(({ files }, word) => files.remove(word, { recursive: true, recoverable: true })),
  },
  shred: {
    options: "-n,--iterations= -s,--size= -u,--remove? -f,--force -z,--zero",
    run: each((call, word) => (call.has("-u") ? call.files.remove(word) : call.files.write(word))),
  },
  truncate: {
    options: "-s,--size= -r,--reference= -c,--no-create",
    run: each((call, word) =>
      call.files.write(word, {
        text: call.value("-s") === "0" ? "" : undefined,
        append: call.value("-s")?.[0] === "+",
      }),
    ),
  },
  touch: { options: "-d,--date= -t= -r,--reference=", run: each(({ files }, word) => files.make(word, "file")) },
  mkfifo: { options: "-m,--mode=", run: each(({ files }, word) => files.write(word)) },
  mkdir: { options: "-p,--parents -m,--mode=", run: each(({ files }, word) => files.make(word, "folder")) },
  "tee sponge": {
    options: "-a,--append",
    run(call) {
      const text = call.stdin();
      const emptiesFirst = call.name === "tee";
      for (const word of call.paths()) call.files.write(word, { text, append: call.has("-a"), emptiesFirst });
      return text;
    },
  },
  cp: {
    options: `${TARGET} ${RECURSIVE} -a,--archive --parents -f,--force -n,--no-clobber`,
    run: (call) => transfer(call, false),
  },
  mv: { options: `${TARGET} -f,--force -n,--no-clobber`, run: (call) => transfer(call, true) },
  install: {
    options: `${TARGET} -m,--mode= -o,--owner= -g,--group= -d,--directory`,
    run: (call) =>
      call.has("-d") ? each(({ files }, word) => files.make(word, "folder"))(call) : transfer(call, false),
  },
  ln: { options: `${TARGET} -s,--symbolic -r,--relative -f,--force -n,--no-dereference`, run: link },
  dd: { options: "", run: dd },
  "chmod chown chgrp": {
    options: "-R,--recursive --reference=",
    run: each((call, word) => {
      // Granting a right hides nothing from anyone.
      if (call.name !== "chmod" || !/^[ugoa]*\+\w+$/.test(call.operands[0] ?? ""))
        call.files.affect(word, call.has("-R"));
    }),
  },
};
