import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { BUILD } from "../core/build.ts";
import { InputError } from "../core/errors.ts";
import { slugOf } from "../core/harness.ts";
import { writeAtomically } from "../formats/files.ts";
import type { Workspace } from "./workspace.ts";

export interface WorkflowChange {
  /** From the top of the checkout. */
  file: string;
  /** `kept`: a different file of that name was left alone. */
  state: "written" | "unchanged" | "kept";
}

/** Lockfile → what installs the project's tools from it. */
const INSTALLS = {
  "package-lock.json": "npm ci",
  "pnpm-lock.yaml": "corepack enable && pnpm install --frozen-lockfile",
  "yarn.lock": "corepack enable && yarn install --frozen-lockfile",
};

function workflowText(root: string, folder: string): string {
  const install = Object.entries(INSTALLS).find(([lockfile]) => existsSync(join(root, lockfile)))?.[1];
  const isLocal = install && existsSync(join(root, "node_modules/.bin/constraints"));
  const audit = `npx ${isLocal ? "--no" : `--yes --package constraint-engine@${BUILD.version}`} -- constraints audit --trust --format github`;
  const defaults = folder && `    defaults:\n      run:\n        working-directory: ${JSON.stringify(folder)}\n`;
  return `# Written by \`constraints init --ci\`, which never overwrites edits.
name: Constraints

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:

# --trust runs the commands that a pull request's own rules name, so give this job no secret and no write access.
permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
${defaults}    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
${install ? `      - run: ${install}\n` : ""}      # Install any other tool that the rules run here.
      - name: Audit the pull request
        if: github.event_name == 'pull_request'
        env:
          BASE: \${{ github.base_ref }}
        run: ${audit} --scope pr --since "origin/$BASE"
      - name: Run the weekly audit
        if: github.event_name != 'pull_request'
        run: ${audit} --scope weekly
`;
}

export function writeWorkflow({ project: { root, checkout } }: Workspace): WorkflowChange {
  const top = checkout?.root ?? root;
  const folder = relative(top, root);
  if (folder.includes("${{")) throw new InputError(`GitHub would evaluate the folder name ${folder}. Rename it first.`);
  const file = `.github/workflows/constraints${folder && `-${slugOf(folder)}`}.yml`;
  const [path, text] = [join(top, file), workflowText(root, folder)];
  if (existsSync(path)) return { file, state: readFileSync(path, "utf8") === text ? "unchanged" : "kept" };
  writeAtomically(path, text);
  return { file, state: "written" };
}
