import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { holds } from "../formats/support.ts";
import { scriptsOf } from "./support/bash-scripts.ts";
import { comparison } from "./support/real-bash.ts";
import { SHARED, ZSH_PARTLY_PREDICTED, ZSH_PREDICTED } from "./support/zsh-lines.ts";

const isMissing = !process.env.CI && spawnSync("zsh", ["--version"]).status !== 0;

/** The stages of a pipeline run at once, so these would change what another's glob finds, or find what another makes. */
const RACES = /mkdir|\brm |touch 1|\*\*\/ | \*\(|\* none|\^a\./;

describe.skipIf(isMissing)("real zsh (skipped if it isn't installed)", () => {
  test("what it does with its own forms was predicted to the letter", () => {
    const results = ZSH_PREDICTED.map(comparison("zsh"));
    expect(results.flatMap(({ faults, open }) => [...faults, ...open])).toEqual([]);
    expect(ZSH_PREDICTED.filter((_, at) => results[at].count === 0)).toEqual([]);
  });

  test("what it does with the rest, and with bash's lines, was predicted or marked unresolved", () => {
    expect([...ZSH_PARTLY_PREDICTED, ...SHARED].map(comparison("zsh")).flatMap(({ faults }) => faults)).toEqual([]);
  });

  test("so it is when they are put together, and what is proven really succeeded", () => {
    const compare = comparison("zsh");
    const scripts = scriptsOf(
      [...ZSH_PREDICTED, ...ZSH_PARTLY_PREDICTED].filter((line) => !RACES.test(line)),
      "zsh",
    );
    holds([scripts], (line) => expect(compare(line).faults).toEqual([]), 100);
  });
});
