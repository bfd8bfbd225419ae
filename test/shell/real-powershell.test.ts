import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { holds } from "../formats/support.ts";
import { PREDICTED, STATUSES } from "./support/powershell-lines.ts";
import { comparison } from "./support/real-bash.ts";

const isMissing = !process.env.CI && spawnSync("sh", ["-c", "command -v pwsh"]).status !== 0;

const { script } = fc.letrec((tie) => {
  const of = (count, build) => fc.tuple(...Array(count).fill(tie("script"))).map((parts) => build(...parts));
  return {
    script: fc.oneof(
      { maxDepth: 2 },
      fc.array(fc.constantFrom(...STATUSES), { minLength: 1, maxLength: 3 }).map((lines) => lines.join("; ")),
      of(2, (a, b) => `${a}\n${b}`),
      of(2, (a, b) => `& { ${a} }; ${b}`),
      of(2, (a, b) => `try { ${a} } catch { ${b} }`),
      of(2, (a, b) => `foreach ($n in 1, 2) { ${a} }; ${b}`),
      of(2, (a, b) => `1 | % { ${a} }; ${b}`),
      of(1, (a) => `iex '${a.replaceAll("'", "''")}'`),
    ),
  };
});

describe.skipIf(isMissing)("real PowerShell (skipped if it isn't installed)", () => {
  test("what it does with these lines was predicted to the letter", { timeout: 180_000 }, () => {
    const results = PREDICTED.map(comparison("pwsh"));
    expect(results.flatMap(({ faults, open }) => [...faults, ...open])).toEqual([]);
    expect(PREDICTED.filter((_, at) => results[at].count === 0)).toEqual([]);
  });

  test("what its exit status proves really succeeded", { timeout: 180_000 }, () => {
    const compare = comparison("pwsh");
    expect(STATUSES.filter((line) => line.includes("fail")).flatMap((line) => compare(line).faults)).toEqual([]);
    holds([script], (line) => expect(compare(line).faults).toEqual([]), 20);
  });
});
