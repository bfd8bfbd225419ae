import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";

/** The folder that holds `initdb` and `postgres`. */
export function postgresFolder(): string | undefined {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  return [...(process.env.PATH ?? "").split(delimiter), ...debian.reverse()].find((folder) =>
    ["initdb", "postgres"].every((name) => existsSync(join(folder, name))),
  );
}

/** From below the range that the system hands out, so that it is still free when its server is restarted. */
export async function freePort(): Promise<number> {
  const port = 10_000 + Math.floor(Math.random() * 20_000);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch {
    return freePort();
  }
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL won't run as root. */
function owner(): { uid?: number; gid?: number } {
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : {};
}

export async function query<Row>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A real PostgreSQL with its default settings, in a scratch folder and on a loopback port of its own. */
export class Cluster {
  private readonly folder = mkdtempSync(join(tmpdir(), "constraints-postgres-"));
  private readonly options = { ...owner(), cwd: this.folder, env: { LC_ALL: "C" } };
  private readonly programs = postgresFolder() ?? "";
  private server?: ChildProcess;
  private port = 0;
  private databases = 0;
  private readonly abandon = (): void => {
    this.server?.kill("SIGQUIT");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  static async create(): Promise<Cluster> {
    if (!postgresFolder()) throw new Error("PostgreSQL isn't installed. Install it with: apt-get install postgresql");
    const cluster = new Cluster();
    const { folder, options, programs } = cluster;
    process.once("exit", cluster.abandon);
    chownSync(folder, options.uid ?? -1, options.gid ?? -1);
    const args = ["--pgdata", folder, "--username=hub", "--auth=trust", "--encoding=UTF8", "--no-sync"];
    await promisify(execFile)(join(programs, "initdb"), args, options);
    cluster.port = await freePort();
    await cluster.start();
    return cluster;
  }

  /** The URL of a new, empty database. */
  async database(): Promise<string> {
    const name = `hub${++this.databases}`;
    await query(this.url("postgres"), `CREATE DATABASE ${name}`);
    return this.url(name);
  }

  start(): Promise<void> {
    const args = ["-D", this.folder, "-h", "127.0.0.1", "-p", String(this.port), "-k", ""];
    const server = spawn(join(this.programs, "postgres"), args, {
      ...this.options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    this.server = server;
    let log = "";
    return new Promise((resolve, reject) => {
      server.once("exit", () => reject(new Error(`PostgreSQL didn't start:\n${log}`)));
      server.stderr.on("data", (text) => {
        log = log.slice(-2000) + text;
        if (log.includes("ready to accept connections")) resolve();
      });
    });
  }

  /** With no checkpoint, so the next start recovers as from a crash. */
  async crash(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    if (server?.kill("SIGQUIT")) await once(server, "exit");
  }

  async remove(): Promise<void> {
    await this.crash();
    process.off("exit", this.abandon);
    this.abandon();
  }

  private url(database: string): string {
    return `postgres://hub@127.0.0.1:${this.port}/${database}`;
  }
}
