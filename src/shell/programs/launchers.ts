import type { Behaviour, Program, Programs } from "../call.ts";
import { afterDashes, subCommand, wrapper } from "./wrappers.ts";

/** Its operands, joined, are text for a shell. */
const shellText: Behaviour = (call) => call.shell(call.operands.join(" "));

/** It runs the value of an option in a shell. */
const shellOption = (option: string): Program => ({
  options: `${option}=`,
  run(call) {
    for (const text of call.values(...option.split(","))) call.shell(text);
  },
});

/** Less common programs that only run another: sandboxes, profilers, file watchers and environment loaders. */
export const launchers: Programs = {
  "fakeroot eatmydata dumb-init tini catchsegv valgrind firejail rlwrap dbus-run-session ssh-agent gtime pkgx shx":
    wrapper(),
  "faketime envchain setarch": wrapper("", 1),
  "unshare setpriv prlimit numactl": wrapper("--reuid= --regid= --groups= --map-user= --map-group= -N= -C="),
  "systemd-run run0": wrapper("-u,--unit,--user-name= -p,--property= -E,--setenv= --slice= --description="),
  cpulimit: wrapper("-l,--limit="),
  "sandbox-exec": wrapper("-f= -n= -p= -D="),
  "env-cmd": wrapper("-f,--file= -e,--environments= -r,--rc-file="),
  retry: wrapper("-t,--times= -d,--delay= -n,--retries="),
  "bwrap chamber teller berglas": afterDashes,
  "cross-env-shell": { options: "^", run: shellText },
  watchexec: {
    options: "^ -w,--watch= -e,--exts= -i,--ignore= -f,--filter= -d,--debounce= -s,--signal=",
    run: shellText,
  },
  entr: { options: "^ -s -r -c -d -p -n -z", run: (call) => void (call.has("-s") ? shellText(call) : call.wrap()) },
  nodemon: shellOption("-x,--exec"),
  chokidar: shellOption("-c,--command"),
  "at batch": { run: (call) => void (call.scope.stdin && call.shell(call.stdin(), { stdin: undefined })) },
  sops: { run: (call) => void (call.operands[0] === "exec-env" && call.shell(call.operands[2] ?? "")) },
  "devbox foreman honcho": subCommand("run", 0, "* -e,--env="),
  "opam stack cabal nodenv goenv jenv": subCommand("exec", 0, "*"),
};
