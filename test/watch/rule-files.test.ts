import * as fs from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { RuleLoader } from "../../src/rules/load/loader.ts";
import { ruleText } from "../support/scratch.ts";
import { NEEDS_LINUX, watched } from "./support.ts";

vi.mock(import("node:fs"), async (original) => {
  const real = await original();
  return { ...real, statSync: vi.fn(real.statSync) };
});

const FOLDER = "output/constraints/active";
const front = { when: { run: "curl" } };

async function withRules() {
  const rules = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`rule-${at}`, front]));
  const project = await watched({ rules });
  const loader = new RuleLoader(project.path("../state"));
  const load = async () => {
    const { constraints } = await loader.project(project.root, ["active"]);
    return Object.fromEntries(constraints.map(({ id, statement }) => [id, statement]));
  };
  /** A folder that has only just changed is listed again whatever the events say. */
  const settle = async () => {
    await setTimeout(30);
    await load();
  };
  await settle();
  return { ...project, load, settle };
}

describe.skipIf(NEEDS_LINUX)("watched rule files (needs Linux)", () => {
  it("aren't looked at while none is touched", async () => {
    const project = await withRules();
    vi.mocked(fs.statSync).mockClear();
    expect(Object.keys(await project.load())).toHaveLength(60);
    expect(vi.mocked(fs.statSync).mock.calls.filter(([path]) => path.includes("/rule-"))).toEqual([]);
  });

  it("are in force on the very next call once edited, added or removed", async () => {
    const project = await withRules();
    for (let round = 0; round < 30; round++) {
      project.rule("rule-1", front, `Version ${round}`);
      const loads = await Promise.all([project.load(), project.load()]);
      expect(loads.map((rules) => rules["rule-1"])).toEqual([`Version ${round}`, `Version ${round}`]);
    }
    project.rule("added", front);
    expect(await project.load()).toHaveProperty("added");
    await project.settle();
    fs.rmSync(project.path(`${FOLDER}/rule-2.md`));
    expect(await project.load()).not.toHaveProperty("rule-2");
  });

  it("are followed when a folder above them is replaced", async () => {
    const project = await withRules();
    fs.renameSync(project.path("output"), project.path("old"));
    fs.cpSync(project.path("old"), project.path("output"), { recursive: true });
    await project.settle();
    project.rule("rule-1", front, "Edited");
    expect((await project.load())["rule-1"]).toBe("Edited");
  });

  it.each([
    ["symbolic", fs.symlinkSync],
    ["hard", fs.linkSync],
  ])("are followed through a %s link", async (_, link) => {
    const project = await withRules();
    project.write({ "../shared.md": ruleText(front) });
    link(project.path("../shared.md"), project.path(`${FOLDER}/shared.md`));
    await project.settle();
    project.write({ "../shared.md": ruleText(front, "Edited") });
    expect((await project.load()).shared).toBe("Edited");
  });
});
