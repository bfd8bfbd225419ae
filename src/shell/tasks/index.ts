import type { Programs } from "../call.ts";
import { just } from "./just.ts";
import { make } from "./make.ts";
import { miseRun } from "./mise.ts";
import { scriptRunners } from "./package-scripts.ts";
import { task } from "./taskfile.ts";

export const taskRunners: Programs = {
  ...scriptRunners,
  "make gmake": { options: "-C,--directory= -f,--file,--makefile=", run: make },
  just: {
    options:
      "^ -f,--justfile= -d,--working-directory= -E,--dotenv-path= --dotenv-filename= --shell= --color= --set= --yes -q -v",
    run: just,
  },
  "task go-task": {
    options: "-d,--dir= -t,--taskfile= -o,--output= -C,--concurrency= -n,--dry -l,--list -a,--list-all -i,--init",
    run: task,
  },
  "mise rtx": {
    options: "-C,--cd= -E,--env= -j,--jobs= -n,--dry-run -c,--command",
    run(call) {
      call.moveTo(call.value("--cd"));
      if (!["exec", "x"].includes(call.operands[0] ?? "")) return miseRun(call);
      // To `mise run`, `-c` is a flag, so the grammar can't give it a value.
      if (call.has("--command")) return call.shell(call.operands.at(-1) ?? "");
      return call.beforeDashes === undefined ? undefined : call.wrap(call.beforeDashes);
    },
  },
};
