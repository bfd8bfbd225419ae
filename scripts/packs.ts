import { readdirSync } from "node:fs";
import { personPatterns } from "../src/cli/person-commands.ts";
import { commandTree } from "../src/cli/program.ts";
import { PACKS } from "../src/core/config.ts";
import { type Constraint, describeProblem } from "../src/core/constraint.ts";
import { Engine } from "../src/engine/engine.ts";
import { parseConstraint } from "../src/formats/constraint.ts";
import { readText } from "../src/formats/files.ts";

const PROGRAM = "constraints|ce|constraint-engine|constraints.cjs";

/** A list item `- $NAME` in a pack stands for these items. */
const ITEMS: Record<string, unknown[]> = {
  PERSON_COMMANDS: personPatterns(commandTree({ engine: new Engine(), program: "" }), PROGRAM),
};

function filled(text: string): string {
  return text.replace(
    /^( *- )\$(\w+)$/gm,
    (line, start, name) => ITEMS[name]?.map((item) => start + JSON.stringify(item)).join("\n") ?? line,
  );
}

/** Parses the built-in rules with the reader that users' rules go through. */
export function compilePacks(): Constraint[] {
  return PACKS.flatMap((pack) =>
    readdirSync(`packs/${pack}`)
      .sort()
      .map((name) => {
        const file = `packs/${pack}/${name}`;
        const { value, problems } = parseConstraint(filled(readText(file)), { file, state: "active", origin: "pack" });
        if (!value) throw new Error(problems.map(describeProblem).join("\n"));
        return { ...value, pack };
      }),
  );
}
