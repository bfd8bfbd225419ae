import { join } from "node:path";
import { count, duration, type Row, speedRow } from "../row.ts";
import { projectRules } from "../rules/project.ts";
import { withDaemon } from "../setup/daemon.ts";
import { install } from "../setup/install.ts";
import { bash, payload } from "../setup/payload.ts";
import { PEER_HOOK } from "../setup/peer.ts";
import { seeded } from "../setup/random.ts";
import { type Argv, constraints, inSandbox, put, run, type Sandbox } from "../setup/sandbox.ts";
import { timeInterleaved } from "../setup/timing.ts";

const ENTRIES = 10_000;
const VOCABULARY = 5_000;
const SYLLABLES = "ba de fi go ku la me ni po ru sa te vi wo zu cha tro".split(" ");
const ASKED = 100;

/** Made-up words, of which a few are very common and most are rare, as in any language. */
function writer(random: () => number): (words: number) => string[] {
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random());
    return [1, 17, 289, 4913].map((unit) => SYLLABLES[Math.floor(rank / unit) % 17]).join("");
  };
  return (words) => Array.from({ length: words }, word);
}

/** Each prompt has half of one entry's words, among as many others. */
function material() {
  const random = seeded(8);
  const write = writer(random);
  const entries = Array.from({ length: ENTRIES }, (_, at) => ({ key: `note_${at}`, value: write(14).join(" ") }));
  const questions = Array.from({ length: ASKED }, () => {
    const { key, value } = entries[Math.floor(random() * ENTRIES)] ?? { key: "", value: "" };
    const half = value.split(" ").filter((_, at) => at % 2 === 0);
    return { key, prompt: `Please have a look at ${[...half, ...write(7)].join(" ")}` };
  });
  return { entries, questions };
}

function event(sandbox: Sandbox, hook_event_name: string, fields: object): string {
  return JSON.stringify({ session_id: "bench", cwd: sandbox.project, hook_event_name, ...fields });
}

function race(sandbox: Sandbox, hook: string, measure: string, events: string[], timesFaster?: number): Row {
  const subjects = { ours: ["sh", "-c", hook] satisfies Argv, peer: ["sh", "-c", PEER_HOOK] satisfies Argv };
  const calls = events.map(() => payload(sandbox, bash("git status")));
  const { ours, peer } = timeInterleaved(sandbox, subjects, calls, 5, { ours: events });
  const row = speedRow(`${measure}, ${count(ENTRIES)} entries`, ours.median, peer.median, timesFaster ?? 1);
  const note = `median of ${events.length - 5} calls; p95 ${duration(ours.p95)}.`;
  return { ...row, ...(timesFaster === undefined && { target: undefined, met: undefined }), note };
}

function recallRow(sandbox: Sandbox, hook: string, questions: { key: string; prompt: string }[]): Row {
  const found = questions.filter(({ key, prompt }) => {
    const told = [
      event(sandbox, "SessionStart", { session_id: key }),
      event(sandbox, "UserPromptSubmit", { session_id: key, prompt }),
    ].map((input) => run(sandbox, ["sh", "-c", hook], input));
    return told.join().includes(` ${key}: `);
  });
  return {
    measure: `The entry that a prompt is about is injected, ${count(ENTRIES)} entries`,
    ours: `${found.length} of ${questions.length}`,
    target: "all",
    met: found.length === questions.length,
    note: "made-up words; a prompt has half of its entry's words, and as many others.",
  };
}

function commandRows(sandbox: Sandbox): Row[] {
  const subjects = {
    node: [process.execPath, "-e", "0"] satisfies Argv,
    save: constraints("save", "--scope", "global", "--key", "style", "--value", "Keep replies concise"),
    "get --key": constraints("get", "--scope", "global", "--key", "style"),
    get: constraints("get", "--scope", "global"),
    "memory review": constraints("memory", "review"),
    "worker prompt": constraints("worker", "prompt", "reviewer"),
  };
  const { node, ...commands } = timeInterleaved(sandbox, subjects, Array<string>(6).fill(""), 1);
  return Object.entries(commands).map(([name, { median }]) => ({
    measure: `\`constraints ${name}\`, ${count(ENTRIES)} entries`,
    ours: duration(median),
    ratio: `${(median / node.median).toFixed(1)}× \`node -e 0\` (${duration(node.median)})`,
  }));
}

export function remembering(): Promise<Row[]> {
  return inSandbox(async (sandbox) => {
    const hook = install(sandbox, projectRules(100));
    const { entries, questions } = material();
    const file = put(join(sandbox.root, "entries.json"), JSON.stringify(entries));
    run(sandbox, constraints("memory", "import", file, "--scope", "global"));
    run(sandbox, constraints("worker", "create", "--name", "reviewer", "--constraints", "Quote each line."));
    const prompts = questions.map(({ prompt }) => event(sandbox, "UserPromptSubmit", { prompt }));
    const repeated = (name: string, fields: object) => Array<string>(25).fill(event(sandbox, name, fields));
    const off = { ...sandbox, env: { ...sandbox.env, CONSTRAINT_ENGINE_DAEMON: "off" } };
    return [
      ...(await withDaemon(sandbox, () => [
        recallRow(sandbox, hook, questions),
        race(sandbox, hook, "Prompt hook, daemon up", prompts, 5),
        race(sandbox, hook, "Session start, daemon up", repeated("SessionStart", {})),
        race(sandbox, hook, "A worker's start, daemon up", repeated("SubagentStart", { agent_type: "reviewer" })),
      ])),
      race(off, hook, "Prompt hook, no daemon", prompts.slice(0, 25)),
      ...commandRows(sandbox),
    ];
  });
}
