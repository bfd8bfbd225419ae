import type { Command } from "commander";
import type { Engine } from "../../../../api/engine.ts";
import type { MemoryEntry } from "../../../../features/memory/index.ts";
import { optionsFor, SHARED_SCOPES, scopeNamed } from "../../../../features/memory/remembered.ts";
import { type Common, define, type Register } from "../../command.ts";
import { canPrompt } from "../../terminal.ts";
import { advise, draftLine, printJson } from "./output.ts";

export type EntryOptions = Common & { scope: string; key: string; force?: boolean };

export const SCOPE = ["--scope <scope>", "global, project, or the key of a session or a user"] as const;
const KEY = ["--key <key>", "the entry's name"] as const;
export const FORCE = [
  "--force",
  "in an agent's shell: act as the person, who is asked to confirm an agent's call",
] as const;

export function ofOneEntry(command: Command): Command {
  return command.requiredOption(...SCOPE).requiredOption(...KEY);
}

const inOpenBeeForm = ({ key, value, updated_at }: MemoryEntry) => ({ key, value, updated_at });

export const get: Register = (parent, { engine }) => {
  define(parent, "get", { personWith: ["--force"] }, "print a scope's remembered entries, or one of them", [
    "get --scope global",
    "get --scope project --key package_manager",
  ])
    .requiredOption(...SCOPE)
    .option(...KEY)
    .option(...FORCE)
    .action(async ({ scope, key, force }: EntryOptions) => {
      if (!key) return printJson((await engine.memory.list(scope, { force })).map(inOpenBeeForm));
      const entry = await engine.memory.get(scope, key, { force });
      printJson(entry ? inOpenBeeForm(entry) : { status: "not_found" });
    });
};

async function offerDraft(engine: Engine, options: EntryOptions): Promise<void> {
  const { scope, key } = options;
  const offered = (await engine.memory.draft(scope, key, { preview: true })).filter(({ existed }) => !existed);
  if (offered.length === 0) return;
  const offer = `This can be enforced, not only remembered: ${offered.map(({ statement }) => statement).join("; ")}.`;
  if (!canPrompt(options)) return advise([offer, `To draft that: constraints memory draft ${optionsFor(scope, key)}`]);
  const { confirm } = await import("@clack/prompts");
  if ((await confirm({ message: `${offer} Draft the rule?` })) === true)
    advise((await engine.memory.draft(scope, key)).map(draftLine));
}

export const save: Register = (parent, { engine }) => {
  ofOneEntry(
    define(parent, "save", { personWith: ["--force"] }, "remember a preference, for agents to get in later sessions", [
      'save --scope global --key reply_style --value "Keep replies concise"',
    ]),
  )
    .requiredOption("--value <text>", "what to remember")
    .option(...FORCE)
    .action(async (options: EntryOptions & { value: string }) => {
      const { scope, key, value, force } = options;
      await engine.memory.save(scope, key, value, { force });
      printJson({ status: "saved" });
      // A rule is the whole project's, so one session's entry isn't offered as one.
      if (SHARED_SCOPES.includes(scopeNamed(scope))) await offerDraft(engine, options);
    });
};

export const remove: Register = (parent, { engine }) => {
  ofOneEntry(
    define(parent, "delete", { personWith: ["--force"] }, "forget a remembered entry; `memory restore` undoes it", [
      "delete --scope global --key language",
    ]),
  )
    .option("--purge", "erase its earlier values too, for good")
    .option(...FORCE)
    .action(async ({ scope, key, force, purge }: EntryOptions & { purge?: boolean }) => {
      const wasThere = await engine.memory.delete(scope, key, { force, purge });
      printJson({ status: "deleted" });
      if (!wasThere && !purge) console.error("There was no such entry. To see them all, run: constraints memory list");
    });
};
