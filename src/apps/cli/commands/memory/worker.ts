import { InputError } from "../../../../core/errors.ts";
import type { NewWorker, WorkerChanges, WorkerRules } from "../../../../features/memory/workers/index.ts";
import { type Common, define, type Register, warn } from "../../command.ts";
import { advise, draftLine, printJson } from "./output.ts";

const DESCRIPTION = ["--description <text>", "what it does"] as const;

const retireLine = (id: string) =>
  `${id} is from a sentence or a worker that is gone. To drop it: constraints lifecycle ${id} retired`;

function report(result: WorkerRules): void {
  printJson(result);
  advise([
    ...result.drafts.filter(({ state }) => state === "draft").map(draftLine),
    ...result.outdated.map(retireLine),
  ]);
}

export const worker: Register = (parent, { engine }) => {
  const { workers } = engine;
  const group = define(
    parent,
    "worker",
    "anyone",
    "keep named roles, whose instructions an agent gets with each task",
    ['worker create --name reviewer --constraints "Never run git push."', "worker prompt reviewer"],
  ).helpCommand(false);

  define(group, "create", "person", "add a worker", [
    'worker create --name reviewer --description "Reviews code" --constraints "Never run git push."',
  ])
    .requiredOption("-n, --name <name>", "the name of the sub-agent, or of CONSTRAINT_ENGINE_WORKER")
    .option(...DESCRIPTION)
    .option("--constraints <text>", "its instructions")
    .action(async (options: Common & NewWorker) => report(await workers.create(options)));

  define(group, "update <name>", "person", "change a worker", ['worker update reviewer --add "Answer in English."'])
    .option("-n, --name <name>", "rename it")
    .option(...DESCRIPTION)
    .option("--constraints <text>", "replace its instructions")
    .option("--add <text>", "append to its instructions; may be repeated", (text, earlier?: string) =>
      earlier ? `${earlier}\n${text}` : text,
    )
    .action(async (name: string, options: Common & WorkerChanges) => {
      if ((options.name ?? options.description ?? options.constraints ?? options.add) === undefined)
        throw new InputError("Give --name, --description, --constraints or --add.");
      report(await workers.update(name, options));
    });

  define(group, "get <name>", "anyone", "print a worker", ["worker get reviewer"]).action(async (name: string) =>
    printJson(await workers.get(name)),
  );

  define(group, "list", "anyone", "print all workers", ["worker list"]).action(async () => {
    const list = await workers.list();
    printJson(list.workers);
    warn(list.problems);
  });

  define(group, "delete <name>", "person", "remove a worker", ["worker delete reviewer"]).action(
    async (name: string) => {
      const { outdated } = await workers.delete(name);
      printJson({ status: "deleted" });
      advise(outdated.map(retireLine));
    },
  );

  define(group, "draft <name>", "anyone", "draft a worker's rules again, after its file was edited", [
    "worker draft reviewer",
  ]).action(async (name: string) => report(await workers.draft(name)));

  define(group, "prompt <name>", "anyone", "print a worker's system prompt", ["worker prompt reviewer"]).action(
    async (name: string, { json }: Common) => {
      const prompt = await workers.prompt(name);
      if (json) printJson({ prompt });
      else process.stdout.write(process.stdout.isTTY ? prompt.replace(/[^\P{Cc}\n\t]/gu, " ") : prompt);
    },
  );
};
