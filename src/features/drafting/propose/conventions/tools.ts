import { commandsIn, patternOf, requiringOption, running } from "../commands.ts";
import { listed, onlyWords } from "../english/words.ts";
import { OTHER_MANAGERS } from "../programs.ts";
import type { Convention } from "./convention.ts";

const hasOnlyManagerWords = onlyWords(
  "always only exclusively its use must should this project repo repository monorepo is for to with in package manager management manage dependency install add python ruby rust php frontend node js javascript script command run operations everything environment environments virtual task",
);

const packageManager: Convention = (clause, instruction) => {
  const [tool = "", ...others] = instruction.sentence.literalsIn(clause);
  const isOrder =
    /^(always |only |must )*use |\b(only|exclusively|always|must)\b/.test(clause) ||
    /^(manage|install) |^(the )?package manager is |^(this|the) (project|repo|repository|monorepo) use /.test(clause);
  if (
    others.some((each) => !/^(bundle|cargo|go|composer|uv|poetry)$/.test(each)) ||
    !Object.hasOwn(OTHER_MANAGERS, tool) ||
    !isOrder ||
    !hasOnlyManagerWords(clause)
  )
    return undefined;
  // A line that names several managers gives each its own job.
  const named = instruction.sentence.literalsIn(instruction.allowed, "c").map((each) => each.split(" ")[0]);
  const rivals = OTHER_MANAGERS[tool]?.filter((pattern) => !named.includes(pattern.split(" ")[0])) ?? [];
  if (rivals.length === 0) return undefined;
  const target = running(rivals, { ...instruction, allowed: "" });
  return {
    ...target,
    pass: [{ run: `${tool} install` }, ...target.pass],
    title: `Use \`${tool}\` as the package manager`,
  };
};

/** "Always pass `--locked` to `cargo build`", "always run `pytest` through `uv run`". */
const wayOfRunning: Convention = (clause, instruction) => {
  const { sentence } = instruction;
  const [, option, command] =
    /^(?:always |must )*(?:use|pass|add|include) (?:the )?(<o\d+>)(?: flag| option)? (?:with|to|for|on|when (?:you )?(?:run|use|call)) (?:the |every |all )?(<[cw]\d+>)(?: command)?$/.exec(
      clause,
    ) ?? [];
  const [, inner, way] =
    /^(?:always |must |only )*(?:run|invoke|call|execute|use) (?:all )?(<[cw]\d+>(?: (?:,|and|or) <[cw]\d+>)*|python)(?: command| script)? (?:only )?(?:with|through|via) (?:the )?(<[ocw]\d+>)(?: flag| option)?$/.exec(
      clause,
    ) ?? [];
  const [whole] = /^(?:always|must) (?:run|use|invoke) <c\d+>|^(?:run|invoke) \w+ as <c\d+>$/.test(clause)
    ? sentence.literalsIn(clause)
    : [];
  // "Always use `uv run --frozen`" is about the option only if the instruction says so.
  const [, base, flag] = /^([^-]+) (--[\w-]+)( <.*)?$/.exec(whole ?? "") ?? [];
  if (base && flag && sentence.literalsIn(sentence.text, "o").includes(flag)) return requiringOption([base], flag);
  const subject = command ?? inner ?? "";
  const implied = subject === "python" ? [subject] : undefined;
  const patterns = (subject.includes("<") ? commandsIn(subject, true, instruction) : implied)?.flatMap(
    (each) => patternOf(each) ?? [],
  );
  const [given] = sentence.literalsIn(option ?? way ?? "");
  if (!patterns?.length || given === undefined) return undefined;
  if (given[0] === "-") return requiringOption(patterns, given);
  const target = running(patterns, { ...instruction, allowed: way ?? "" });
  if (given.includes(" ")) return target;
  // A program that we can't see through, such as a version manager, runs the command under its own name.
  return /^always run .* through/.test(clause)
    ? {
        ...target,
        pass: [{ run: `${given} ${patterns[0]}` }],
        title: `Run ${listed(patterns, "and")} through \`${given}\``,
      }
    : undefined;
};

/** "Commit with `git commit -s`". */
const commitOption: Convention = (clause, { sentence }) => {
  const [command] = /^(always )?(commit (with|use|via)|always (use|run)) <c\d+>$/.test(clause)
    ? sentence.literalsIn(clause)
    : [];
  const option = /^git commit (-[sS]|--signoff|--gpg-sign)(?: -m .*)?$/.exec(command ?? "")?.[1];
  return option ? requiringOption(["git commit"], option) : undefined;
};

export const tools: Convention[] = [commitOption, packageManager, wayOfRunning];
