import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, join, sep } from "node:path";

const CHECKOUT = dirname(dirname(import.meta.dirname));
const CLI = join(CHECKOUT, "dist/constraints.cjs");
const BINARIES = { constraints: CLI, "constraints-hook": join(CHECKOUT, "dist/constraints-hook") };

export type Argv = [program: string, ...args: string[]];

export interface Sandbox {
  root: string;
  project: string;
  env: Record<string, string>;
}

export function requireBuild(): void {
  const missing = Object.values(BINARIES).find((file) => !existsSync(file));
  if (missing) throw new Error(`${missing} doesn't exist. Run "npm run build" first.`);
}

/** Gives `work` its own home, project folder and global install, and so its own daemon and store. */
export async function inSandbox<T>(work: (sandbox: Sandbox) => T | Promise<T>): Promise<T> {
  const sandbox = createSandbox();
  const remove = (): void => {
    attempt(sandbox, constraints("daemon", "stop"));
    rmSync(sandbox.root, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", remove);
  try {
    return await work(sandbox);
  } finally {
    process.off("exit", remove);
    remove();
  }
}

export function constraints(...args: string[]): Argv {
  return [process.execPath, CLI, ...args];
}

export function attempt({ project, env }: Sandbox, [program, ...args]: Argv, input = ""): SpawnSyncReturns<string> {
  return spawnSync(program, args, { cwd: project, env, input, encoding: "utf8", maxBuffer: 2 ** 28, timeout: 300_000 });
}

export function run(sandbox: Sandbox, argv: Argv, input = ""): string {
  const { status, signal, error, stdout, stderr } = attempt(sandbox, argv, input);
  if (status === 0) return stdout;
  const output = `${stdout ?? ""}${stderr ?? ""}`.slice(-3000);
  throw new Error(`${argv.join(" ")} ended with ${status ?? signal ?? error?.message}\n${output}`);
}

export function put(file: string, content: string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}

export function isInside(folder: string, path: string): boolean {
  return path.startsWith(folder + sep);
}

function createSandbox(): Sandbox {
  const root = realpathSync(mkdtempSync(join(scratchParent(), "constraints-bench-")));
  const [bin, home, project] = [join(root, "bin"), join(root, "home"), join(root, "project")];
  for (const folder of [bin, home, project]) mkdirSync(folder);
  for (const [name, target] of Object.entries(BINARIES)) symlinkSync(target, join(bin, name));
  const systemPath = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone would slow every start of Node, and so flatter the daemon.
  const env = {
    PATH: [bin, dirname(process.execPath), ...systemPath].join(delimiter),
    HOME: home,
    TMPDIR: tmpdir(),
    LANG: process.env.LANG ?? "C.UTF-8",
    CLAUDE_PROJECT_DIR: project,
    CC_SAFETY_NET_NO_UPDATE_CHECK: "1",
  };
  return { root, project, env };
}

/** Both tools relax under the temp folder, and anything under node_modules may pass for regenerable. */
function scratchParent(): string {
  const temporary = [tmpdir(), "/tmp", "/var/tmp"].filter(existsSync).map((folder) => realpathSync(folder));
  return temporary.some((folder) => isInside(folder, CHECKOUT)) ? homedir() : dirname(CHECKOUT);
}
