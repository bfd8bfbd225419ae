import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { eventually, installed, needMounts, rules, smallDisk, stateOf } from "./support.ts";

const TOLD = expect.stringContaining("Nothing is being recorded");
const SAVE = ["save", "--scope", "global", "--key", "style", "--value"];

test("on a full disk rules hold, the person has a way out, and nothing is lost or left in part", async (context) => {
  needMounts(context);
  const project = scratch({ rules });
  const disk = await smallDisk(project);
  const { attempt, perform, send, cli, json } = installed(project, { prefix: disk.prefix });
  await cli("daemon", "start");
  // Once the daemon has the history open, it can be read though not written.
  await eventually(async () => {
    await attempt("pip before");
    expect(await disk.sh(`ls ${stateOf(project)}`)).toContain("history.db-shm");
  });
  await cli(...SAVE, "Be brief");
  await cli("observations", "record", "Pushed without running lint");
  const files = () => disk.sh("find . -type f ! -path './.git/*' ! -name blocked.log | sort | xargs cksum");
  const before = await files();
  await disk.fill();

  expect(await attempt("pip during")).toMatchObject({ verdict: "deny", notice: TOLD });
  expect((await attempt("ls")).verdict).toBe("pass");
  await perform("true");
  expect(await attempt("git commit -m x")).toMatchObject({ verdict: "ask", notice: TOLD });
  expect((await send("UserPromptSubmit", { prompt: "ce override pip needed" })).notice).toContain("action yourself");
  const refused = await Promise.all([
    cli(...SAVE, "Be long"),
    cli("add", "Never run `terraform destroy`"),
    cli("lifecycle", "pip", "retiring"),
    cli("observations", "record", "Forgot the changelog"),
    cli("worker", "create", "--name", "reviewer", "--description", "Reviews"),
  ]);
  expect(refused).toMatchObject(refused.map(() => ({ status: 2, stderr: expect.stringMatching(/full|no space/) })));
  expect(await files()).toBe(before);
  expect(await disk.sh("find .. -name '*.tmp'")).toBe("");

  await disk.free();
  expect(await attempt("pip after")).toMatchObject({ verdict: "deny", notice: undefined });
  expect(JSON.stringify(await json("violations"))).toMatch(/pip after.*pip before/);
  expect((await cli("get", "--scope", "global")).stdout).toContain("Be brief");
  const log = (await disk.sh("cat output/hooks/blocked.log")).trim().split("\n");
  expect(log.map((line) => JSON.parse(line).action)).toEqual(expect.arrayContaining(["pip before", "pip after"]));
});

test("when only the project's disk is full, no rule, draft or observation is left in part", async (context) => {
  needMounts(context);
  const project = scratch({ rules });
  const disk = await smallDisk(project);
  const { attempt, cli, json } = installed(project, { prefix: disk.prefix, daemon: false });
  await disk.sh('cp -a . ../copy && mount -t tmpfs -o size=1m none "$PWD" && cp -a ../copy/. "$PWD"');
  await disk.sh("cat /dev/zero > .git/filler");
  // An observation gets its file when it recurs.
  await cli("observations", "record", "Forgot the changelog", "--source", "review");

  expect(await attempt("pip list")).toMatchObject({ verdict: "deny", notice: expect.stringContaining("blocked.log") });
  const refused = await Promise.all([
    cli("add", "Never run `terraform destroy`"),
    cli("lifecycle", "pip", "retired"),
    cli("observations", "record", "Forgot the changelog"),
  ]);
  expect(refused).toMatchObject(refused.map(() => ({ status: 2, stderr: expect.stringContaining("no space") })));
  expect(await disk.sh("git status --short --ignored --untracked-files=all")).toBe("");
  expect(JSON.stringify(await json("violations"))).toContain("pip list");
  expect((await cli("observations", "list")).stdout).toContain("Forgot the changelog");
});

test("with a read-only home rules hold, stops are logged in the project, and the person is told", async (context) => {
  needMounts(context);
  const project = scratch({ rules });
  const disk = await smallDisk(project);
  const { attempt, send, cli } = installed(project, { prefix: disk.prefix });
  await cli(...SAVE, "Be brief");
  await disk.freeze();

  expect(await attempt("pip list")).toMatchObject({ verdict: "deny", notice: TOLD });
  expect((await attempt("ls")).verdict).toBe("pass");
  expect(await attempt("git commit -m x")).toMatchObject({ verdict: "ask" });
  expect((await send("UserPromptSubmit", { prompt: "ce override pip needed" })).notice).toContain("read-only");
  expect(await cli(...SAVE, "Be long")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("can't be written"),
  });
  expect((await cli("add", "Never run `terraform destroy`")).status).toBe(0);
  expect(await disk.sh("cat output/hooks/blocked.log")).toContain("pip list");
});
