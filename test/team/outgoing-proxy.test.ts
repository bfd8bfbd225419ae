import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { expect, onTestFinished, test } from "vitest";
import { judged } from "../judge/support/api.ts";
import { write } from "../judge/support/project.ts";
import { clone, mockHub } from "./support.ts";

const portOf = (url) => Number(new URL(url).port);

function relay(socket, port) {
  const onward = connect(port, "127.0.0.1").on("error", () => socket.destroy());
  socket.on("error", () => onward.destroy()).pipe(onward);
  onward.pipe(socket);
}

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Sends every tunnel to one port on loopback, whatever host was asked for. */
async function proxyTo(port) {
  const tunnels = [];
  const server = createServer().on("connect", (request, socket) => {
    tunnels.push({ to: request.url, login: request.headers["proxy-authorization"] });
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    relay(socket, port);
  });
  return { tunnels, address: `127.0.0.1:${await listening(server)}` };
}

/** A project that reaches a mock server as `https://hub.invalid`, through a proxy that needs a login. */
async function behindProxy() {
  const [hub, project] = [await mockHub(), clone({ rules: { one: { when: { run: "one" } } } })];
  const certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key -out crt";
  const name = "-subj /CN=hub -addext subjectAltName=DNS:hub.invalid";
  execFileSync("openssl", `${certificate} ${name}`.split(" "), { cwd: project.top, stdio: "pipe" });
  const keys = { key: project.read("../key"), cert: project.read("../crt") };
  const proxy = await proxyTo(await listening(createTlsServer(keys, (socket) => relay(socket, portOf(hub.url)))));
  const tunnel = { to: "hub.invalid:443", login: `Basic ${btoa("ada:made-up")}` };
  project.env.NODE_EXTRA_CA_CERTS = project.path("../crt");
  project.env.HTTPS_PROXY = `http://ada:made-up@${proxy.address}`;
  return { hub, project, proxy, tunnel };
}

test("a hub is reached through HTTPS_PROXY, which joining remembers for sending in the background", async () => {
  const { hub, project, proxy, tunnel } = await behindProxy();
  const joined = await project.spawn(["team", "join", "https://hub.invalid", "--yes", "--token", "ceh_test"]);
  expect(joined).toMatchObject({ status: 0, stderr: "" });
  expect(proxy.tunnels.splice(0)).toContainEqual(tunnel);

  project.env.HTTPS_PROXY = undefined;
  expect(await project.spawn(["team", "sync"])).toMatchObject({ status: 0 });
  expect(proxy.tunnels).toContainEqual(tunnel);
  expect(hub.requests.map(({ path }) => path)).toContain("/api/team/check-in");
  expect((await project.spawn(["team", "status", "--json"])).stdout).not.toContain("made-up");
});

test("a collector is reached through the HTTPS_PROXY that `export` remembered", async () => {
  const { hub, project, proxy, tunnel } = await behindProxy();
  await project.spawn(["team", "export", "https://hub.invalid"]);
  project.env.HTTPS_PROXY = undefined;
  await project.check("one", { record: true });

  expect(await project.spawn(["team", "sync"])).toMatchObject({ status: 0 });
  expect(proxy.tunnels).toContainEqual(tunnel);
  expect(hub.requests.map(({ path }) => path)).toEqual(["/v1/logs"]);
  expect((await project.spawn(["team", "status", "--json"])).stdout).not.toContain("made-up");
});

// `0.0.0.0` leads to this machine, but isn't taken for loopback.
test.each([
  ["model.invalid", {}, 1],
  ["0.0.0.0", { NO_PROXY: "example.com" }, 1],
  ["0.0.0.0", { NO_PROXY: "example.com, 0.0.0.0" }, 0],
  ["127.0.0.1", {}, 0],
])("a model at %s with %j is asked through %i tunnels", async (host, variables, count) => {
  const { project, api } = await judged();
  const proxy = await proxyTo(portOf(api.url));
  project.configure({ provider: "openai-compatible", name: "mock", base_url: api.url.replace("127.0.0.1", host) });
  await project.engine.trust(true);
  Object.assign(project.env, { http_proxy: proxy.address, ...variables });

  expect(await project.violated(write("one"))).toEqual(["small"]);
  expect([api.requests.length, proxy.tunnels.length]).toEqual([1, count]);
});

test("a proxy that isn't an address is named, without its password", async () => {
  const project = clone();
  project.env.HTTPS_PROXY = "http://ada:made-up@no address";

  await expect(project.engine.team.join("https://hub.invalid", { token: "ceh_test" })).rejects.toThrow(
    "https://hub.invalid can't be reached: HTTPS_PROXY isn't an address such as http://proxy.example.com:3128",
  );
});
