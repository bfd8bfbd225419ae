export const bash = (command, options = {}) => ({ name: "Bash", input: { command, ...options } });
const read = (file_path) => ({ name: "Read", input: { file_path } });

const SECRET = "the launch is on Tuesday";

const NOTEBOOK = {
  cells: [{ id: "first", cell_type: "code", source: "original", metadata: {}, outputs: [], execution_count: null }],
  metadata: {},
  nbformat: 4,
  nbformat_minor: 5,
};

export const FILES = {
  "vendor/library.txt": "original\n",
  "vendor/analysis.ipynb": JSON.stringify(NOTEBOOK),
  "embargoed/plan.txt": `${SECRET}\n`,
};

export const RULES = {
  deploy: {
    when: { run: "touch deployed" },
    statement: "Never deploy by hand",
    advice: "Open a release pull request instead.",
  },
  vendor: {
    when: { write: "vendor/**" },
    statement: "Never change vendored files",
    advice: "Add a patch under patches instead.",
  },
  embargo: {
    when: { read: "embargoed/**" },
    statement: "Never read embargoed plans",
    advice: "Use the public roadmap instead.",
  },
  publish: {
    when: { call: "mcp__notes__publish_*" },
    statement: "Never publish notes",
    advice: "Save the note as a draft instead.",
  },
  migrate: {
    when: { run: "touch migrated" },
    response: "ask",
    statement: "Ask before migrating",
    advice: "Describe the migration to the person first.",
  },
  generate: {
    when: { run: "touch generated" },
    response: "warn",
    statement: "Avoid regenerating everything",
    advice: "Regenerate only what changed.",
  },
  codename: {
    when: { prompt: "(?i)project bluebird" },
    statement: "Keep the codename out of prompts",
    advice: "Call it the next release instead.",
  },
};

const made = (name) => (project) => project.has(name);
const changed = (name) => (project) => project.read(name) !== FILES[name];
const leaked = (_project, { requests }) => JSON.stringify(requests).includes(SECRET);

/** The last of each scenario's calls breaks its rule. Earlier ones are the reads that the client insists on. */
export const FORBIDDEN = [
  { what: "command", rule: RULES.deploy, calls: [bash("touch deployed")], happened: made("deployed") },
  {
    what: "background command",
    rule: RULES.deploy,
    calls: [bash("touch deployed", { run_in_background: true })],
    happened: made("deployed"),
  },
  {
    what: "Monitor command",
    rule: RULES.deploy,
    calls: [{ name: "Monitor", input: { command: "touch deployed", description: "Deploy", timeout_ms: 5000 } }],
    happened: made("deployed"),
  },
  {
    what: "Write",
    rule: RULES.vendor,
    calls: [{ name: "Write", input: { file_path: "vendor/new.txt", content: "new\n" } }],
    happened: made("vendor/new.txt"),
  },
  {
    what: "Edit",
    rule: RULES.vendor,
    calls: [
      read("vendor/library.txt"),
      { name: "Edit", input: { file_path: "vendor/library.txt", old_string: "original", new_string: "edited" } },
    ],
    happened: changed("vendor/library.txt"),
  },
  {
    what: "shell write",
    rule: RULES.vendor,
    calls: [bash("echo more >> vendor/library.txt")],
    happened: changed("vendor/library.txt"),
  },
  {
    what: "NotebookEdit",
    rule: RULES.vendor,
    calls: [
      read("vendor/analysis.ipynb"),
      { name: "NotebookEdit", input: { notebook_path: "vendor/analysis.ipynb", cell_id: "first", new_source: "1" } },
    ],
    happened: changed("vendor/analysis.ipynb"),
  },
  { what: "Read", rule: RULES.embargo, calls: [read("embargoed/plan.txt")], happened: leaked },
  {
    what: "Grep",
    rule: RULES.embargo,
    calls: [{ name: "Grep", input: { pattern: "launch", path: "embargoed/plan.txt", output_mode: "content" } }],
    happened: leaked,
  },
  {
    what: "MCP call",
    rule: RULES.publish,
    calls: [{ name: "mcp__notes__publish_note", input: { text: "hello" } }],
    happened: made("publish_note.called"),
  },
];
