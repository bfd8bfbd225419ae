import { spawn, spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort, query } from "../../bench/setup/postgres.ts";
import { scratch } from "../support/scratch.ts";
import { hubOn, usePostgres } from "./support.ts";

const running = usePostgres();
const env = { PATH: `${process.env.PATH}:/usr/sbin` };

test.for(["session", "transaction"])("the hub works behind PgBouncer in %s mode", async (mode, { skip }) => {
  if (spawnSync("pgbouncer", ["--version"], { env }).error && process.env.CI !== "true")
    skip("PgBouncer isn't installed. Install it with: apt-get install pgbouncer");
  const url = new URL(await running.cluster.database());
  const [folder, port] = [scratch({ git: false }), await freePort()];
  folder.write({
    users: '"hub" ""\n',
    "pgbouncer.ini": `[databases]
* = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = users
pool_mode = ${mode}
`,
  });
  // PgBouncer won't run as root.
  const user = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  chmodSync(folder.top, 0o755);
  const pooler = spawn("pgbouncer", [...user, "pgbouncer.ini"], { cwd: folder.root, env, stdio: "ignore" });
  onTestFinished(() => void pooler.kill());
  url.port = String(port);
  await vi.waitFor(() => query(url.href, "SELECT 1"), { timeout: 15_000 });

  const hub = await hubOn(running.cluster, { database: url.href });
  await hub.member("ada");

  expect(await hub.sql("SELECT person FROM tokens")).toEqual([{ person: "ada" }]);
  expect(hub.problems).toEqual([]);
});
