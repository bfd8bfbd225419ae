import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { DIST, scratch } from "../support/scratch.ts";
import { eventually } from "./support.ts";

test("an audit ignores letter case where the hook does", async () => {
  const project = scratch({ rules: { generated: { when: { write: "generated/**" } } } });
  // This is how a file system that ignores case is recognised.
  symlinkSync(project.root, project.path("../PROJECT"));
  project.write({ "Generated/a.ts": "x" });
  project.git("add", "--all");

  expect(await project.violated({ kind: "write", path: "Generated/a.ts", content: "y" })).toEqual(["generated"]);
  expect(project.cli(["audit", "--staged"]).stdout).toContain("Generated/a.ts");
});

test("an audit that is killed during git diff leaves nothing behind", async () => {
  const project = scratch({ rules: { log: { when: { text: "console" } } } });
  project.write({ "../temp/keep": "", "../bin/git": "#!/bin/sh\necho secret; touch ../diffing; sleep 1\n" });
  chmodSync(project.path("../bin/git"), 0o755);
  const env = { ...project.env, TMPDIR: project.path("../temp"), PATH: `${project.top}/bin:${project.env.PATH}` };
  const audit = spawn(process.execPath, [`${DIST}/constraints.cjs`, "audit", "--staged"], { cwd: project.root, env });
  await eventually(() => expect(existsSync(project.path("../diffing"))).toBe(true));
  audit.kill("SIGKILL");
  await once(audit, "exit");

  expect(readdirSync(project.path("../temp"))).toEqual(["keep"]);
});

test("deleting a branch that isn't there loses nothing", async () => {
  const project = scratch();
  project.git("switch", "--create", "spike");
  project.commit();
  project.git("switch", "feature");

  expect((await project.check("git branch -D missing")).verdict).toBe("pass");
  expect((await project.check("git branch -D missing spike")).verdict).toBe("ask");
});
