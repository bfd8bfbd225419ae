import { join } from "node:path";
import { type Row, tenfoldRow } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { commitAll, settleIndex } from "../setup/checkout.ts";
import { withDaemon } from "../setup/daemon.ts";
import { medianOf, TimedHook } from "../setup/hook-timing.ts";
import { install } from "../setup/install.ts";
import { bash } from "../setup/payload.ts";
import { inSandbox, put } from "../setup/sandbox.ts";

const SIZES = [5, 50, 500];

/** What a task does for one part of the project. `wipe` shows that the hook follows tasks. */
const build = (part: string) => `tsc -p ${part} && cp ${part}/README.md dist/`;
const WIPE = "rm -rf ~";

interface Runner {
  measure: string;
  command: (task: string) => string;
  files: (parts: string[]) => Record<string, string>;
}

const recipes = (parts: string[]) =>
  `build: ${parts.join(" ")}\nwipe:\n\t${WIPE}\n${parts.map((part) => `${part}:\n\t${build(part)}\n`).join("")}`;

const RUNNERS: Runner[] = [
  {
    measure: "`npm run build --workspaces`, by packages",
    command: (task) => `npm run ${task} --workspaces`,
    files: (parts) => ({
      "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
      ...Object.fromEntries(
        parts.map((name) => [
          `packages/${name}/package.json`,
          JSON.stringify({ name, scripts: { build: build("."), wipe: WIPE } }),
        ]),
      ),
    }),
  },
  {
    measure: "`make build`, by targets",
    command: (task) => `make ${task}`,
    files: (parts) => ({ Makefile: recipes(parts) }),
  },
  {
    measure: "`just build`, by recipes",
    command: (task) => `just ${task}`,
    files: (parts) => ({ justfile: recipes(parts) }),
  },
];

/** The hook before a command that runs more and more tasks. */
export async function tasks(): Promise<Row[]> {
  const times = RUNNERS.map((): number[] => []);
  for (const size of SIZES)
    await inSandbox(async (sandbox) => {
      const hook = new TimedHook(sandbox, install(sandbox, projectRules(100)));
      const parts = Array.from({ length: size }, (_, at) => `part${at}`);
      for (const [path, text] of RUNNERS.flatMap(({ files }) => Object.entries(files(parts))))
        put(join(sandbox.project, path), text);
      commitAll(sandbox);
      await settleIndex(sandbox);
      await withDaemon(sandbox, () => {
        for (const [at, { command }] of RUNNERS.entries()) {
          hook.requireDenial(bash(command("wipe")));
          times[at]?.push(medianOf(() => hook.before(bash(command("build")))));
        }
      });
    });
  return RUNNERS.map(({ measure }, at) => tenfoldRow(`The hook before ${measure}`, SIZES, times[at] ?? []));
}
