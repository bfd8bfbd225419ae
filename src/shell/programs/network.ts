import type { Behaviour, Programs } from "../call.ts";

const isRemote = (word: string) => /^[^/]+:/.test(word);

const curl: Behaviour = (call) => {
  const { files } = call;
  const sent = call.values("-d", "--data-binary", "--data-urlencode", "--json", "-F", "-H");
  for (const word of [
    ...sent.flatMap((value) => /^(?:[\w-]+=)?[@<]([^;]+)/.exec(value)?.[1] ?? []),
    ...call.values("-T"),
  ])
    files.read(word);
  for (const url of call.operands) if (url.startsWith("file://")) files.read(url.slice("file://".length));
  for (const word of call.values("-o")) if (word !== "-") files.write(word);
  if (call.has("-O")) for (const url of call.operands) files.write(/[^/?#]*(?=[?#]|$)/.exec(url)?.[0] ?? "");
};

const copy: Behaviour = (call) => {
  if (call.has("--dry-run")) return;
  const operands = call.paths();
  const destination = operands.at(-1) ?? "";
  const sources = operands.slice(0, -1);
  if (isRemote(destination)) for (const word of sources) call.files.read(word, {});
  else {
    // To rsync, `folder/` means the folder's content.
    const local = sources.map((word) => (isRemote(word) ? call.line.holes.make(word) : word.replace(/\/$/, "/.")));
    call.files.transfer(local, destination, { keepsExisting: call.has("--ignore-existing", "-b", "--backup") });
  }
};

const ssh: Behaviour = (call) => {
  const command = call.operands.slice(1).join(" ");
  if (command || call.scope.stdin) call.shell(command || call.stdin(), { remote: true, env: {} });
};

/** For `api`, `-F` is a field, whose value comes from a file if it starts with `@`. */
const feedsMessage: Behaviour = (call) => {
  const values = call.values("-F", "--field", "--body-file", "--notes-file");
  const isApi = (call.commands[0] ?? call.operands[0]) === "api";
  call.feed(
    isApi ? [...values.flatMap((field) => /^[^=]+=@(.+)/.exec(field)?.[1] ?? []), ...call.values("--input")] : values,
  );
};

export const network: Programs = {
  curl: {
    options:
      "-d,--data= --data-binary= --json= -F,--form= -H,--header= -T,--upload-file= -o,--output= -O,--remote-name -X,--request=",
    run: curl,
  },
  wget: {
    options: "-O,--output-document= --post-file=",
    run(call) {
      for (const word of call.values("--post-file")) call.files.read(word);
      for (const word of call.values("-O")) if (word !== "-") call.files.write(word);
    },
  },
  gh: { options: "--input=", run: feedsMessage },
  glab: { options: "--input= -F,--field= --notes-file=", run: feedsMessage },
  hub: { options: "-F,--file=", run: (call) => call.feed(call.values("--file")) },
  rsync: { run: copy },
  scp: { options: "-i= -P= -o= -F= -J= -l=", run: copy },
  ssh: { options: "^ -i= -p= -o= -l= -F= -J= -L= -R= -D= -E= -S= -W= -b= -c= -e= -m=", run: ssh },
};
