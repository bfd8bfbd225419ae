import { join } from "../../core/paths.ts";
import type { Call, Program, Programs } from "../call.ts";
import { addLosses } from "../files.ts";
import { parseArguments } from "../grammar/arguments.ts";
import { grammarOf } from "../grammar/grammar.ts";

const OPTIONS = "-f,--force --overwrite -t,--template= -d,--database= --directory=";

/** The folder that is named by the operand at this position, after the sub-command if there is one. */
function scaffolder(command: string | undefined, position: number, act: (call: Call, folder: string) => void): Program {
  return {
    run(call) {
      // These programs have other jobs too, so this grammar is kept out of how rules match them.
      const { operands, options } = parseArguments(grammarOf("scaffolder", OPTIONS), call.args);
      const option = (name: string) => options.find(({ names }) => names.includes(name));
      if (!(option("--force") ?? option("--overwrite")) || (command !== undefined && operands[0] !== command)) return;
      const folder = option("--directory")?.value ?? operands[position] ?? (act === overwrite ? "." : undefined);
      if (folder !== undefined) act(call, folder);
    },
  };
}

/** Deletes all that the folder holds, apart from its repository. */
function empty({ files, line }: Call, folder: string): void {
  const path = files.path(folder);
  for (const name of path === undefined ? [] : line.disk.names(path))
    if (name !== ".git") files.remove(join(folder, name), { recursive: true });
}

/** Which files the template has isn't known, so any unsaved one in the folder may be overwritten. */
function overwrite({ files, effect }: Call, folder: string): void {
  const path = files.path(folder);
  if (path !== undefined && (path === effect.cwd || files.kind(folder) === "folder"))
    addLosses(effect, [{ kind: "changes", dir: path, states: ["staged", "modified", "untracked"], paths: [path] }]);
}

export const scaffolders: Programs = {
  "create-vite create-vue create-tauri-app create-vite-extra": scaffolder(undefined, 0, empty),
  laravel: scaffolder("new", 1, empty),
  "degit tiged giget": scaffolder(undefined, 1, overwrite),
  "create-nuxt create-react-router create-remix": scaffolder(undefined, 0, overwrite),
  nuxi: scaffolder("init", 1, overwrite),
  "rails ng": scaffolder("new", 1, overwrite),
};

/** `npm create vite` runs the package `create-vite`. */
export function runInitializer(call: Call): void {
  const [name] = call.operands;
  if (name === undefined || name[0] === "@") return;
  const rest = call.args.slice(call.args.indexOf(name) + 1).filter((word) => word !== "--");
  call.exec([`create-${name}`, ...rest]);
}
