export type Language = "python" | "node" | "ruby" | "perl" | "php" | "awk";

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const BACKTICKS = String.raw`\x60(?:\\.|[^\x60\\])*\x60`;

/** Each language's comments, then (as the one group) its string literals. */
export const TOKENS: Record<Language, string> = {
  python: String.raw`#[^\n]*|((?:\b[rRbBfFuU]{1,2})?(?:""".*?"""|'''.*?'''|${QUOTED}))`,
  node: String.raw`//[^\n]*|/\*.*?\*/|(${QUOTED}|${BACKTICKS})`,
  ruby: String.raw`#[^\n]*|(${QUOTED}|${BACKTICKS})`,
  perl: String.raw`(?<!\$)#[^\n]*|(${QUOTED}|${BACKTICKS})`,
  php: String.raw`(?:#|//)[^\n]*|(${QUOTED}|${BACKTICKS})`,
  awk: String.raw`#[^\n]*|("(?:\\.|[^"\\\n])*")`,
};

export type Operation = "open" | "read" | "write" | "append" | "delete" | "delete-tree" | "move" | "copy" | "run";

/** Functions whose first argument is the path or the command. */
export const FUNCTIONS: [RegExp, Operation][] = [
  [/^((io|codecs|gzip|File|fs)\.)?(f?open|openSync)$/, "open"],
  [
    /(^|\.)(readFile(Sync)?|readTextFile(Sync)?|createReadStream|file_get_contents|dotenv_values)$|^(File|IO)\.read(lines)?$/,
    "read",
  ],
  [
    /(^|\.)(writeFile(Sync)?|writeTextFile(Sync)?|createWriteStream|file_put_contents)$|^(File|IO|Bun)\.write$/,
    "write",
  ],
  [/(^|\.)appendFile(Sync)?$/, "append"],
  [
    /^((os\.)?remove|os\.unlink|File\.(delete|unlink)|FileUtils\.rm(_f)?|(fs\.|promises\.)*unlink)$|(^|\.)unlinkSync$/,
    "delete",
  ],
  [/(^|\.)(rmtree|remove_tree|rm(dir)?Sync|removeSync|rm_rf?)$|(^|fs\.|promises\.)rm$/, "delete-tree"],
  [
    /^(os\.(rename|replace)|shutil\.move|File\.rename|FileUtils\.mv|(fs\.|promises\.)*rename)$|(^|\.)renameSync$/,
    "move",
  ],
  [/^(shutil\.copy\w*|FileUtils\.cp(_r)?)$|(^|\.)(copyFile(Sync)?|cpSync)$/, "copy"],
  [
    /^((os\.|Kernel\.|IO\.)?(system|popen)|shell_exec|passthru)$|^(subprocess|sp)\.\w+$|^(check_call|check_output|Popen)$/,
    "run",
  ],
  [/(^|\.)(exec(File)?Sync|spawn(Sync)?|execFile)$|^(child_process\.|cp\.)exec$/, "run"],
];

/** Methods of a `pathlib.Path`. */
export const METHODS = new Map<string, Operation>([
  ["open", "open"],
  ["read_text", "read"],
  ["read_bytes", "read"],
  ["write_text", "write"],
  ["write_bytes", "write"],
  ["touch", "append"],
  ["unlink", "delete"],
  ["rename", "move"],
]);
