import { join } from "node:path";
import { splitPattern } from "../../src/core/match/run-pattern.ts";
import type { FullProject } from "../setup/full-project.ts";
import { type Argv, constraints, put, run } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";
import { medians, RULE, type Timings } from "./timings.ts";

export const FLOOR = "`node -e 0`";
export const EVERYDAY = [
  "check 'git log -3'",
  "status",
  "list",
  "get --scope project --key note_1",
  "changes",
  "undo --dry-run",
];
/** Servers have rows of their own. */
const SERVERS = ["dashboard", "mcp"];
/** These report a finding by their status. */
const MAY_FAIL = /^(doctor|mutate|generate|undo)/;

const READING = [
  `show ${RULE}`,
  "violations",
  "skill fm",
  "threshold",
  "doctor",
  "daemon status",
  "test",
  `mutate ${RULE}`,
  `backtest ${RULE}`,
  "audit --since HEAD --scope pr",
  "observations list",
  "memory list",
  "worker prompt reviewer",
  "team status",
  "statusline",
  "completions bash",
  "verify plant/history.jsonl --constraints plant/invariants.ts --trust",
];

const writing = ({ observation, root }: FullProject) => [
  "save --scope global --key style --value concise",
  "delete --scope global --key style",
  `override ${RULE} timing --duration once`,
  `circuit reset ${RULE}`,
  "approve review",
  "run -- git fsck --connectivity-only",
  "trust",
  "learn",
  "observations record 'Forgot the changelog'",
  `generate ${observation} --force`,
  "add 'Never run `make reset`'",
  "import",
  `update ${put(join(root, "rules.json"), '[{"id": "no-alert", "pattern": "alert\\\\(", "message": "Log it"}]')}`,
  `lifecycle ${RULE} active --reviewed`,
  `version ${RULE} --bump patch`,
  "promote small-functions",
  "uninstall --host codex",
  "init --host codex",
];

export const titleOf = (line: string) =>
  `\`${line.replace(/^(observations \w+|daemon \w+|memory \w+|worker \w+|team \w+|circuit \w+|\S+).*/, "$1")}\``;

function argvOf(line: string): Argv {
  const argv = constraints(...splitPattern(line).map((word) => word.replace(/^'|'$/g, "")));
  return MAY_FAIL.test(line) || line.startsWith("promote") ? ["sh", "-c", '"$@"; [ $? -le 2 ]', "sh", ...argv] : argv;
}

/** Every command, with no daemon. Those that write come last, as each makes the next command read a changed file. */
export function timeCommands(project: FullProject): Timings {
  const lines = [EVERYDAY, READING, writing(project)];
  const known = new Set([...SERVERS, ...lines.flat().map((line) => line.split(" ")[0])]);
  const untimed = [...run(project, constraints("--help")).matchAll(/^ {2}([a-z]+) /gm)].filter(
    ([, name]) => !known.has(name),
  );
  if (untimed.length > 0) throw new Error(`These commands aren't timed: ${untimed.map(([, name]) => name).join(", ")}`);
  const groups = lines.map((group, index) => {
    const subjects = Object.fromEntries(group.map((line) => [titleOf(line), argvOf(line)]));
    if (index === 0) subjects[FLOOR] = [process.execPath, "-e", "0"];
    return medians(timeInterleaved(project, subjects, Array<string>(index === 0 ? 16 : 4).fill(""), 1), String);
  });
  return Object.assign({}, ...groups);
}
