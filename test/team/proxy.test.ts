import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../bench/setup/postgres.ts";
import { newPage } from "../dashboard/browser.ts";
import { requireChromium } from "../dashboard/support.ts";
import { agentIn } from "../support/agent.ts";
import { DIST, ruleText, scratch } from "../support/scratch.ts";
import { clone, hubOn, usePostgres } from "./support.ts";

const postgres = usePostgres();
requireChromium();

const env = { PATH: `${process.env.PATH}:/usr/sbin` };
beforeEach(({ skip }) => {
  if (spawnSync("nginx", ["-v"], { env }).error && process.env.CI !== "true")
    skip("nginx isn't installed. Install it with: apt-get install nginx-light openssl");
});

/** Runs the manual's own nginx configuration on loopback, with a new certificate. */
async function nginxBefore(hubs) {
  const [folder, port] = [scratch({ git: false }), await freePort()];
  const certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout hub.key -out hub.crt";
  const name = "-subj /CN=hub -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${certificate} ${name}`.split(" "), { cwd: folder.root, stdio: "pipe" });
  const manual = readFileSync(new URL("../../docs/reference/team.md", import.meta.url), "utf8");
  const site = /```nginx\n(.*?)```/s
    .exec(manual)[1]
    .replace(/127\.0\.0\.1:304(\d)/g, (_, nth) => new URL(hubs[nth].url).host)
    .replace("listen 443", `listen 127.0.0.1:${port}`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((each) => `${each}_temp_path ${each};`);
  folder.write({
    "nginx.conf": `daemon off; master_process off; pid nginx.pid; error_log error.log; events {}
http { ${temporary.join(" ")} log_format hubs "$upstream_addr $request"; access_log access.log hubs; ${site} }`,
  });
  const nginx = spawn("nginx", ["-p", folder.root, "-c", "nginx.conf", "-e", "error.log"], { env, stdio: "ignore" });
  const ended = once(nginx, "exit");
  onTestFinished(() => nginx.kill() && ended);
  await vi.waitFor(() => once(connect(port, "127.0.0.1").end(), "connect"), { timeout: 15_000 });
  const logs = () => folder.read("access.log") + folder.read("error.log");
  return { url: `https://127.0.0.1:${port}`, certificate: folder.path("hub.crt"), logs };
}

test("two hubs behind nginx serve members and a live page, through the loss of one and then both", async () => {
  const settings = { proxied: true, app: `${DIST}/app` };
  const first = await hubOn(postgres.cluster, settings);
  const second = await hubOn(postgres.cluster, { ...settings, database: first.database });
  const proxy = await nginxBefore([first, second]);
  const rule = ruleText(
    { when: { run: "deploy" }, examples: { stop: ["deploy"], pass: ["ls"] } },
    "Leave deploys to CI",
  );
  const ada = clone({ files: { "deploys.md": rule } });
  const team = (...args) => ada.spawn(["team", ...args]);
  const join = ["join", proxy.url, "--yes", "--token", await first.token("ada", "admin")];
  const stored = async () => (await first.sql("SELECT id FROM events")).length;

  expect((await team(...join)).stderr).toContain("certificate");
  ada.env.NODE_EXTRA_CA_CERTS = proxy.certificate;
  expect(await team(...join)).toMatchObject({ status: 0 });
  expect(await team("rules", "publish", "deploys.md", "--yes")).toMatchObject({ status: 0 });

  const viewer = await first.token("vera", "viewer");
  const { page, sees, go } = await newPage({ ignoreHTTPSErrors: true });
  await page.goto(`${proxy.url}/#token=${viewer}`);
  await sees(/^Live$/);
  await go("feed");
  const stopOnce = async () => expect((await agentIn(ada).attempt("deploy")).verdict).toBe("deny");
  const shows = (stops) => expect.poll(() => page.locator("article").count(), { timeout: 20_000 }).toBe(stops);
  await team("sync");
  await stopOnce();
  await team("sync");
  await shows(1);
  for (const { url } of [first, second]) expect(proxy.logs()).toContain(new URL(url).host);

  await first.stop();
  await stopOnce();
  expect(await team("sync")).toMatchObject({ status: 0 });
  await shows(2);

  await second.stop();
  await stopOnce();
  expect(await team("sync")).toMatchObject({ status: 1 });
  await page.getByLabel("Severity").selectOption("important");
  await sees("The server doesn't answer");
  expect(await stored()).toBe(2);

  await hubOn(postgres.cluster, { ...settings, database: first.database, port: Number(new URL(first.url).port) });
  expect(await team("sync")).toMatchObject({ status: 0 });
  await shows(3);
  await page.getByRole("alert").waitFor({ state: "detached" });
  expect(await stored()).toBe(3);
  expect(proxy.logs()).not.toContain(viewer);
}, 120_000);
