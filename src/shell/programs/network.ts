import type { Behaviour, Programs } from "../call.ts";
import { bucketSkips, rsyncSkips } from "./copies.ts";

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
  if (isRemote(destination)) for (const word of sources) call.files.send(word, rsyncSkips(call, word));
  else {
    // To rsync, `folder/` means the folder's content.
    const local = sources.map((word) => (isRemote(word) ? call.line.holes.make(word) : word.replace(/\/$/, "/.")));
    const keepsExisting = call.has("--ignore-existing", "-b", "--backup");
    call.files.transfer(local, destination, { keepsExisting, skipsOf: (word) => rsyncSkips(call, word) });
  }
};

/** A cloud's tool, given local paths and then a bucket or another remote place. */
const upload: Behaviour = (call) => {
  const typed = [...call.commands, ...call.operands];
  const verb = typed.findIndex((word) => /^(cp|mv|sync|rsync|copy|copyto|move)$/.test(word));
  if (verb < 0 || call.has("--dry-run", "--dryrun")) return;
  const excluded = call.values("--exclude");
  const words = typed.slice(verb + 1);
  for (const word of [...excluded, ...call.values("--include", "--exclude-from", "--filter")])
    if (words.includes(word)) words.splice(words.lastIndexOf(word), 1);
  for (const word of words.slice(0, Math.max(words.findIndex(isRemote), 0)))
    if (call.files.kind(word)) call.files.send(word, (call.name === "rclone" ? rsyncSkips : bucketSkips)(call, word));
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
  "aws gsutil gcloud rclone": { run: upload },
  rsync: { run: copy },
  scp: { options: "-i= -P= -o= -F= -J= -l=", run: copy },
  ssh: { options: "^ -i= -p= -o= -l= -F= -J= -L= -R= -D= -E= -S= -W= -b= -c= -e= -m=", run: ssh },
};
