import { readdirSync } from "node:fs";
import { PACKS } from "../src/core/config.ts";
import { type Constraint, describeProblem } from "../src/core/constraint.ts";
import { parseConstraint } from "../src/formats/constraint.ts";
import { readText } from "../src/formats/files.ts";

/** Parses the built-in rules with the reader that users' rules go through. */
export function compilePacks(): Constraint[] {
  return PACKS.flatMap((pack) =>
    readdirSync(`packs/${pack}`)
      .sort()
      .map((name) => {
        const file = `packs/${pack}/${name}`;
        const { value, problems } = parseConstraint(readText(file), { file, state: "active", origin: "pack" });
        if (!value) throw new Error(problems.map(describeProblem).join("\n"));
        return { ...value, pack };
      }),
  );
}
