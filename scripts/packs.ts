import { readdirSync } from "node:fs";
import { parse } from "yaml";
import * as z from "zod";
import { Engine } from "../src/api/engine.ts";
import { personPatterns } from "../src/apps/cli/person-commands.ts";
import { commandTree } from "../src/apps/cli/program.ts";
import { PACKS } from "../src/core/rule/config.ts";
import { type Constraint, describeProblem } from "../src/core/rule/constraint.ts";
import { readText } from "../src/files/text.ts";
import { HOSTS, loadSetups } from "../src/hosts/index.ts";
import { parseConstraint } from "../src/rules/format/constraint.ts";

const PROGRAM = "constraints|ce|constraint-engine|constraints.cjs";

const list = z.array(z.unknown()).default([]);
/** A host's part of the guard: the commands that turn its hooks off, with examples, and its tools that send a prompt. */
const hostGuard = z.strictObject({ when: list, stop: list, pass: list, prompt_tools: list });
const guards = HOSTS.map(({ name }) => hostGuard.parse(parse(readText(`src/hosts/${name}/guard.yaml`))));
const agentVariables = HOSTS.flatMap(({ variables }) => variables.agent);

/** In a pack, the list item `- $NAME` stands for these items, and `$NAME` in a pattern for any one of these words. */
const PLACEHOLDERS: Record<string, unknown[]> = {
  PERSON_COMMANDS: personPatterns(commandTree({ engine: new Engine(), program: "" }), PROGRAM),
  HOSTS_WHEN: guards.flatMap(({ when }) => when),
  HOSTS_STOP: guards.flatMap(({ stop }) => stop),
  HOSTS_PASS: guards.flatMap(({ pass }) => pass),
  PROMPT_TOOLS: [...new Set(guards.flatMap(({ prompt_tools }) => prompt_tools))],
  AGENT_PROGRAMS: (await loadSetups()).flatMap(({ programs }) => programs),
  AGENT_VARIABLES: agentVariables,
  EMPTIED_AGENT_VARIABLES: agentVariables.map((name) => `${name}=`),
};

function filled(text: string): string {
  return text.replace(/^( *- )\$(\w+)$|\$(\w+)/gm, (found, start, item, word) => {
    const values = PLACEHOLDERS[item ?? word];
    if (!values) return found;
    return item ? values.map((value) => start + JSON.stringify(value)).join("\n") : values.join("|");
  });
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
