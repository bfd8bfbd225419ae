import type { Behaviour, Call, Programs } from "../call.ts";

/** Docker's older, shorter names for its commands. */
const SHORT_NAMES: Record<string, string> = {
  "buildx build": "build",
  "container create": "create",
  "container exec": "exec",
  "container kill": "kill",
  "container rm": "rm",
  "container run": "run",
  "container stop": "stop",
  "image build": "build",
  "image pull": "pull",
  "image push": "push",
  "image rm": "rmi",
};

/** The first operand names the container, and the rest run inside it. */
function inContainer(call: Call, start = 1): ReturnType<Call["wrap"]> {
  const output = call.wrap(start, { remote: true, env: {} });
  return call.has("--detach") ? undefined : output;
}

const docker: Behaviour = (call) => {
  const command = call.commands.join(" ");
  const short = Object.hasOwn(SHORT_NAMES, command) ? SHORT_NAMES[command] : undefined;
  if (short) call.effect.forms.push({ ...call.form, commands: [[short]] });
  return call.commands.at(-1) === "exec" || command === "compose run" ? inContainer(call) : undefined;
};

export const containers: Programs = {
  "docker podman": { run: docker },
  "docker-compose": { run: (call) => call.exec(["docker", "compose", ...call.args]) },
  "kubectl k oc": { run: (call) => (call.commands[0] === "exec" ? inContainer(call, call.beforeDashes) : undefined) },
};
