import { spawnSync } from "node:child_process";

const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"];

// The shell stays on as process 1 to reap orphans. The command itself runs as an ordinary user with no capabilities.
const INIT = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && unshare --map-user=1000 --map-group=1000 "$@"; exit $?';

/** Wraps a command so that it has only a private loopback network, and all that it starts ends with it. */
export function isolated(command) {
  return ["unshare", ...NAMESPACES, "sh", "-c", INIT, "init", ...command];
}

export function isolationProblem() {
  const [program, ...args] = isolated(["true"]);
  const { status, error, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (status === 0) return undefined;
  return (
    `Can't make a network namespace (${error?.message ?? stderr.trim()}). ` +
    "It takes Linux with user namespaces allowed, and: apt-get install util-linux iproute2"
  );
}
