import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Variables } from "../core/variables.ts";
import type { Client } from "./client.ts";
import { type Launcher, locate } from "./locate.ts";
import { type Model, ModelError, TimedOut } from "./model.ts";
import { runProgram } from "./program.ts";

export interface ClientEnvironment {
  /** The environment in which a client runs, and from which keys are read. */
  variables: Variables;
  /** A private folder, outside any project, for clients to run in. */
  folder: string;
  /** The hosts' command lines, by their names as providers. */
  clients: Record<string, Client>;
  /** The program of the agent that is calling. */
  host?: string;
}

/** An answer may hold a hundred rules, and is lost if its start is cut off. */
const MOST_OUTPUT = 2_000_000;

/** Another question may be reading the same file, so it is replaced in one step. */
function put(file: string, text: string): string {
  const draft = `${file}.${randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text);
  renameSync(draft, file);
  return file;
}

function modelOf(
  client: Client,
  [path, ...first]: Launcher,
  name: string | undefined,
  surroundings: ClientEnvironment,
): Model {
  const cwd = join(surroundings.folder, client.program);
  return {
    label: `\`${client.program}\``,
    async complete({ instructions, data, thorough }, milliseconds) {
      const end = Date.now() + milliseconds;
      const run = async (args: string[], variables: Variables = {}, input?: string) => {
        const env = { ...surroundings.variables, ...variables, PWD: cwd };
        const ending = await runProgram(path, [...first, ...args], {
          cwd,
          env,
          input,
          limit: end - Date.now(),
          mostOutput: MOST_OUTPUT,
        });
        if (ending.timedOut) throw new TimedOut();
        return ending;
      };
      mkdirSync(cwd, { recursive: true, mode: 0o700 });
      const { args, env } = await client.command({
        instructions,
        name,
        thorough,
        put: (file, text) => put(join(cwd, file), text),
        query: async (query) => (await run(query)).stdout,
      });
      // Clients replace `@path` in a prompt with the file, even with no tools.
      const ending = await run(args, env, data.replaceAll("@", "\\u0040"));
      const { text, error } = client.read(ending);
      if (ending.status === 0 && error === undefined) return text ?? ending.stdout;
      throw new Error(error ?? (ending.stderr.trim() || ending.stdout.trim()).split("\n").at(-1));
    },
  };
}

/** The first of these clients that is installed, starting with the calling agent's. */
export function commandLineModel(clients: Client[], name: string | undefined, surroundings: ClientEnvironment): Model {
  const { host, variables } = surroundings;
  const isCalling = ({ program, marker }: Client) => (host ? program === host : Boolean(variables[marker]));
  for (const client of [...clients.filter(isCalling), ...clients]) {
    const launcher = locate(client.program, variables);
    if (launcher) return modelOf(client, launcher, name, surroundings);
  }
  const programs = clients.map(({ program }) => `\`${program}\``).join(" or ");
  throw new ModelError(`there is no model to ask: no ${programs} is on the PATH`);
}
