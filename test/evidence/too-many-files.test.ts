import { expect, test, vi } from "vitest";
import { runGit } from "../../src/facts/git/git.ts";
import { scratch } from "../support/scratch.ts";

vi.mock("../../src/facts/git/git.ts", { spy: true });

test("with too many untracked files, a gate asks and says why, and what is added is still checked", async () => {
  const project = scratch({ rules: { tests: { when: { run: "git commit" }, require: { ran: "npm test" } } } });
  project.write({ "data/0": "", "app/.env": "DB_PASSWORD=madeUpQ8Zr2mVt61Lp\n" });
  const many = Array.from({ length: 200_001 }, (_, at) => `? data/${at}\0`).join("");
  vi.mocked(runGit).mockImplementation(async (_, args) =>
    args.includes("--untracked-files=all") && args.at(-1) === "--" ? many : project.git(...args),
  );
  const { verdict, violations } = await project.check("git commit -m x");
  expect(verdict).toBe("ask");
  expect(violations.map(({ evidence }) => evidence.observed)).toEqual([expect.stringContaining("too many untracked")]);
  expect(await project.violated("git add app")).toEqual(["secrets-commit"]);
});
