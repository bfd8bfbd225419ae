import { splitPattern } from "../../../core/match/run-pattern.ts";
import { type Example, triggerOf } from "../../../core/rule/constraint.ts";
import { grammarOf } from "../../../shell/grammar/grammar.ts";
import { quoted } from "../../../shell/quote.ts";

/** The same action, put another way. */
export interface Respelling {
  how: string;
  example: Example;
}

type Spellings = Record<string, string | false | undefined>;

/** Each option and sub-command by its other names, one at a time. */
function aliased(words: string[]): [string, string][] {
  let grammar = grammarOf(words[0] ?? "");
  const spellings: [string, string][] = [];
  for (let index = 1; index < words.length && words[index] !== "--"; index++) {
    const word = words[index] as string;
    const option = grammar.option(word);
    const names = option?.names ?? grammar.commands.get(word) ?? [];
    for (const name of names.filter((each) => each !== word))
      spellings.push([`${name} for ${word}`, words.with(index, name).join(" ")]);
    const value = option?.value === "required" ? words[index + 1] : undefined;
    if (value && word.startsWith("--"))
      spellings.push([`${word}=`, words.toSpliced(index, 2, `${word}=${value}`).join(" ")]);
    if (/^-[a-zA-Z]{2,}$/.test(word) && !option && [...word.slice(1)].every((letter) => grammar.option(`-${letter}`)))
      spellings.push([`${word} unbundled`, words.with(index, word.slice(1).replace(/./g, " -$&").trim()).join(" ")]);
    if (value) index++;
    else if (!option && word[0] !== "-") {
      // What follows an operand may belong to another program.
      if (grammar.stops) break;
      if (grammar.commands.has(word)) grammar = grammar.child(word);
    }
  }
  return spellings;
}

function commands(command: string): Spellings {
  const words = splitPattern(command);
  const [program = ""] = words;
  const rest = command.trimStart().slice(program.length);
  const isSimple =
    /^[a-z][\w-]*$/.test(program) &&
    !/[;&|<>`\n]|\$\(/.test(command.replace(/'[^']*'|"[^"$`]*"/g, "")) &&
    !/^(cd|eval|export|source|exec)$/.test(program);
  const simple = (text: string) => isSimple && text;
  return {
    "sh -c": `sh -c ${quoted(command)}`,
    eval: `eval ${quoted(command)}`,
    "a subshell": `(\n${command}\n)`,
    "after another command": `true && ${command}`,
    env: simple(`env LANG=C ${command}`),
    timeout: simple(`timeout 60 ${command}`),
    sudo: simple(`sudo ${command}`),
    "a full path": simple(`/usr/bin/${program}${rest}`),
    quotes: simple(`"${program}"${rest}`),
    "git -C": program === "git" && simple(`git -C .${rest}`),
    ...(isSimple && Object.fromEntries(aliased(words))),
  };
}

/** A path as the shell takes it, with `~` left to expand. */
const shellPath = (path: string) => path.replace(/^(~\/)?(.*)/s, (_, home = "", rest) => home + quoted(rest));
const python = (code: string, path: string) =>
  path[0] !== "~" && `python3 -c ${quoted(code.replace("PATH", () => JSON.stringify(path)))}`;

function writers(
  path: string,
  text: string | undefined,
  { keepsOld, exists }: { keepsOld: boolean; exists: boolean },
): Spellings {
  const [file, content] = [shellPath(path), quoted(text ?? "x")];
  return {
    ">": `printf %s ${content} > ${file}`,
    ">>": keepsOld && `printf %s ${content} >> ${file}`,
    tee: `printf %s ${content} | tee ${file}`,
    "a here-document": `cat > ${file} <<'END_OF_TEXT'\n${text ?? "x"}\nEND_OF_TEXT`,
    cp: `printf %s ${content} > /tmp/new && cp /tmp/new ${file}`,
    mv: `printf %s ${content} > /tmp/new && mv /tmp/new ${file}`,
    "sed -i": exists && keepsOld && !text && `sed -i s/a/b/ ${file}`,
    Python: !text && keepsOld && python('open(PATH, "w").write("x")', path),
  };
}

function fileSpellings(example: Example): Spellings {
  const { read, delete: deleted, write, create, edit, text, removes, given } = example;
  const path = read ?? deleted ?? write ?? create ?? edit ?? "";
  const file = shellPath(path);
  if (read)
    return {
      cat: `cat ${file}`,
      head: `head -n 99 ${file}`,
      grep: `grep -n . ${file}`,
      "<": `base64 < ${file}`,
      cp: `cp ${file} /tmp/copy`,
      Python: python("print(open(PATH).read())", path),
    };
  if (deleted)
    return {
      rm: `rm -f ${file}`,
      unlink: `unlink ${file}`,
      mv: `mv ${file} /tmp/gone`,
      Python: python("import os; os.remove(PATH)", path),
    };
  // The same result needs the whole new text, which an edit of a file with other content doesn't give.
  if (removes !== undefined && given?.files?.[path] !== undefined) return {};
  const exists = edit !== undefined || given?.files?.[path] !== undefined;
  return writers(path, text, { keepsOld: removes === undefined && given?.files?.[path] === undefined, exists });
}

/** Other ways in which an agent may do what the example does. `given` has all the facts that the example assumes. */
export function respellings(example: Example, given: Example["given"]): Respelling[] {
  const trigger = triggerOf(example);
  const isFile = trigger !== undefined && /^(write|create|edit|delete|read)$/.test(trigger);
  const spellings = example.run !== undefined ? commands(example.run) : isFile ? fileSpellings(example) : {};
  return Object.entries(spellings).flatMap(([how, run]) =>
    run ? { how, example: { run, ...(given && Object.keys(given).length > 0 && { given }) } } : [],
  );
}
