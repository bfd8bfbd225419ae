import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { DIST, scratch } from "../support/scratch.ts";
import { eventually, installed, rules } from "./support.ts";

async function listening(serve) {
  const server = createServer((socket) => serve(socket.on("error", () => {}).resume())).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  return server;
}

function install(folder, build) {
  rmSync(folder, { recursive: true, force: true });
  cpSync(DIST, `${folder}/dist`, { recursive: true });
  symlinkSync(`${DIST}/../node_modules`, `${folder}/node_modules`);
  const [, id] = /daemon-(\w+)"/.exec(readFileSync(`${DIST}/constraints-hook`, "utf8"));
  for (const name of build ? readdirSync(DIST).filter((each) => /\.cjs$|-hook$/.test(each)) : [])
    writeFileSync(`${folder}/dist/${name}`, readFileSync(`${DIST}/${name}`, "latin1").replaceAll(id, build), "latin1");
  return `${folder}/dist`;
}

test("whatever the port file holds, and whatever listens there, the verdict is right and a daemon takes over", async () => {
  const project = scratch({ rules });
  const { attempt, json } = installed(project);
  const { file } = await json("daemon", "status");
  const closed = await listening(() => {});
  const stale = `${closed.address().port} a b\n`;
  const at = async (serve) => `${(await listening(serve)).address().port} a b\n`;
  const contents = [
    "",
    "\0\0junk\n",
    await at(() => {}),
    await at((socket) => socket.end("HTTP/1.1 200 OK\r\n\r\n0=\n")),
    await at((socket) => socket.write("x".repeat(1_000_000))),
  ];
  closed.close();
  await attempt("ls");
  for (const content of [stale, ...contents]) {
    await eventually(() => expect(readFileSync(file, "utf8")).toMatch(/^\d+ \w{32} \w{32}\n$/));
    writeFileSync(file, content);
    expect(await attempt("pip list")).toMatchObject({ verdict: "deny", notice: undefined });
  }
  await eventually(async () => expect((await json("daemon", "status")).running).toBe(true));
});

test("an upgrade while the daemon runs keeps verdicts, overrides and the history", async () => {
  const project = scratch({ rules });
  const { attempt, cli, json } = installed(project, { dist: install(project.path("../package")) });
  const old = await json("daemon", "start");
  await attempt("pip before");
  await cli("override", "env", "moving the keys", "--duration", "1h");
  install(project.path("../package"), "0123456789ab");

  expect(await attempt("pip after")).toMatchObject({ verdict: "deny", notice: undefined });
  expect((await attempt("touch secrets/key")).verdict).toBe("pass");
  await eventually(() => expect(() => readFileSync(old.file)).toThrow("ENOENT"));
  await eventually(async () => expect((await json("daemon", "status")).running).toBe(true));
  expect(JSON.stringify(await json("violations"))).toMatch(/pip after.*pip before/);
});

test("spaces, accents and quotes in the paths of the project, the home and the package change nothing", async () => {
  const project = scratch({ rules: { ...rules, summer: { when: { write: "données d'été/**" } } } });
  const cwd = project.path("../Zoë's projét (1) [a] #2 $x");
  cpSync(project.root, cwd, { recursive: true });
  project.env.HOME = project.path("../José Mu\u0308ller ?%20 家");
  mkdirSync(project.env.HOME);
  const { attempt, perform, send, cli, json } = installed(project, {
    cwd,
    dist: install(project.path("../Program Filés")),
  });
  const done = await Promise.all([
    cli("init", "--host", "claude", "--yes"),
    cli("save", "--scope", "project", "--key", "langue", "--value", "Réponds en français"),
    cli("observations", "record", "Oublié le changelog"),
    cli("add", "Never run `terraform destroy`"),
    cli("daemon", "start"),
  ]);
  expect(done).toMatchObject(done.map(() => ({ status: 0 })));

  const lines = [
    `echo x > "données d'été/é 1.txt"`,
    "touch secrets/a",
    "git commit -m x",
    "rm -rf ~",
    "rm -r output/constraints",
    "ls",
  ];
  const answers = await Promise.all(lines.map(attempt));
  expect(answers).toMatchObject(
    ["deny", "deny", "deny", "deny", "ask", "pass"].map((verdict) => ({ verdict, notice: undefined })),
  );
  await perform("true");
  expect((await attempt("git commit -m x")).verdict).toBe("pass");
  await send("UserPromptSubmit", { prompt: "ce override pip c'est pressé" });
  expect(await json("status")).toMatchObject({
    root: cwd,
    problems: [],
    drafts: [{}],
    overrides: [{ reason: "c'est pressé" }],
  });
  expect((await cli("get", "--scope", "project")).stdout).toContain("Réponds en français");
  expect((await cli("observations", "list")).stdout).toContain("Oublié");
});
