import type { Command } from "commander";
import type { GenerateOptions, VoteOptions } from "../../../../features/learning/index.ts";
import { callingAgent } from "../../../../project/calling-agent.ts";
import { type CommandContext, type Common, define, print, type Register, warn } from "../../command.ts";
import { canPrompt, withProgress } from "../../terminal.ts";

const text = () => import("./text.ts");

const learn: Register = (parent, { engine }) => {
  define(
    parent,
    "learn [paths...]",
    "anyone",
    "find recurring mistakes in your agents' past sessions, and review them",
    ["learn", "learn ~/old-sessions --yes"],
  )
    .option("--again", "also read the transcripts that haven't changed")
    .action(async (paths: string[], options: Common & { again?: boolean }) => {
      const result = await withProgress((onProgress) =>
        engine.learning.learn({ paths, again: options.again, onProgress }),
      );
      const { learnedLines } = await text();
      // Some agents can type into a terminal, and a verdict must come from a person.
      const isReviewed = canPrompt(options) && !callingAgent(process.env);
      warn(result.problems);
      print(options, result, () => learnedLines(result, !isReviewed));
      if (isReviewed) await (await import("./review.ts")).review(engine.learning, result.observations);
    });
};

function reading(parent: Command, { engine }: CommandContext): void {
  define(parent, "list", "anyone", "list the observations, the most frequent first", [
    "observations list",
    "observations list --eligible",
  ])
    .alias("status")
    .option("--eligible", "only those that have the evidence to become a rule")
    .option("--recent", "only those that occurred in the last 30 days")
    .option("--all", "also show mistakes that were detected only once")
    .action(async (options: Common & { eligible?: boolean; recent?: boolean; all?: boolean }) => {
      const [{ observations, problems }, { isRecent, statusLines }] = [await engine.learning.list(), await text()];
      const chosen = observations.filter(
        (each) => (!options.eligible || each.eligible) && (!options.recent || isRecent(each)),
      );
      const thresholds = await engine.thresholds();
      warn(problems);
      print(options, chosen, () => statusLines(chosen, thresholds, options.all));
    });
  define(
    parent,
    "search <words...>",
    "anyone",
    "show the observations that have these words or this id, with their evidence",
    ["observations search lint"],
  ).action(async (words: string[], options: Common) => {
    const [{ observations, problems }, { searchLines }] = [await engine.learning.list(words.join(" ")), await text()];
    warn(problems);
    print(options, observations, () => searchLines(observations));
  });
}

function changing(parent: Command, { engine: { learning } }: CommandContext): void {
  define(
    parent,
    "record <text...>",
    "anyone",
    "add an occurrence of a mistake, to the matching observation if there is one",
    ['observations record "Pushed without running lint"', "observations record OBS-20260210-003 --source code-review"],
  )
    .option("--source <name>", "the session, file or person that it comes from (default: you, or the agent's session)")
    .action(async (words: string[], options: Common & { source?: string }) => {
      const [result, { revisedLines }] = [await learning.record(words.join(" "), options.source), await text()];
      warn(result.problems);
      print(options, result, () => revisedLines("RECORDED", result, `R: ${result.r - 1} \u2192 ${result.r}`));
    });
  for (const [verb, meaning] of [
    ["confirm", "was a real mistake"],
    ["dismiss", "was no mistake"],
  ] as const)
    define(parent, `${verb} <observation>`, "person", `say that one occurrence ${meaning}`, [
      `observations ${verb} OBS-20260210-003`,
      `observations ${verb} OBS-20260210-003 --all`,
    ])
      .option("--all", "every occurrence that has no verdict yet")
      .option("--occurrence <ids...>", "these occurrences, even if they have a verdict")
      .action(async (id: string, options: Common & Pick<VoteOptions, "all"> & { occurrence?: string[] }) => {
        const result = await learning[verb](id, { all: options.all, occurrences: options.occurrence });
        const { votedLines } = await text();
        print(options, result, () => votedLines(verb, result));
      });
  define(parent, "mute <observation>", "person", "never ask about this mistake again", [
    "observations mute OBS-20260210-003",
    "observations mute OBS-20260210-003 --off",
  ])
    .option("--off", "ask about it again")
    .action(async (id: string, options: Common & { off?: boolean }) => {
      const [result, { revisedLines, countsOf }] = [await learning.mute(id, !options.off), await text()];
      print(options, result, () => revisedLines(result.muted ? "MUTED" : "UNMUTED", result, countsOf(result)));
    });
  define(parent, "merge <observation> <others...>", "person", "count other observations as the same mistake", [
    "observations merge OBS-20260210-003 OBS-20260214-871",
  ]).action(async (into: string, others: string[], options: Common) => {
    const [result, { revisedLines, countsOf }] = [await learning.merge(into, others), await text()];
    print(options, result, () => revisedLines("MERGED", result, countsOf(result)));
  });
}

const observations: Register = (parent, session) => {
  const group = parent
    .command("observations")
    .description("list, search, record, confirm, dismiss, mute or merge observed mistakes")
    .addHelpText(
      "after",
      "\nEach takes --json and --yes.\n\nExamples:\n  constraints observations list\n  constraints observations confirm OBS-20260210-003",
    )
    .showHelpAfterError("Sub-commands: list, search, record, confirm, dismiss, mute, merge");
  reading(group, session);
  changing(group, session);
};

const generate: Register = (parent, { engine }) => {
  define(
    parent,
    "generate <observation...>",
    "anyone",
    "draft a rule from an observation, named by its id or its words",
    ["generate OBS-20260210-003", "generate lint before commit --force"],
  )
    .option("--force", "draft it even if it isn't eligible")
    .option("--model", "have the configured model propose the rule")
    .action(async (words: string[], options: Common & GenerateOptions) => {
      const [result, { generatedLines }] = [await engine.learning.generate(words.join(" "), options), await text()];
      print(options, result, () => generatedLines(result));
    });
};

export const learning: Register[] = [learn, observations, generate];
