import type { Program } from "../call.ts";
import { taskRunners } from "../tasks/index.ts";
import { zshBuiltins } from "../zsh/builtins.ts";
import { archivers } from "./archivers.ts";
import { builtins } from "./builtins.ts";
import { containers } from "./containers.ts";
import { databases } from "./databases.ts";
import { directories } from "./directories.ts";
import { fanOut } from "./fan-out.ts";
import { find } from "./find.ts";
import { formatters } from "./formatters.ts";
import { git } from "./git/index.ts";
import { interpreters } from "./interpreters.ts";
import { launchers } from "./launchers.ts";
import { network } from "./network.ts";
import { packageManagers } from "./package-managers.ts";
import { readers } from "./readers.ts";
import { scaffolders } from "./scaffolders.ts";
import { searches } from "./searches.ts";
import { applyPatchTool } from "./text/apply-patch.ts";
import { editors } from "./text/editors.ts";
import { lineReaders } from "./text/line-readers.ts";
import { printers } from "./text/printers.ts";
import { variables } from "./variables.ts";
import { windows } from "./windows.ts";
import { wrappers } from "./wrappers.ts";
import { writers } from "./writers.ts";

const TABLES = [
  applyPatchTool,
  archivers,
  builtins,
  variables,
  containers,
  databases,
  directories,
  editors,
  lineReaders,
  fanOut,
  find,
  formatters,
  launchers,
  scaffolders,
  git,
  interpreters,
  network,
  packageManagers,
  printers,
  readers,
  searches,
  taskRunners,
  windows,
  wrappers,
  writers,
  zshBuiltins,
];

export const PROGRAMS = new Map<string, Program>(
  TABLES.flatMap((table) => Object.entries(table)).flatMap(([names, program]) =>
    names.split(/\s+/).map((name): [string, Program] => [name, program]),
  ),
);
