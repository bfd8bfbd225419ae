import { splitPattern } from "../../../core/match/run-pattern.ts";
import type { Condition } from "../../../core/rule/constraint.ts";
import { quoted } from "../../../shell/quote.ts";
import { listed, onlyWords } from "./english/words.ts";
import { placeOf } from "./places.ts";
import { LOOKUPS, RUN_IN_ENVIRONMENT, RUNNERS, WORDLIKE_PROGRAMS } from "./programs.ts";
import type { Instruction, PhraseTarget } from "./target.ts";

const PLACEHOLDER = /^["']?(<.*>|\[.*\]|\{.*\}|\.\.\.|\u2026|\$\{?\w+\}?)["']?$/;
const NO_VERIFY = "git commit|push|merge";

/** A written command as a `run` pattern; undefined for a whole line of shell. `blank` stands for its placeholders. */
export function patternOf(command: string, blank = ""): string | undefined {
  const words = splitPattern(
    command.replace(/<[^<>]+>|\[[^\]]+\]/g, (each) => each.replace(/\s/g, "-")).replace(/\s#.*/, ""),
  );
  // Without its file, `bun <file>` would be all of bun.
  const filled = words.length === 2 && /file/.test(words[1] ?? "") ? "*.*" : blank;
  const kept = words.map((word) =>
    PLACEHOLDER.test(word) ? (/^[[.\u2026]/.test(word) ? "" : filled) : word.replace(/<[^<>]+>/g, "*"),
  );
  if (kept.some((word) => /^(&&?|\|\|?|\d?>.*|<.*)$|[;,]$|\$\(|`/.test(word)) || /^(\*|$)/.test(kept[0] ?? ""))
    return undefined;
  return kept.filter(Boolean).join(" ");
}

/** A command that the pattern matches. */
export function commandFor(pattern: string): string {
  return splitPattern(pattern)
    .map((word) =>
      /^["']/.test(word) ? word : (word.split("|")[0] ?? "").replace(/(?<=[a-z])\*$/, "").replaceAll("*", "example"),
    )
    .join(" ");
}

/** The commands that a phrase marks. A bare word or a path is one only where the phrase says that it is run. */
export function commandsIn(phrase: string, isRun: boolean, { sentence }: Instruction): string[] | undefined {
  const all = sentence.literalsIn(phrase);
  const sure = sentence.literalsIn(phrase, "c");
  const isCommand = (text: string) =>
    sure.includes(text) ||
    WORDLIKE_PROGRAMS.has(text) ||
    (isRun && /^[\w./][\w./-]*( [^()]*)?$/.test(text) && !/\.(md|json|ya?ml|toml)$|\/$/.test(text));
  return all.length > 0 && all.every(isCommand) ? all : undefined;
}

/** What the instruction recommends must pass, though it may run the very program that is forbidden. */
function allowances(
  patterns: string[],
  { sentence, allowed }: Instruction,
): Pick<PhraseTarget, "pass"> & { excuses: string[]; names: string[] } {
  const names = sentence.literalsIn(allowed, "c").filter((each) => !patterns.includes(patternOf(each, "*") ?? ""));
  const offered = names.flatMap((each) => patternOf(each, "*") ?? []);
  const overlaps = (offer: string) =>
    patterns.some((pattern) => splitPattern(pattern).every((word) => splitPattern(offer).includes(word)));
  // Recommending `uv run pytest`, or just `uv run`, allows the program when that wrapper starts it.
  const isWrapper = (offer: string) =>
    /^(uv|poetry|pdm|pipenv|hatch|bundle|pnpm|mise|docker compose|nix) (run|exec|develop)\b/.exec(offer)?.[0];
  // A recommended task or runner may well start the forbidden program itself.
  const isOther = (offer: string) =>
    patterns.every(
      (pattern) =>
        !pattern
          .split(" ")[0]
          ?.split("|")
          .includes(offer.split(" ")[0] ?? ""),
    );
  const runsIt = (offer: string) =>
    overlaps(offer) || (/ (run|exec)( \*)?$/.test(offer) && patterns.every((pattern) => !pattern.includes(" ")));
  const excuses = offered
    .filter((offer) => runsIt(offer) || (isOther(offer) && offer.includes(" ")))
    .map((offer) => {
      const wrapper = isWrapper(offer);
      return wrapper && isOther(offer) ? wrapper : offer;
    });
  // "Use uv, never python" and "never run bare `pytest`" both allow `uv run`.
  const isBare = /\b(bare|plain|raw|directly|system|global)\b/.test(sentence.text);
  const runners = RUNNERS.filter(
    (runner) =>
      patterns.every((pattern) => RUN_IN_ENVIRONMENT.test(pattern)) &&
      (isBare || runner.split(/[| ]/).some((tool) => offered.includes(tool))),
  );
  const examples = offered.map((offer) =>
    / (run|exec)$/.test(offer) && runsIt(offer) ? `${offer} ${patterns[0]}` : offer,
  );
  return { names, excuses: [...excuses, ...runners], pass: examples.map((offer) => ({ run: commandFor(offer) })) };
}

/** Running any of these. */
export function running(patterns: string[], instruction: Instruction, names = patterns): PhraseTarget {
  const offer = allowances(patterns, instruction);
  const lookups = patterns.flatMap((pattern) => (Object.hasOwn(LOOKUPS, pattern) ? (LOOKUPS[pattern] as string) : []));
  const excuses = [...new Set([...offer.excuses, ...lookups])];
  const stop = patterns.map((pattern) => ({ run: commandFor(pattern) }));
  return {
    when: [{ run: patterns }],
    unless: excuses.length > 0 ? [{ run: excuses }] : [],
    stop,
    pass: [
      ...offer.pass,
      ...lookups.map((each) => ({ run: commandFor(each) })),
      { run: `git log --grep ${quoted(stop[0]?.run ?? "")}` },
    ]
      .filter(({ run }) => !(patterns.some((each) => /^git( log)?$/.test(each)) && run?.startsWith("git log")))
      .concat(patterns.includes("git") ? [{ run: "echo git" }] : []),
    doing: `running ${listed(names)}`,
    title:
      offer.names.length > 0 ? `Use ${listed(offer.names)} instead of ${listed(names)}` : `Never run ${listed(names)}`,
  };
}

const isCommandList = onlyWords(
  "command cli tool flag option argument bare plain raw broad direct system global full whole with on to when run use pass",
);
const PURPOSE =
  / (for|to|when) (install|add|manage|package|dependency|python|node|js|anything|run|script|test|search|project|this|the|new|update|remove|management|any|and|or| )+$/;

/** An option by itself is forbidden to the command that the phrase names, or else to any. */
function optionPatterns(phrase: string, instruction: Instruction): string[] | undefined {
  const { sentence } = instruction;
  const options = sentence.literalsIn(phrase, "o");
  const others = phrase.replace(/<o\d+>/g, "");
  const commands = others.includes("<") ? commandsIn(others, true, instruction) : [];
  if (!commands) return undefined;
  // "`git push --force` or `-f`" spells one option twice; "`--force` with `git push`" joins the two.
  const isJoined = /\b(with|on|to|when)\b/.test(phrase);
  const ownerOf = (option: string) =>
    commands.length > 0
      ? commands.map((command) => (isJoined ? command : command.replace(/ -.*/, "")))
      : /^--no-(verify|gpg-sign)$/.test(option) || (option === "-n" && options.includes("--no-verify"))
        ? [option === "-n" ? "git commit" : NO_VERIFY]
        : option === "--amend"
          ? ["git commit"]
          : option.startsWith("--")
            ? [/\bpush\b/.test(sentence.text) && option.startsWith("--force") ? "git push" : "*"]
            : [];
  return [
    ...(isJoined ? [] : commands),
    ...options.flatMap((option) => ownerOf(option).map((owner) => `${owner} ${option}`)),
  ];
}

/** "run `X`", "use `--force` with `git push`", "run `X` without `--flag`", "run `X` in `folder/`", or just "`X`". */
export function commandTarget(phrase: string, instruction: Instruction): PhraseTarget | undefined {
  const { sentence, here } = instruction;
  const [setting] = sentence.literalsIn(/^(?:set|export|use) (<t\d+>)$/.exec(phrase)?.[1] ?? "");
  if (setting && /^[A-Z][A-Z_\d]+=\w+$/.test(setting)) return running([`${setting} *`], instruction, [setting]);
  const [, verb, object = "", needed, folder] =
    /^(?:(run|execute|invoke|start|use|call|pass|do|add|(?:install|add|build|test|run|manage|search|commit|push)(?: package| dependency| anything| test| script)? (?:with|via|use|through)) )?(.*?)(?: without (?:the |an? )?(<o\d+>)(?: flag| option)?)?(?: (?:in|inside|from|under) (.*))?$/.exec(
      phrase.replace(PURPOSE, ""),
    ) ?? [];
  if (!isCommandList(object.replace(/\b[\w-]+-style /, ""))) return undefined;
  const written = object.includes("<o")
    ? optionPatterns(object, instruction)
    : commandsIn(object, /^(run|execute|invoke)$/.test(verb ?? ""), instruction);
  const patterns = written?.map((each) => (each.startsWith("* ") ? each : patternOf(each)));
  if (!written || !patterns?.length || patterns.includes(undefined)) return undefined;
  const found = [...new Set(patterns as string[])];
  const [option] = sentence.literalsIn(needed ?? "");
  const target = running(
    found,
    option ? { ...instruction, allowed: "" } : instruction,
    written.map((each) => each.replace(/^(\*|git commit\|push\|merge) /, "")),
  );
  if (option) return { ...target, ...requiringOption(found, option) };
  if (folder === undefined) return target;
  const place = sentence.literalsIn(folder, "p").length > 0 ? placeOf(folder, instruction) : undefined;
  if (!place) return undefined;
  const dir = [here.folder, sentence.literalsIn(folder)[0]?.replace(/\*+/g, "example")].filter(Boolean).join("/");
  return {
    ...target,
    when: target.when.map((each): Condition => ({ ...each, in: place.globs })),
    stop: target.stop.map((each) => ({ ...each, given: { in: dir } })),
    pass: [...target.pass, ...target.stop],
    doing: `${target.doing} in ${place.name}`,
    title: `${target.title} in ${place.name}`,
  };
}

/** "use `TodoWrite`": one of the agent's own tools, which is called and not written. */
export function toolTarget(phrase: string, { sentence }: Instruction): PhraseTarget | undefined {
  const tools = /^(use|call) (the )?<t\d+>( (,|or|and) <t\d+>)*( tools?)?$/.test(phrase)
    ? sentence.literalsIn(phrase)
    : [];
  if (
    tools.length === 0 ||
    !tools.every((tool) => /^(TodoWrite|TaskCreate|Web(Fetch|Search)|mcp__[\w*-]+)$/.test(tool))
  )
    return undefined;
  return {
    when: [{ call: tools }],
    stop: tools.map((tool) => ({ call: commandFor(tool) })),
    pass: [{ run: "ls" }],
    doing: `using ${listed(tools)}`,
    title: `Never use ${listed(tools)}`,
  };
}

/** Running any of these without the option. */
export function requiringOption(patterns: string[], option: string): PhraseTarget {
  const excuses = patterns.map((pattern) => patternOf(`${pattern} ${option}`) ?? pattern);
  return {
    when: [{ run: patterns }],
    // An `unless` with operands applies only if it matches all of them.
    unless: [
      {
        run: excuses.flatMap((each) => [
          each,
          ...(/^(git|gh|npm|pnpm|yarn|cargo|uv|docker|pytest) /.test(each) ? [] : [`${each} *`]),
        ]),
      },
    ],
    stop: patterns.map((pattern) => ({ run: commandFor(pattern) })),
    pass: patterns.map((pattern) => ({ run: commandFor(patternOf(`${pattern} ${option}`, "*") ?? pattern) })),
    doing: `running ${listed(patterns)} without \`${option}\``,
    title: `Always run ${listed(patterns, "and")} with \`${option}\``,
  };
}
